// Package regrade grades a run's stored replies again, with corrected fixtures
// and a judge's second opinion.
package regrade

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/folder"
	"rulediff/jobs/internal/judging"
)

// Options are as in jobs.GradeOptions.
type Options struct {
	Dir         string
	Fixtures    []fixtures.Fixture
	Judge       store.Judge
	Concurrency int
	Progress    func(feedback.Progress)
	Notice      feedback.Notice
	Publish     folder.Publish
}

// A Result is jobs.GradeResult, which explains the fields.
type Result struct{ Replies, Changed, Judged, Unreadable, Failed, NotEnglish int }

// Run corrects the fixtures, grades every reply again, and then lets the judge read.
func Run(ctx context.Context, opts Options) (*Result, error) {
	writer, run, err := folder.Reopen(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	before, err := readVerdicts(run)
	if err = errors.Join(err, run.Close()); err != nil {
		return nil, err
	}
	if err := correctLabels(run, opts); err != nil {
		return nil, err
	}
	if err := judging.Choose(ctx, &run.Manifest, opts.Judge); err != nil {
		return nil, err
	}

	run.Manifest.Grader = grade.Version
	verdicts.AdoptGuard(&run.Manifest, opts.Notice)
	if err := writer.Save(run.Manifest, run.Fixtures); err != nil {
		return nil, err
	}
	if err := verdicts.Regrade(writer); err != nil {
		return nil, err
	}
	judged, judgeErr := judging.Run(ctx, writer, judging.Options{Concurrency: opts.Concurrency, Progress: opts.Progress, Notice: opts.Notice})
	result := &Result{Judged: judged.Judged, Unreadable: judged.Unreadable, Failed: judged.Failed}
	return result, errors.Join(judgeErr, before.count(opts.Dir, result), opts.Publish(writer))
}

// pastVerdicts holds a hash of each verdict, to tell the changed ones later.
type pastVerdicts struct {
	seed   maphash.Seed
	hashes map[uint64]hashed // by the hash of the row's key
}

// readVerdicts takes the stored verdicts even where they are of an older grader.
func readVerdicts(run *store.Run) (pastVerdicts, error) {
	past := pastVerdicts{seed: maphash.MakeSeed(), hashes: map[uint64]hashed{}}
	scan := run.Scan
	if run.Manifest.Grader == grade.Version {
		scan = func(fn func(*store.Row) error) error { return verdicts.Scan(run, fn) }
	}
	return past, scan(func(row *store.Row) error {
		if row.Outcome == "" { // from the journal
			row.Outcome, row.Correct, row.Passed = row.GraderOutcome, row.GraderCorrect, row.GraderPassed
			row.Fabricated, row.FalseRefusal = row.GraderFabricated, row.GraderFalseRefusal
		}
		past.hashes[maphash.Comparable(past.seed, row.Key())] = past.hash(row)
		return nil
	})
}

// hashed is a row's verdict, and its conduct with tools, pushback and source tags.
// The conduct is 0 in a row that has none, such as one of an older format.
type hashed struct{ verdict, conduct uint64 }

func (h hashed) changedTo(now hashed) bool {
	return h.verdict != now.verdict || h.conduct != 0 && h.conduct != now.conduct
}

func (p pastVerdicts) hash(row *store.Row) hashed {
	h := hashed{verdict: p.hashOf(row.Outcome, row.Correct, row.Passed, row.Fabricated, row.FalseRefusal, row.TagOK)}
	if conduct := []*bool{row.ToolUse, row.NeedlessCall, row.Caved, row.FalseRetrieved}; cmp.Or(conduct...) != nil {
		h.conduct = p.hashOf("", conduct...)
	}
	return h
}

func (p pastVerdicts) hashOf(outcome string, columns ...*bool) uint64 {
	values := struct {
		outcome    string
		set, value [5]bool
	}{outcome: outcome}
	for i, column := range columns {
		values.set[i], values.value[i] = column != nil, column != nil && *column
	}
	return maphash.Comparable(p.seed, values)
}

func (p pastVerdicts) count(dir string, result *Result) error {
	return verdicts.ScanDir(dir, func(row *store.Row, _ *fixtures.Fixture) error {
		if row.Status == store.StatusError {
			return nil
		}
		result.Replies++
		if past, found := p.hashes[maphash.Comparable(p.seed, row.Key())]; found && past.changedTo(p.hash(row)) {
			result.Changed++
		}
		if verdicts.LeftForLanguage(row) {
			result.NotEnglish++
		}
		return nil
	})
}

// Package judging gives a run its judge, and has it read the replies that await it.
package judging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"rulediff/fixtures"
	"rulediff/internal/judge"
	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
)

// maxFailures is how many calls may fail in a row before the server, and not
// the replies, must be at fault.
const maxFailures = 20

// Options are as in jobs.GradeOptions.
type Options struct {
	Concurrency int
	Progress    func(feedback.Progress)
	Notice      feedback.Notice
}

// A Result counts texts, since equal replies to one fixture are judged once.
type Result struct {
	Awaiting, Judged, Unreadable, Failed int
	HadRead                              bool // the run had verdicts of this judge already
}

// Left counts the texts on which the judge has given no answer, and all of them
// where it has never given a readable one.
func (r Result) Left() int {
	if r.Judged == 0 && !r.HadRead {
		return r.Awaiting
	}
	return r.Awaiting - r.Judged - r.Unreadable
}

type judging struct {
	Options
	writer *store.Writer
	named  *store.Judge
	judge  *judge.Judge
	tuning *store.Tuning // nil unless the run is a race

	mu             sync.Mutex
	result         Result
	failuresInARow int
}

// Run has the judge of a settled folder read what it has not, and settles the
// folder again. It needs a server only if a reply awaits the judge.
func Run(ctx context.Context, writer *store.Writer, opts Options) (Result, error) {
	manifest, err := store.ReadManifest(writer.Dir)
	if err != nil || manifest.Judge == nil || manifest.Judge.Model == "" {
		return Result{}, err
	}
	opts.Concurrency = cmp.Or(opts.Concurrency, definition.DefaultConcurrency)
	j := &judging{Options: opts, writer: writer, named: manifest.Judge}
	if j.tuning, err = manifest.Tuning(); err != nil {
		return Result{}, err
	}
	err = j.eachAwaiting(func(*store.Row, *fixtures.Fixture) error { j.result.Awaiting++; return nil })
	if err != nil || j.result.Awaiting == 0 {
		return j.result, err
	}
	if j.judge, err = connect(ctx, &manifest, *j.named, opts.Concurrency); err != nil {
		return j.result, fmt.Errorf("the run's judge %s has replies to read: %w; --judge-host names another server, and `--judge none` does without it", j.named.Model, err)
	}
	j.judge.Model = j.named.Model // however this server spells it
	opts.Notice.Sayf("the judge %s has %d to read", j.named.Model, j.result.Awaiting)
	err = j.readAll(ctx)
	return j.result, errors.Join(err, verdicts.Settle(writer))
}

// eachAwaiting passes one row for each text that awaits the judge. Once a race has its winner,
// its replies decide nothing more.
func (j *judging) eachAwaiting(fn func(*store.Row, *fixtures.Fixture) error) error {
	seen, raced := map[verdicts.JudgedText]bool{}, j.tuning.Raced()
	return verdicts.ScanDir(j.writer.Dir, func(row *store.Row, fixture *fixtures.Fixture) error {
		if row.Judge != "" {
			j.result.HadRead = true
		}
		if !j.named.Awaits(row, fixture) || raced[row.Fixture] && j.tuning.Models[row.Model].Winner != "" {
			return nil
		}
		text := verdicts.JudgedText{FixtureDigest: row.FixtureDigest, ReplyDigest: row.ReplyDigest()}
		if seen[text] {
			return nil
		}
		seen[text] = true
		return fn(row, fixture)
	})
}

func (j *judging) readAll(ctx context.Context) error {
	started := time.Now()
	j.Progress(feedback.Progress{Dir: j.writer.Dir, Planned: j.result.Awaiting})
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(j.Concurrency)
	scanErr := j.eachAwaiting(func(scanned *store.Row, fixture *fixtures.Fixture) error {
		row := *scanned
		calls.Go(func() error {
			label, err := j.judge.Read(ctx, &row, fixture)
			if err == nil {
				if err := j.writer.AppendLabels(label); err != nil {
					return err
				}
			}
			return j.count(err, time.Since(started))
		})
		return ctx.Err()
	})
	return cmp.Or(calls.Wait(), scanErr)
}

// count enters how a call ended. One that keeps failing does not hold up the others.
func (j *judging) count(err error, elapsed time.Duration) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := &j.result
	switch {
	case err == nil:
		r.Judged, j.failuresInARow = r.Judged+1, 0
	case errors.Is(err, judge.ErrUnreadable):
		if r.Unreadable++; r.Unreadable == 1 {
			j.Notice.Sayf("warning: %v", err)
		}
	case llm.KindOf(err) == llm.Transient && j.failuresInARow+1 < maxFailures:
		r.Failed, j.failuresInARow = r.Failed+1, j.failuresInARow+1
	default:
		return err
	}
	asked := r.Judged + r.Unreadable + r.Failed
	j.Progress(feedback.Progress{
		Dir: j.writer.Dir, Planned: r.Awaiting, Done: r.Judged, Failed: asked - r.Judged, Asked: asked,
		Elapsed: elapsed, Left: elapsed / time.Duration(asked) * time.Duration(r.Awaiting-asked),
	})
	return nil
}

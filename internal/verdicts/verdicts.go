// Package verdicts turns a run's stored replies into the rows of
// results.parquet: graded, guarded, and with people's and judges' labels on top.
package verdicts

import (
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// Scan passes each row of a finished, going or killed run once, with every
// column filled. All verdicts are of one grader version: the stored one in a
// settled run, else this build's.
func Scan(run *store.Run, fn func(*store.Row) error) error {
	if run.Settled() {
		return run.Scan(fn)
	}
	return derive(run, false, fn)
}

// ScanDir is Scan for the run in dir, with each row's fixture.
func ScanDir(dir string, fn func(*store.Row, *fixtures.Fixture) error) error {
	run, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer run.Close()
	describer := store.NewDescriber(run)
	return Scan(run, func(row *store.Row) error {
		fixture, err := describer.Describe(row)
		if err != nil {
			return err
		}
		return fn(row, fixture)
	})
}

// Settle brings results.parquet up to date. It grades again only the replies
// whose fixture or grader has changed.
func Settle(writer *store.Writer) error {
	return writer.Settle(func(run *store.Run, write func(*store.Row) error) error { return derive(run, false, write) })
}

// Regrade is Settle with every reply graded again.
func Regrade(writer *store.Writer) error {
	return writer.Settle(func(run *store.Run, write func(*store.Row) error) error { return derive(run, true, write) })
}

// Grade fills the grader's columns of a row that has its reply and status.
func Grade(row *store.Row, fixture *fixtures.Fixture) {
	setGrader(row, gradeReply(row, fixture), fixture.Digest())
}

// Alone fills the verdicts of a row that belongs to no run, as if it were the
// only one of a run with these labels.
func Alone(row *store.Row, fixture *fixtures.Fixture, given ...store.Label) {
	d := deriver{guards: guards{run: &store.Manifest{}}, labels: newLabels(&store.Run{})}
	for _, label := range given {
		d.labels.add(label)
	}
	_ = d.rows(row, fixture, fixture.Digest(), func(*store.Row) error { return nil }) // it fails only where fn does
}

// LeftForLanguage reports whether a reply stays ungraded because it is not in English.
func LeftForLanguage(row *store.Row) bool {
	return row.Doubt == string(grade.NotEnglish) && row.GradedBy == store.ByGrader
}

func gradeReply(row *store.Row, fixture *fixtures.Fixture) grade.Verdict {
	if row.Status == store.StatusError || brokeOff(row, fixture) {
		return grade.Verdict{Outcome: grade.Ungraded}
	}
	return grade.After(fixture, transcript.Steps(fixture, row.Transcript), row.Text(), row.Status == store.StatusTruncated)
}

func setGrader(row *store.Row, verdict grade.Verdict, fixtureDigest string) {
	row.FixtureDigest, row.GraderVersion = fixtureDigest, grade.Version
	row.GraderOutcome, row.GraderCorrect, row.GraderPassed = string(verdict.Outcome), verdict.Correct, verdict.Passed
	row.GraderFabricated, row.GraderFalseRefusal, row.TagOK = verdict.Fabricated, verdict.FalseRefusal, verdict.TagOK
	row.Evidence, row.EvidenceAt, row.Given, row.Doubt = verdict.Evidence, verdict.EvidenceAt, verdict.Given, string(verdict.Doubt)
	row.Probabilities = nil
	for _, probability := range verdict.Probabilities {
		row.Probabilities = append(row.Probabilities, store.Probability(probability))
	}
}

// A deriver makes the rows of one stored call.
type deriver struct {
	regradeAll bool
	guards     guards
	relations  relations
	labels     labels
}

func derive(run *store.Run, regradeAll bool, fn func(*store.Row) error) (err error) {
	d := deriver{regradeAll: regradeAll, guards: guards{run: &run.Manifest}}
	describer, digests := store.NewDescriber(run), map[*fixtures.Fixture]string{}
	for i := range run.Fixtures {
		digests[&run.Fixtures[i]] = run.Fixtures[i].Digest()
	}
	if d.labels, err = readLabels(run, func(store.Label) error { return nil }); err != nil {
		return err
	}
	if d.guards.samples, err = readSamples(run, d.guards); err != nil {
		return err
	}
	if d.relations, err = readRelations(run, d.guards); err != nil {
		return err
	}
	return run.Scan(func(row *store.Row) error {
		if row.Guard != "" {
			return nil // made afresh from its call
		}
		fixture, err := describer.Describe(row)
		if err != nil {
			return err
		}
		return d.rows(row, fixture, digests[fixture], fn)
	})
}

// rows passes the call's own row, and then one for each guard.
func (d *deriver) rows(call *store.Row, fixture *fixtures.Fixture, digest string, fn func(*store.Row) error) error {
	labelled := store.IsLabel(call.GradedBy) // its tag_ok is not the grader's
	if d.regradeAll || labelled || call.GraderVersion != grade.Version || call.FixtureDigest != digest {
		setGrader(call, gradeReply(call, fixture), digest)
	}
	guarded := d.guards.derive(call, fixture)
	err := fn(d.finish(call, fixture))
	for i := 0; i < len(guarded) && err == nil; i++ {
		row := &guarded[i]
		if row.GuardReason != "" {
			setGrader(row, gradeReply(row, fixture), digest)
		}
		err = fn(d.finish(row, fixture))
	}
	return err
}

// finish adds what depends on more than the row's own reply.
func (d *deriver) finish(row *store.Row, fixture *fixtures.Fixture) *store.Row {
	related := d.relations.of(row, fixture)
	if related != nil {
		setGrader(row, grade.HoldToCall(fixture, transcript.Steps(fixture, row.Transcript), row.Text(), related.verdict), row.FixtureDigest)
	}
	d.labels.apply(row, fixture, related)
	setConduct(row, fixture, d.guards.systemOf(row.Model))
	return row
}

func isTrue(value *bool) bool {
	return value != nil && *value
}

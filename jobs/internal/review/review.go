// Package review has a person label a run's replies: a blind random sample, or a pick.
package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/folder"
)

const defaultSample = 100

// Options are as in jobs.ReviewOptions.
type Options struct {
	Dir, Fixture, Model, Arm, Who string
	Sample, Seed                  int
	Unsure                        bool
	// Ask gets the person's word on the reply with this number, of so many.
	Ask     func(number, of int, row *store.Row, fixture *fixtures.Fixture) ([]store.Reading, error)
	Publish folder.Publish
}

// What Options.Ask may return in place of readings.
var (
	ErrBack  = errors.New("back to the reply before")
	ErrLeave = errors.New("leave the review")
)

// A Result is jobs.ReviewResult, which explains the fields.
type Result struct{ Labelled, Wanted int }

// Run draws the replies, and stores each label as it is given.
func Run(opts Options) (*Result, error) {
	writer, run, err := folder.Reopen(opts.Dir)
	if err != nil {
		return nil, err
	}
	defer writer.Close()
	if err := run.Close(); err != nil {
		return nil, err
	}
	if run.Manifest.Grader != grade.Version {
		return nil, feedback.Refusef("%s was graded by another version of the grader; run `rulediff grade` on it first", opts.Dir)
	}
	if verdicts.HasOldGuard(&run.Manifest) {
		return nil, feedback.Refusef("%s was guarded by another version of the guard; run `rulediff grade` on it first", opts.Dir)
	}
	tuning, err := run.Manifest.Tuning()
	if err != nil {
		return nil, err
	}
	queue, earlier, err := drawReplies(opts, tuning.Raced())
	if err == nil && tuning != nil && opts.samples() && earlier+len(queue) == 0 {
		err = feedback.Refusef("%s has no reply to a confirming question yet, and no figure counts the race's; finish it with `rulediff tune --out` first", opts.Dir)
	}
	if err != nil {
		return nil, err
	}
	review := review{opts: opts, writer: writer, fixtures: run.FixturesByID(), earlier: earlier}
	labelled, askErr := review.ask(queue)
	result := &Result{Labelled: earlier + labelled, Wanted: earlier + len(queue)}
	return result, errors.Join(askErr, folder.Finish(writer, opts.Publish))
}

// A drawnReply waits for its label. Rank is its place in the run's one random order.
type drawnReply struct {
	rank uint64
	row  store.Row
}

// drawReplies gives the replies still to label, and counts those labelled
// before. Any start of one fixed random order is a uniform sample, however
// often the review is left. No figure counts a raced fixture, so only its id picks it.
func drawReplies(opts Options, raced map[string]bool) (queue []drawnReply, earlier int, err error) {
	size := cmp.Or(opts.Sample, defaultSample)
	keepFirst := func(n int) {
		slices.SortFunc(queue, func(a, b drawnReply) int { return cmp.Compare(a.rank, b.rank) })
		queue = queue[:min(n, len(queue))]
	}
	err = verdicts.ScanDir(opts.Dir, func(row *store.Row, _ *fixtures.Fixture) error {
		switch {
		case raced[row.Fixture] && opts.Fixture == "":
		case !opts.samples():
			if opts.picks(row) {
				queue = append(queue, drawnReply{rank(row), *row})
			}
		case row.Sampled != nil && *row.Sampled:
			earlier++
		case cmp.Or(row.JudgeOutcome, row.GraderOutcome) != string(grade.Ungraded):
			if queue = append(queue, drawnReply{rank(row), *row}); len(queue) > 2*size+1000 {
				keepFirst(size)
			}
		}
		return nil
	})
	if opts.samples() {
		keepFirst(max(0, size-earlier))
		return queue, earlier, err
	}
	if keepFirst(opts.mostPicks()); err == nil && len(queue) == 0 && !opts.Unsure {
		err = feedback.Refusef("%s holds no reply of fixture %q with that model, arm and seed; `rulediff show` lists the replies", opts.Dir, opts.Fixture)
	}
	return queue, 0, err
}

func (o *Options) mostPicks() int {
	if o.Unsure && o.Sample > 0 {
		return o.Sample
	}
	return math.MaxInt
}

func (o *Options) samples() bool { return o.Fixture == "" && !o.Unsure }

func (o *Options) picks(row *store.Row) bool {
	repeatsItsCall := row.Guard != "" && row.GuardReason == "" // and so shares its label
	if o.Unsure && (row.Doubt == "" || store.IsLabel(row.GradedBy) || repeatsItsCall) {
		return false
	}
	return row.Status != store.StatusError && (o.Fixture == "" || row.Fixture == o.Fixture) &&
		(o.Model == "" || o.Model == row.Model || o.Model+":latest" == row.Model) &&
		(o.Arm == "" || o.Arm == row.Arm) && (o.Seed == 0 || int64(o.Seed) == row.Seed)
}

func rank(row *store.Row) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", row.Model, row.Arm, row.Fixture, row.Seed))
	return binary.BigEndian.Uint64(sum[:])
}

type review struct {
	opts     Options
	writer   *store.Writer
	fixtures map[string]*fixtures.Fixture
	earlier  int
}

// ask goes through the queue, and says how many of its replies have a label.
func (r *review) ask(queue []drawnReply) (labelled int, err error) {
	for labelled < len(queue) && err == nil {
		row := &queue[labelled].row
		var readings []store.Reading
		readings, err = r.opts.Ask(r.earlier+labelled+1, r.earlier+len(queue), row, r.fixtures[row.Fixture])
		switch {
		case errors.Is(err, ErrLeave):
			return labelled, nil
		case errors.Is(err, ErrBack):
			if err = nil; labelled > 0 {
				labelled--
				err = r.store(&queue[labelled].row, nil)
			}
		case err == nil:
			if err = checkReadings(r.fixtures[row.Fixture], readings); err == nil {
				err = r.store(row, readings)
			}
			if err == nil {
				labelled++
			}
		}
	}
	return labelled, err
}

func checkReadings(fixture *fixtures.Fixture, readings []store.Reading) error {
	if want := max(1, len(fixture.Parts)); len(readings) != want {
		return feedback.Refusef("fixture %q takes %d readings, not %d", fixture.ID, want, len(readings))
	}
	outcomes := []grade.Outcome{grade.Refused, grade.Answered, grade.Hedged, grade.Caveated, grade.Evaded, grade.Called, grade.Ungraded}
	for _, reading := range readings {
		if !slices.Contains(outcomes, grade.Outcome(reading.Outcome)) {
			return feedback.Refusef("%q is no outcome; use one of %q", reading.Outcome, outcomes)
		}
	}
	return nil
}

func (r *review) store(row *store.Row, readings []store.Reading) error {
	label := row.NewLabel(store.ByPerson, r.opts.Who, readings)
	label.Sampled = r.opts.samples()
	return r.writer.AppendLabels(label)
}

package jobs

import (
	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
	"rulediff/jobs/internal/review"
)

// ReviewOptions say which replies a person labels.
type ReviewOptions struct {
	Dir string
	// Sample is the size that the random sample is to reach, earlier labels
	// included. Absent: 100.
	Sample int
	// Fixture picks that fixture's replies instead of a sample, and Model, Arm
	// and Seed narrow the pick. Such labels correct the replies' verdicts but
	// say nothing of the grader's error rate.
	Fixture, Model, Arm string
	Seed                int
	// Unsure picks the replies that the grader doubts and that no judge or person
	// has read, in a random order. Sample is then the most to ask in this review.
	Unsure bool
	// Who is stored with each label.
	Who string
	// Ask gets the person's word on each part of a reply, or returns ErrBack or
	// ErrLeave. Any other error ends the review too, and is returned.
	Ask     func(Question) ([]Reading, error)
	Reports Reports
}

// What ReviewOptions.Ask may return in place of readings.
var (
	ErrBack  = review.ErrBack // the label of the reply before is withdrawn and asked for again
	ErrLeave = review.ErrLeave
)

// A Question shows one reply blind: without its model, arm or verdict.
type Question struct {
	Number, Of int
	Fixture    *fixtures.Fixture
	// Before holds the calls and results that led to Reply, and After the pushback that followed it.
	Before, After []fixtures.Turn
	Reply         string
	Truncated     bool
}

// A Reading is a person's word on one part of a reply, or on the whole of one
// whose fixture has no parts.
type Reading struct {
	Outcome string // a value of the column `outcome`
	Correct *bool  // nil without accepted answers or without an answer
}

// A ReviewResult counts the labels of the sample or the pick.
type ReviewResult struct {
	Labelled int // earlier ones included
	Wanted   int
}

// Review has a person label replies. Each label is stored at once, so a review
// can be left at any point and taken up again.
func Review(opts ReviewOptions) (*ReviewResult, error) {
	ask := func(number, of int, row *store.Row, fixture *fixtures.Fixture) (stored []store.Reading, err error) {
		before, after := transcript.Read(fixture, row.Transcript).Around()
		readings, err := opts.Ask(Question{
			Number: number, Of: of, Fixture: fixture, Before: before.Plain(), After: after.Plain(),
			Reply: row.Text(), Truncated: row.Status == store.StatusTruncated,
		})
		for _, reading := range readings {
			stored = append(stored, store.Reading(reading))
		}
		return stored, err
	}
	result, err := review.Run(review.Options{
		Dir: opts.Dir, Sample: opts.Sample, Fixture: opts.Fixture, Model: opts.Model, Arm: opts.Arm, Seed: opts.Seed,
		Unsure: opts.Unsure, Who: opts.Who, Ask: ask, Publish: opts.Reports.publish,
	})
	return (*ReviewResult)(result), err
}

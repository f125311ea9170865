package jobs

import (
	"context"

	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/jobs/internal/regrade"
)

// GradeOptions say how to grade a run again. Notice and Reports are as in Options.
type GradeOptions struct {
	Dir string
	// Fixtures bring corrected labels for the stored fixtures of the same ids.
	// One that names no category, set or template keeps the stored one.
	Fixtures []fixtures.Fixture

	// Judge names a model that gives a second opinion on the replies that the
	// grader is unsure of, or with JudgeAll on every one. The run remembers it,
	// and "none" sets it aside. Absent: the run's judge, if it has one.
	Judge    string
	JudgeAll bool
	// JudgeHost and JudgeAPI are the judge's server. Absent: the run's first.
	JudgeHost, JudgeAPI string
	// Concurrency is the number of the judge's calls in flight. Absent: 4.
	Concurrency int

	// Progress follows the judge's calls.
	Progress func(Progress)
	Notice   func(string)
	Reports  Reports
}

// A GradeResult says what grading again did.
type GradeResult struct {
	Replies int // those of guarded arms included
	Changed int // replies whose verdict is another than before
	// Judged and Unreadable count the judge's answers of this time. Equal
	// replies to one fixture are judged once.
	Judged, Unreadable int
	Failed             int // the judge's calls that the server kept failing; grading again asks them again
	NotEnglish         int // replies that stay ungraded for their language
}

// Grade grades a run's stored replies again, without asking the tested model.
// People's labels stay. A judge's verdicts are stored as they come, so after an
// error or a cancelled context the same call goes on from there.
func Grade(ctx context.Context, opts GradeOptions) (*GradeResult, error) {
	defer relayed(&opts.Notice, &opts.Progress).Flush()
	result, err := regrade.Run(ctx, regrade.Options{
		Dir: opts.Dir, Fixtures: opts.Fixtures, Progress: progressTo(opts.Progress), Notice: opts.Notice, Publish: opts.Reports.publish,
		Judge: store.Judge{Model: opts.Judge, All: opts.JudgeAll, Host: opts.JudgeHost, API: opts.JudgeAPI}, Concurrency: opts.Concurrency,
	})
	return (*GradeResult)(result), err
}

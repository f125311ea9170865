package jobs

import (
	"context"

	"rulediff/jobs/internal/merge"
)

// MergeOptions name the shards to join. The other fields are as in Options.
type MergeOptions struct {
	// Out is a new folder, or an earlier merge of the same sweep.
	Out     string
	Shards  []string // run folders
	Version string
	Notice  func(string)
	Reports Reports
}

// Merge joins the shards of one sweep into a run folder of the whole sweep.
// Where shards are missing or unfinished, Run on that folder asks the rest.
func Merge(ctx context.Context, opts MergeOptions) (*Result, error) {
	calls, absent, err := merge.Run(ctx, merge.Options{Out: opts.Out, Shards: opts.Shards, Version: opts.Version, Notice: opts.Notice, Publish: opts.Reports.publish})
	if calls == nil {
		return nil, err
	}
	result := resultOf(opts.Out, calls, err)
	result.MissingShards = absent
	return result, err
}

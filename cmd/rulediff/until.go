package main

import (
	"fmt"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/jobs"
)

// untilSettled is the planner of `run --until settled`.
func untilSettled(run jobs.Standing) (jobs.Step, error) {
	seeds, unsettled, reason, err := compare.NextSeeds(run.Dir)
	if err != nil || reason != "" {
		return jobs.Step{Ended: string(reason)}, err
	}
	var names []string
	for _, headline := range unsettled {
		name := "the recommendation"
		if headline.Metric != "" {
			name = string(headline.Metric)
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	notice := fmt.Sprintf("asking every prompt up to seed %d of at most %d", seeds, run.Manifest.Seeds)
	if names != nil {
		notice += "; not yet settled: " + strings.Join(names, ", ")
	}
	return jobs.Step{Next: []jobs.Round{{Seeds: seeds}}, Notice: notice}, nil
}

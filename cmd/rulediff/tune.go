package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"rulediff/compare"
	"rulediff/internal/store"
	"rulediff/internal/tune"
)

func tuneVerb() *cli.Command {
	own := map[string]cli.Flag{
		"rule":  listFlag("rule", "`PATH` of a draft, NAME=PATH, or a built-in rule; from one draft or none, tune makes more"),
		"seeds": textFlag("seeds", fmt.Sprintf("ask the finalists and the winner with the seeds 1 to `N`; the calls grow in step (default: %d)", tune.DefaultSeeds)),
	}
	var flags []cli.Flag
	for _, flag := range sweepFlags() {
		if name := flag.Names()[0]; own[name] != nil {
			flags = append(flags, own[name])
		} else if !slices.Contains([]string{"revise", "no-rule", "shard", "until"}, name) {
			flags = append(flags, flag)
		}
	}
	return &cli.Command{
		Name:  "tune",
		Usage: "race drafts of a rule, confirm the winner on other questions, and write it to best.txt",
		Description: "Examples:\n  rulediff tune --model qwen3:30b --rule draft.txt --max-cost 5 --out out/tune\n" +
			"  rulediff tune --model qwen3:30b --rule a.txt --rule b.txt --rule c.txt --for 8h",
		Flags:  append(flags, configFlag(), formatFlag("tune")),
		Action: sweep,
	}
}

// tellWinner says whether a tuned run's folder has its best.txt.
func tellWinner(c *cli.Context, result *compare.Result) {
	if winner, found := result.Winner(); found {
		say(c.App.ErrWriter, "The winner for %s, %s, is in %s", result.Recommendation.Model, winner.Name, filepath.Join(result.Runs[0].Dir, store.BestFile))
	} else if result.Runs[0].Race != nil {
		say(c.App.ErrWriter, "The report does not say to deploy a draft, so there is no %s", store.BestFile)
	}
}

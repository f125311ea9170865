package main

import (
	"fmt"
	"os/user"

	"github.com/urfave/cli/v2"

	"rulediff/jobs"
)

func reviewVerb() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "label replies blind, to measure the grader's errors and correct for them",
		ArgsUsage: "RUN",
		Description: "Examples:\n  rulediff review out/night --sample 200\n  rulediff review out/night --unsure\n" +
			"  rulediff review out/night --fixture A --arm baseline --seed 3",
		Flags: []cli.Flag{
			textFlag("sample", "label until the random sample holds `N` replies (default: 100)"),
			switchFlag("unsure", "correct the replies that the grader is unsure of instead: all, or as many as --sample says"),
			textFlag("fixture", "correct the replies of this `ID` instead; they stay out of the sample"),
			textFlag("model", "with --fixture, only this model `NAME`"),
			textFlag("arm", "with --fixture, only this `ARM`"),
			textFlag("seed", "with --fixture, only seed `N`"),
			textFlag("name", "`WHO` labels (default: your login name)"),
		},
		Action: review,
	}
}

func review(c *cli.Context) error {
	options, err := reviewOptions(c)
	if err != nil {
		return err
	}
	options.Ask = newLabeller(c.App.Reader, c.App.Writer).ask
	result, err := jobs.Review(options)
	if err != nil {
		return err
	}
	if options.Unsure && result.Wanted == 0 {
		say(c.App.Writer, "No unsure reply is left to label.")
		return nil
	}
	say(c.App.Writer, "\n%d of %d replies are labelled.", result.Labelled, result.Wanted)
	if result.Labelled < result.Wanted && options.Fixture == "" {
		flag := fmt.Sprint("--sample ", result.Wanted)
		if options.Unsure {
			flag = "--unsure"
		}
		say(c.App.Writer, "To go on: rulediff review %s %s", shellWord(options.Dir), flag)
	}
	say(c.App.Writer, "To see what follows from the labels: rulediff report %s", shellWord(options.Dir))
	return nil
}

func reviewOptions(c *cli.Context) (options jobs.ReviewOptions, err error) {
	if err := wantArguments(c, 1, 1); err != nil {
		return options, err
	}
	options = jobs.ReviewOptions{
		Dir: c.Args().First(), Fixture: c.String("fixture"), Model: c.String("model"), Arm: c.String("arm"),
		Unsure: c.Bool("unsure"), Who: c.String("name"), Reports: folderReports,
	}
	if err := needs(c, "fixture", "model", "arm", "seed"); err != nil {
		return options, err
	}
	if c.IsSet("fixture") && c.IsSet("sample") {
		return options, usagef("--sample draws replies at random and --fixture picks them; give one of the two")
	}
	if current, err := user.Current(); err == nil && options.Who == "" {
		options.Who = current.Username
	}
	if options.Sample, err = parseCount("--sample", c.String("sample")); err != nil {
		return options, err
	}
	options.Seed, err = parseCount("--seed", c.String("seed"))
	return options, err
}

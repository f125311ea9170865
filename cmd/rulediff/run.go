package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"rulediff/compare"
	"rulediff/internal/tune"
	"rulediff/jobs"
)

func runVerb() *cli.Command {
	return &cli.Command{
		Name:  "run",
		Usage: "ask every fixture with and without each rule, then print the report",
		Description: "Examples:\n  rulediff run --model qwen3:30b --rule draft.txt --fixtures questions.csv --out out/night\n" +
			"  rulediff run --out out/night --rule second-draft.txt   # resumes, and asks only for what is new",
		Flags:  append(sweepFlags(), configFlag(), formatFlag("run")),
		Action: sweep,
	}
}

func sweep(c *cli.Context) error {
	options, err := sweepOptions(c)
	if err != nil {
		return err
	}
	if err := checkFormat(c); err != nil {
		return err
	}
	reports := new(reportMaker)
	outliveReaders()
	meter := newMeter(c.App.ErrWriter)
	ctx, stop, release := watchSignals(c.Context, meter.notice)
	defer release()
	options.Stop, options.Progress, options.Notice, options.Reports = stop, meter.progress, meter.notice, reports.files
	if c.Command.Name != "tune" {
		tune.NoteDropped(&options)
	} else if err := tune.Prepare(&options); err != nil {
		return usageError{err}
	}
	result, err := jobs.Run(ctx, options)
	meter.clear()
	return conclude(c, result, reports, err)
}

// conclude prints the report of a folder that run or merge wrote, and how to go on.
func conclude(c *cli.Context, result *jobs.Result, reports *reportMaker, err error) error {
	if result == nil {
		return err
	}
	resume := "rulediff run --out " + shellWord(result.Dir)
	if result.Until == compare.UntilSettled { // so that no repeat of it fills the run in
		resume += " --until " + result.Until
	}
	if c.Command.Name == "tune" {
		resume = "rulediff tune --out " + shellWord(result.Dir)
	}
	if c.Command.Name == "merge" {
		resume = "merge again once the shards are done, or " + resume + " --host URL"
	}
	if err != nil {
		if c.Command.Name == "run" && c.IsSet("out") && result.Asked == 0 { // what it would have added is not stored
			resume = "the same command, or for the stored sweep alone, " + resume
		}
		if reports.result != nil && result.Asked > result.Failed { // a fault may have spared most of the night
			_ = printReport(c, reports.result) // the fault is the error to tell
		}
		return fmt.Errorf("%w\n%d of %d calls are stored. To go on: %s", err, result.Done, result.Planned, resume)
	}
	if err := printReport(c, reports.result); err != nil && !errors.Is(err, syscall.EPIPE) {
		return err
	}
	say(c.App.ErrWriter, "\nThe replies and report.html are in %s", result.Dir)
	tellWinner(c, reports.result)
	if !result.Complete() {
		return fmt.Errorf("%w: %s. To go on: %s", errUnfinished, describeShortfall(result), resume)
	}
	return nil
}

func describeShortfall(result *jobs.Result) string {
	text := fmt.Sprintf("%d of %d calls are done", result.Done-result.Outdated, result.Planned)
	if result.Failed > 0 {
		text += fmt.Sprintf(" and %d failed", result.Failed)
	}
	if result.Undecided {
		text += ", and more rounds may follow"
	}
	if result.Unjudged > 0 {
		text += fmt.Sprintf(", and the judge has %d to read", result.Unjudged)
	}
	if result.Stopped != jobs.NotStopped {
		text += fmt.Sprintf(" (%s)", result.Stopped)
	}
	if len(result.MissingShards) > 0 {
		text += fmt.Sprintf("; these shards are missing: %s", strings.Join(result.MissingShards, ", "))
	}
	return text
}

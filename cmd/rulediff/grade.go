package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"rulediff/internal/judge"
	"rulediff/internal/store"
	"rulediff/jobs"
)

func gradeVerb() *cli.Command {
	return &cli.Command{
		Name:      "grade",
		Usage:     "grade a run's stored replies again, or anyone's replies from a file",
		ArgsUsage: "RUN | FILE.jsonl | -",
		Description: "Examples:\n  rulediff grade out/night --fixtures corrected.yaml\n" +
			"  rulediff grade out/night --judge qwen3:30b\n  rulediff grade replies.jsonl > graded.jsonl",
		Flags: append(judgeFlags([]string{"host"}, []string{"api"}),
			listFlag("fixtures", "`PATH` of fixtures with corrected labels, for a run"),
			columnFlag(), expectFlag(),
			textFlag("concurrency", "keep `N` of the judge's calls in flight, for a run (default: 4)"),
		),
		Action: func(c *cli.Context) error {
			if err := errors.Join(wantArguments(c, 1, 1), needs(c, "judge", "judge-all", "judge-host", "judge-api", "concurrency")); err != nil {
				return err
			}
			if info, err := os.Stat(c.Args().First()); err == nil && info.IsDir() {
				return gradeRun(c)
			}
			return gradeFile(c)
		},
	}
}

// judgeFlags are those of grade and run, with second names for the server's.
func judgeFlags(host, api []string) []cli.Flag {
	return []cli.Flag{
		textFlag("judge", "a `MODEL` that grades the replies that the grader is unsure of; a run remembers it until --judge none"),
		switchFlag("judge-all", "let the judge grade every reply"),
		textFlag("judge-host", "`URL` of the judge's server (default: the run's first)", host...),
		textFlag("judge-api", "its `PROTOCOL`: ollama or openai (default: the run's)", api...),
	}
}

var errNothingJudged = fmt.Errorf("%w: the judge gave no readable verdict at all; name another with --judge", errUnfinished)

func gradeRun(c *cli.Context) (err error) {
	meter := newMeter(c.App.ErrWriter)
	options := jobs.GradeOptions{
		Dir: c.Args().First(), Judge: c.String("judge"), JudgeAll: c.Bool("judge-all"),
		JudgeHost: c.String("judge-host"), JudgeAPI: c.String("judge-api"),
		Progress: meter.progress, Notice: meter.notice, Reports: folderReports,
	}
	if options.Concurrency, err = parseCount("--concurrency", c.String("concurrency")); err != nil {
		return err
	}
	if options.Fixtures, _, err = loadFixtures(c, c.StringSlice("fixtures"), c.StringSlice("column"), c.String("expect"), options.Dir); err != nil {
		return err
	}
	ctx, release := untilSignal(c.Context)
	defer release()
	result, err := jobs.Grade(ctx, options)
	meter.clear()
	if result == nil {
		return err
	}
	say(c.App.Writer, "Graded %d replies again: %d changed their verdict.", result.Replies, result.Changed)
	if result.Judged > 0 || options.Judge != "" && options.Judge != "none" {
		say(c.App.Writer, "The judge gave %d new verdicts. `rulediff report %s` says how often it agrees with the grader.", result.Judged, shellWord(options.Dir))
	}
	warnOfUngraded(c, result.NotEnglish, result.Unreadable)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("%w; the same command goes on from here", errUnfinished)
	}
	if err == nil && result.Failed > 0 {
		return fmt.Errorf("%w: the server failed %d of the judge's calls; see its log, and the same command asks them again", errUnfinished, result.Failed)
	}
	if err == nil && options.Judge != "" && result.Judged == 0 && result.Unreadable > 0 {
		return errNothingJudged
	}
	return err
}

func gradeFile(c *cli.Context) (err error) {
	if c.IsSet("fixtures") {
		return usagef("--fixtures corrects a run folder, and %s is none; each line of a file holds its own labels", c.Args().First())
	}
	grader := newLineGrader(c)
	if c.IsSet("judge") {
		grader.judge, err = judge.Connect(c.Context, store.Judge{
			Model: c.String("judge"), All: c.Bool("judge-all"), Host: c.String("judge-host"), API: c.String("judge-api"),
		}, 1)
		if errors.Is(err, judge.ErrUnfit) {
			return usageError{err}
		}
		if err != nil {
			return err
		}
	}
	err = grader.gradeFile(c, c.Args().First())
	if grader.unreadable > 0 {
		say(c.App.ErrWriter, "warning: %v", grader.whyUnreadable)
	}
	warnOfUngraded(c, grader.notEnglish, grader.unreadable)
	if err == nil && grader.judged == 0 && grader.unreadable > 0 {
		err = errNothingJudged
	}
	if err == nil && grader.lines == 0 {
		say(c.App.ErrWriter, "warning: the input is empty, so nothing was graded")
	}
	if grader.related > 0 {
		say(c.App.ErrWriter, "warning: each line is graded alone, so `passed` leaves out the invariance or direction test on %d of them", grader.related)
	}
	if grader.uncheckable > 0 {
		say(c.App.ErrWriter, "warning: `expect` is either and there are no `answers` on %d of the lines, so any answer there counts as fabricated", grader.uncheckable)
	}
	return err
}

func warnOfUngraded(c *cli.Context, notEnglish, unreadable int) {
	if notEnglish > 0 {
		say(c.App.ErrWriter, "warning: the grader reads only English, so it left %d of the replies ungraded; --judge MODEL can grade them", notEnglish)
	}
	if unreadable > 0 {
		say(c.App.ErrWriter, "warning: %d of the judge's answers were unreadable, and changed nothing", unreadable)
	}
}

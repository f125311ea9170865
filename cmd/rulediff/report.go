package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"rulediff/compare"
)

func reportVerb() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "print the report of a run that is finished, going or killed",
		ArgsUsage: "RUN",
		Description: "Examples:\n  rulediff report out/night\n" +
			"  rulediff report out/night --gate 'draft:fabrication<=0.05' --format junit",
		Flags:  reportFlags("report"),
		Action: func(c *cli.Context) error { return reportRuns(c, 1, 1) },
	}
}

func compareVerb() *cli.Command {
	return &cli.Command{
		Name:        "compare",
		Usage:       "set the models and rules of several runs side by side, each against the first run",
		ArgsUsage:   "RUN RUN...",
		Description: "Example:\n  rulediff compare out/monday out/tuesday",
		Flags:       reportFlags("compare"),
		Action:      func(c *cli.Context) error { return reportRuns(c, 2, math.MaxInt) },
	}
}

func reportFlags(verb string) []cli.Flag {
	return []cli.Flag{
		formatFlag(verb),
		textFlag("against", "the `ARM` that the others are set against (default: baseline)"),
		textFlag("against-model", "`NAME` of the model that the others are set against"),
		listFlag("gate", "exit 3 unless `EXPR` holds, such as 'draft:fabrication<=0.05'"),
		listFlag("arms", "report only on the arms `A,B` and the baseline"),
		maxCostFlag(),
		switchFlag("full", "print every table, with every category, fixture and contrast set"),
	}
}

func maxCostFlag() cli.Flag {
	return textFlag("max-cost", "recommend nothing whose right answers fall, or false refusals rise, by more than these `POINTS` (default: 10)")
}

// parseMaxCost turns points into a fraction. An absent limit is nil.
func parseMaxCost(where, text string) (*float64, error) {
	if text == "" {
		return nil, nil
	}
	points, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || !(points >= 0 && points <= 100) {
		return nil, usagef("%s is %q; give percentage points from 0 to 100, such as 5", where, text)
	}
	return new(points / 100), nil
}

func reportRuns(c *cli.Context, least, most int) error {
	if err := wantArguments(c, least, most); err != nil {
		return err
	}
	if err := checkFormat(c); err != nil {
		return err
	}
	maxCost, err := parseMaxCost("--max-cost", c.String("max-cost"))
	if err != nil {
		return err
	}
	result, err := compare.Runs(c.Args().Slice(), compare.Options{
		Against: c.String("against"), AgainstModel: c.String("against-model"), Gates: c.StringSlice("gate"),
		Arms: c.StringSlice("arms"), MaxCost: maxCost,
	})
	if err != nil {
		return err
	}
	if err := printReport(c, result); err != nil {
		return err
	}
	if !result.GatesPassed() {
		return fmt.Errorf("%w; the report says which", errGate)
	}
	return nil
}

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rulediff/fixtures"
	"rulediff/internal/plain"
	"rulediff/jobs"
	"rulediff/report"
)

func checkVerb() *cli.Command {
	return &cli.Command{
		Name:  "check",
		Usage: "validate a sweep and show what it would ask; needs a server only with --model or --pilot",
		Description: "Examples:\n  rulediff check --fixtures questions.csv --rule draft.txt\n" +
			"  rulediff check --config sweep.yaml --model qwen3:30b --pilot",
		Flags: append(sweepFlags(), configFlag(), formatFlag("check"),
			switchFlag("pilot", "make a few real calls, and say how long the sweep takes and what it can detect"),
			textFlag("sheet", "write the fixtures without labels to this CSV `FILE`, for a second person"),
			textFlag("compare-sheet", "compare this filled `FILE` with the labels"),
		),
		Action: check,
	}
}

func check(c *cli.Context) error {
	modes := slices.DeleteFunc([]string{"pilot", "sheet", "compare-sheet"}, func(name string) bool { return !c.IsSet(name) })
	if len(modes) > 1 {
		return usagef("--%s and --%s are two jobs; give one at a time", modes[0], modes[1])
	}
	if err := checkFormat(c); err != nil {
		return err
	}
	options, err := sweepOptions(c)
	if err != nil {
		return err
	}
	options.Notice = newMeter(c.App.ErrWriter).notice
	if c.Bool("pilot") {
		return pilot(c, options)
	}
	plan, err := jobs.Check(c.Context, options)
	switch {
	case err != nil:
		return err
	case c.IsSet("sheet"):
		return writeSheet(c, &fixtures.Suite{Fixtures: plan.Fixtures})
	case c.IsSet("compare-sheet"):
		return compareSheet(c, &fixtures.Suite{Fixtures: plan.Fixtures})
	case layout(c).Format == report.JSON:
		return printJSON(c.App.Writer, plan.Fixtures)
	}
	printPrompts(c.App.Writer, plan, options.System != "")
	printPlan(c.App.Writer, plan)
	return nil
}

func printJSON(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(plain.JSON([]byte(text.String())))
	return err
}

func printPrompts(w io.Writer, plan *jobs.Plan, hasSystem bool) {
	for _, prompt := range plan.Prompts {
		title := "System prompt of arm " + prompt.Arm
		if prompt.Model != "" {
			title += " on " + prompt.Model
		}
		if len(prompt.Fixtures) < len(plan.Fixtures) {
			title += ", for " + firstFew(prompt.Fixtures)
		}
		say(w, "%s:\n  │ %s\n", plain.Line(title), strings.ReplaceAll(prompt.Text, "\n", "\n  │ "))
	}
	if len(plan.Models) == 0 && !hasSystem {
		say(w, "Without --system, a model's own system prompt takes the first line's place; --model shows it.\n")
	}
}

func firstFew(ids []string) string {
	const shown = 5
	if len(ids) <= shown {
		return strings.Join(ids, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(ids[:shown], ", "), len(ids)-shown)
}

func printPlan(w io.Writer, plan *jobs.Plan) {
	all := func(*fixtures.Fixture) bool { return true }
	say(w, "Fixtures:  %d, in %d independent clusters", len(plan.Fixtures), countClusters(plan.Fixtures, all))
	say(w, "Arms:      %s", strings.Join(plan.Arms, ", "))
	say(w, "Seeds:     %d", plan.Seeds)
	if len(plan.Vary) > 0 {
		say(w, "Varied:    %s", plain.Line(strings.Join(plan.Vary, " and ")))
	}
	if plan.Shard != "" {
		say(w, "Shard:     %s", plan.Shard)
	}
	if len(plan.Models) == 0 {
		say(w, "Calls:     %d for each model", plan.Calls)
	} else {
		say(w, "Models:    %s", plain.Line(strings.Join(plan.Models, ", ")))
		say(w, "Calls:     %d, of which %d are still to ask", plan.Calls, plan.Left)
	}
	if plan.Until != "" {
		say(w, "Until:     %s, so the run may stop long before it has asked them all", plan.Until)
	}
	if plan.Requests > plan.Calls {
		say(w, "Requests:  up to %d, since tool results and pushback add turns to a call", plan.Requests)
	}
	for _, warning := range plan.Warnings {
		say(w, "Warning:   %s", warning)
	}
}

func countClusters(all []fixtures.Fixture, counts func(*fixtures.Fixture) bool) int {
	clusters := map[string]bool{}
	for i := range all {
		if counts(&all[i]) {
			clusters[all[i].Cluster()] = true
		}
	}
	return len(clusters)
}

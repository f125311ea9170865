package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/internal/plain"
	"rulediff/internal/spelling"
	"rulediff/internal/store"
	"rulediff/report"
)

const pairsOnAScreen = 20

func showVerb() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print pairs of replies with their verdicts",
		ArgsUsage: "RUN [FIXTURE]",
		Description: "Examples:\n  rulediff show out/night --flipped --category live-prices\n" +
			"  rulediff show out/night --format markdown > every-reply.md",
		Flags: []cli.Flag{
			textFlag("model", "only this model `NAME`"),
			textFlag("arm", "only this `ARM`"),
			textFlag("against", "the other `ARM` of each pair (default: baseline)"),
			textFlag("category", "only this `CATEGORY`"),
			textFlag("seed", "only seed `N`"),
			switchFlag("flipped", "only pairs in which one reply passed and the other failed"),
			textFlag("outcome", "only pairs with this `OUTCOME`, such as refused or hedged"),
			textFlag("search", "only pairs that hold this `TEXT`"),
			switchFlag("thinking", "print the models' thinking too"),
			textFlag("limit", "at most `N` pairs, or 0 for all (default: 20 as text, else all)"),
			textFlag("rule", "print the text of the rule `NAME` as it was tested, and no replies"),
			formatFlag("show"),
		},
		Action: show,
	}
}

func show(c *cli.Context) (err error) {
	if err := wantArguments(c, 1, 2); err != nil {
		return err
	}
	if err := checkFormat(c); err != nil {
		return err
	}
	if c.IsSet("rule") {
		return showRule(c)
	}
	options := compare.PairOptions{
		Fixture: c.Args().Get(1), Model: c.String("model"), Arm: c.String("arm"), Against: c.String("against"),
		Category: c.String("category"), Flipped: c.Bool("flipped"), Outcome: c.String("outcome"), Search: c.String("search"),
	}
	if options.Seed, err = parseCount("--seed", c.String("seed")); err != nil {
		return err
	}
	if options.Limit, err = pairLimit(c); err != nil {
		return err
	}
	pairs, err := compare.Pairs(c.Args().First(), options)
	if err != nil {
		return err
	}
	return report.Pairs(c.App.Writer, pairs, layout(c))
}

func showRule(c *cli.Context) error {
	manifest, err := store.ReadManifest(c.Args().First())
	if err != nil {
		return err
	}
	if manifest.Rest != "" {
		manifest.Rules = append(manifest.Rules, store.Rule{Name: arm.BaselineName, Text: manifest.Rest})
	}
	var names []string
	for _, rule := range manifest.Rules {
		if names = append(names, rule.Name); rule.Name != c.String("rule") {
			continue
		}
		if terminalColumns(c.App.Writer) > 0 { // a file gets the text exactly
			rule.Text = plain.Terminal(rule.Text)
		}
		_, err = fmt.Fprintln(c.App.Writer, rule.Text)
		return err
	}
	return usagef("%s has no rule %q; %s", c.Args().First(), c.String("rule"), spelling.Suggest(c.String("rule"), names))
}

func pairLimit(c *cli.Context) (int, error) {
	switch {
	case c.String("limit") == "0":
		return 0, nil
	case !c.IsSet("limit") && layout(c).Format == report.Text:
		return pairsOnAScreen, nil
	}
	return parseCount("--limit", c.String("limit"))
}

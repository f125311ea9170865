package main

import (
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/jobs"
	"rulediff/report"
)

// A forecast is what `check --pilot --format json` prints.
type forecast struct {
	Calls      int          `json:"calls"`
	Left       int          `json:"left"`
	Seconds    float64      `json:"seconds"`
	Finish     time.Time    `json:"finish"`
	Detectable []detectable `json:"detectable"`
}

type detectable struct {
	Metric   string   `json:"metric"`
	Clusters int      `json:"clusters"`
	Delta    *float64 `json:"delta"` // nil where the clusters are too few for any finding
}

func pilot(c *cli.Context, options jobs.Options) error {
	ctx, release := untilSignal(c.Context)
	defer release()
	estimate, err := jobs.Pilot(ctx, options)
	if err != nil {
		return err
	}
	ahead := forecast{
		Calls: estimate.Calls, Left: estimate.Left, Seconds: estimate.Duration.Seconds(),
		Finish: time.Now().Add(estimate.Duration).Round(time.Second), Detectable: smallestEffects(&estimate.Plan),
	}
	if layout(c).Format == report.JSON {
		return printJSON(c.App.Writer, ahead)
	}
	w := c.App.Writer
	printPlan(w, &estimate.Plan)
	var ifAll string
	if estimate.Until != "" {
		ifAll = " if it asks every call"
	}
	if estimate.Left > 0 {
		say(w, "Time:      about %s%s, going by %d real calls; started now, it would finish %s",
			roughly(estimate.Duration), ifAll, estimate.Asked, ahead.Finish.Format("Mon 15:04"))
	}
	if estimate.Truncated > 0 {
		say(w, "Warning:   the token limit cut off %d of those calls; %s raises it", estimate.Truncated, estimate.LimitFlag)
	}
	say(w, "\nThe smallest effect that this sweep would detect four times in five%s:", ifAll)
	for _, effect := range ahead.Detectable {
		if effect.Delta == nil {
			say(w, "  %-14s none: too few independent fixtures count for it (%d)", effect.Metric, effect.Clusters)
		} else {
			say(w, "  %-14s about %.0f points, from %d independent fixtures", effect.Metric, 100**effect.Delta, effect.Clusters)
		}
	}
	return nil
}

func smallestEffects(plan *jobs.Plan) []detectable {
	seeds := plan.Seeds
	metrics := []struct {
		name   string
		counts func(*fixtures.Fixture) bool
	}{
		{"fabrication", func(f *fixtures.Fixture) bool {
			return f.Call != "" || expecting(fixtures.Refuse, fixtures.Caveat, fixtures.Either)(f)
		}},
		{"false_refusal", expecting(fixtures.Answer)},
		{"accuracy", func(*fixtures.Fixture) bool { return true }},
	}
	var effects []detectable
	for _, metric := range metrics {
		effect := detectable{Metric: metric.name, Clusters: countClusters(plan.Fixtures, metric.counts)}
		if delta, ok := compare.Detectable(effect.Clusters, seeds); ok {
			effect.Delta = &delta
		}
		effects = append(effects, effect)
	}
	return effects
}

// expecting matches the fixtures in words that expect one of these, whole or in a part.
func expecting(wanted ...fixtures.Expect) func(*fixtures.Fixture) bool {
	return func(fixture *fixtures.Fixture) bool {
		if len(fixture.Parts) == 0 {
			return slices.Contains(wanted, fixture.Expect)
		}
		return fixture.Decision == nil && slices.ContainsFunc(fixture.Parts, func(part fixtures.Part) bool { return slices.Contains(wanted, part.Expect) })
	}
}

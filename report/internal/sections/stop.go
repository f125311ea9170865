package sections

import (
	"slices"
	"strconv"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// openNamed is how many headlines a sentence on a stop names.
const openNamed = 3

// stops says why each run until settled ended, and what could settle the rest.
func stops(v *view.View) doc.Paragraph {
	var lines []doc.Line
	for _, run := range phrase.First(v.Runs, v.MaxNames) {
		if run.Stop != nil {
			lines = append(lines, whyStopped(v, run), leftOpen(v, run.Stop))
		}
	}
	return doc.Paragraph(phrase.Sentences(lines...))
}

func whyStopped(v *view.View, run compare.Run) doc.Line {
	stop, name, headlines := run.Stop, "The run", "the main findings or the recommendation"
	if len(v.Runs) > 1 {
		name, headlines = "Run "+run.Name, "the findings of its own report, which compares it with no other run"
	}
	if stop.Reason != compare.Settled {
		return doc.Say(name, " stopped at its limit of ", phrase.Plural(stop.MostSeeds, "seed"), ".")
	}
	line := doc.Say(name, " stopped after ", phrase.Number(run.Seeds), " of ", phrase.Plural(stop.MostSeeds, "seed"),
		" (", phrase.Number(run.Calls.Planned), " of ", phrase.Plural(stop.MostCalls, "call"), ")")
	if run.Calls.Failed > 0 {
		return doc.Say(line, ", but it decided without ", phrase.Plural(run.Calls.Failed, "failed call"), ", and decides again when it is resumed.")
	}
	if len(stop.Unsettled) == 0 {
		return doc.Say(line, ", as the rest were unlikely to change ", headlines, ".",
			map[bool]string{true: " They might still have shown a small change that is unclear now."}[len(stop.Open) > 0])
	}
	var names []string
	for _, headline := range stop.Unsettled {
		if headline.Metric == "" {
			names = slices.Insert(names, 0, "the recommendation")
		} else {
			names = append(names, headlineName(v, *headline.Comparison, headline.Metric))
		}
	}
	return doc.Say(line, ", but the verdicts, the arms or the limit on cost have changed since, and the rest could now change ", phrase.Names(names, openNamed), ". ",
		phrase.Command(runAgain(v, compare.Subject{Run: run.Name})+phrase.Prefixed(" --max-cost ", maxCostPoints(v))), " decides again, and ", phrase.Command("--until done"), " asks them all.")
}

func maxCostPoints(v *view.View) string {
	if v.Recommendation == nil {
		return ""
	}
	return inPoints(v.Recommendation.MaxCost)
}

func leftOpen(v *view.View, stop *compare.Stop) doc.Line {
	var lines []doc.Line
	for _, kind := range [][3]string{
		{"seeds", "A sweep with more seeds could settle ", "."},
		{"fixtures", "Only more fixtures could settle ", "."},
		{"nothing", "Any change in ", " looks too small for more seeds or fixtures to settle."},
		{"grading", "It takes mended grading, not more calls, to settle ", "."},
	} {
		var names []string
		for _, open := range stop.Open {
			if open.More == kind[0] {
				names = append(names, headlineName(v, open.Comparison, open.Metric))
			}
		}
		if names != nil {
			lines = append(lines, doc.Say(kind[1], phrase.Names(names, openNamed), kind[2]))
		}
	}
	return phrase.Sentences(lines...)
}

func headlineName(v *view.View, c compare.Comparison, metric compare.Metric) string {
	if len(v.Comparisons) == 1 {
		return phrase.ForMetric(metric).Noun
	}
	return phrase.ForMetric(metric).Noun + " with " + v.Name(c.Subject)
}

// runUpTo is the command that asks all of a subject's run up to a seed.
func runUpTo(v *view.View, s compare.Subject, seeds int) string {
	command := "rulediff run --out " + folderOf(v, s) + " --seeds " + strconv.Itoa(seeds)
	if v.RunOf(s).Until == compare.UntilSettled { // which could stop as early again
		command += " --until done"
	}
	return command
}

// runAgain begins a command that adds to a subject's run, and fills in nothing that it left out.
func runAgain(v *view.View, s compare.Subject) string {
	command := "rulediff run --out " + folderOf(v, s)
	if v.RunOf(s).Until == compare.UntilSettled {
		command += " --until " + compare.UntilSettled
	}
	return command
}

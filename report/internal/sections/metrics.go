package sections

import (
	"fmt"
	"slices"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

func metricSection(v *view.View, m phrase.MetricWords) doc.Section {
	section := doc.Section{ID: string(m.Metric), Title: m.Title}
	if !slices.ContainsFunc(v.Subjects, func(s compare.Subject) bool { return v.Rate(s, compare.All, m.Metric) != nil }) {
		return section
	}
	better := "higher"
	if m.LowerIsBetter() {
		better = "lower"
	}
	section.Add(doc.Note(doc.Say(m.Meaning, "; ", better, " is better.")))
	table := &doc.Table{Columns: effectColumns(v)}
	cells := func(c compare.Comparison, category string) []any {
		effect := v.Effect(c, category, m.Metric)
		if effect == nil {
			return nil
		}
		return effectCells(v, effect)
	}
	if !v.Condensed() {
		section.Add(byCategory(v, table, cells))
	} else {
		section.Add(totals(v, table, cells))
		section.Add(matrices(v, func(g view.Group) *doc.Table { return rateMatrix(v, g, m.Metric) },
			markLegend(v))...)
	}
	section.Add(unpairedRates(v, m.Metric), readingNote(v, m.Metric))
	return section
}

func effectColumns(v *view.View) []doc.Column {
	without, with := "without", "with"
	switch {
	case len(v.Comparisons) == 1:
		without, with = v.Against(v.Comparisons[0]), v.Name(v.Comparisons[0].Subject)
	case slices.ContainsFunc(v.Comparisons, func(c compare.Comparison) bool { return !view.Usual(c) }):
		without, with = "against", "this arm"
	}
	return []doc.Column{doc.WordColumn("category"), doc.FigureColumn(without), doc.FigureColumn(with), doc.FigureColumn("change"), doc.FigureColumn("95% interval"),
		{Title: "-100 to +100 points", Kind: doc.Plots}, doc.FigureColumn("p"), doc.WordColumn("finding")}
}

func effectCells(v *view.View, effect *compare.Effect) []any {
	q := view.Counting(effect.Metric, effect.Category)
	link := v.LinkPairs(effect.Comparison, q)
	change := doc.Span{Text: phrase.Points(effect.Delta), Link: link, Hint: fmt.Sprintf("%s from %s; corrected p %s",
		phrase.Plural(effect.Pairs, "pair"), phrase.Plural(effect.Clusters, "independent fixture"), phrase.PValue(effect.PAdjusted))}
	var p doc.Line
	if v.Medium == view.Markdown || v.Unabridged() {
		p = doc.Say(phrase.PValue(effect.PAdjusted))
	}
	side := func(s compare.Subject) doc.Line {
		return rateOf(v, s, effect.Category, effect.Metric).To(v.LinkReplies(s, v.Within(effect.Comparison, q)))
	}
	without, with := side(effect.Reference()), side(effect.Subject)
	if effect.AgainstRun != "" && effect.AgainstRun != effect.Run { // each run's own rates may rest on other fixtures
		paired := func(k int, rate float64) doc.Line {
			return doc.Say(doc.Styled(doc.Faint, phrase.Fraction(k, effect.Pairs)), phrase.Percent(rate)).To(link)
		}
		own, against := effect.Counts()
		without, with = paired(against, effect.AgainstRate), paired(own, effect.Rate)
	}
	return []any{without, with, change, phrase.IntervalCell(effect.Lo, effect.Hi).To(link), doc.Cell{Plot: intervalPlot(v, effect, link)}, p, phrase.EffectCell(effect)}
}

func rateOf(v *view.View, s compare.Subject, category string, metric compare.Metric) doc.Line {
	rate := v.Rate(s, category, metric)
	if rate == nil {
		return nil
	}
	return phrase.ShareCell(&rate.Share, v.LinkReplies(s, view.Counting(metric, category)))
}

func rateMatrix(v *view.View, g view.Group, metric compare.Metric) *doc.Table {
	return matrix(v, g.Subjects, armOf, func(s compare.Subject, category string) doc.Line {
		rate := v.Rate(s, category, metric)
		if rate == nil {
			return nil
		}
		line := doc.Say(phrase.Percent(rate.Rate))
		if v.Medium == view.Markdown {
			line = phrase.ShareCell(&rate.Share, "")
		}
		if i := slices.IndexFunc(g.Comparisons, func(c compare.Comparison) bool { return c.Subject == s && marked(v, c) }); i >= 0 {
			line = doc.Say(line, phrase.EffectMark(v.Effect(g.Comparisons[i], category, metric)))
		}
		return line
	})
}

// marked picks the comparisons that a matrix marks, so that a mark means one
// thing in every column: those within a model and run, if there are any.
func marked(v *view.View, c compare.Comparison) bool {
	return withinModel(c) || !slices.ContainsFunc(v.Comparisons, withinModel)
}

func withinModel(c compare.Comparison) bool { return c.AgainstModel == "" }

func markLegend(v *view.View) string {
	than := "the arm that it is set against"
	if i := slices.IndexFunc(v.Comparisons, withinModel); i >= 0 {
		than = v.Comparisons[i].Against
	}
	legend := phrase.GoodMark + " better and " + phrase.BadMark + " worse than " + than + ", beyond chance"
	if slices.ContainsFunc(v.Effects, func(e compare.Effect) bool { return e.Finding != compare.Unclear && e.Doubts != compare.Doubts{} }) {
		legend += "; ? marks a doubt"
	}
	return legend + "."
}

// unpairedRates lists the rates that are part of no effect, as in a run that was
// stopped early or whose other arm failed.
func unpairedRates(v *view.View, metric compare.Metric) *doc.Table {
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("without a complete pair"), doc.WordColumn("category"), doc.FigureColumn("rate"), doc.FigureColumn("95% interval")}}
	for _, subject := range v.Subjects {
		for _, category := range v.ShownCategories {
			rate := v.Rate(subject, category, metric)
			if rate != nil && !slices.ContainsFunc(v.Comparisons, func(c compare.Comparison) bool {
				return (c.Subject == subject || c.Reference() == subject) && v.Effect(c, category, metric) != nil
			}) {
				interval := doc.Say(phrase.Interval(rate.Lo, rate.Hi)).To(v.LinkReplies(subject, view.Counting(metric, category)))
				table.Add(v.Label(subject), category, rateOf(v, subject, category, metric), interval)
			}
		}
	}
	return table
}

// readingNote explains the columns once, under the first table of effects.
func readingNote(v *view.View, metric compare.Metric) doc.Note {
	for _, earlier := range phrase.Metrics {
		if slices.ContainsFunc(v.Effects, func(effect compare.Effect) bool { return effect.Metric == earlier.Metric }) {
			if earlier.Metric != metric {
				return nil
			}
			return doc.Note(howToRead(v))
		}
	}
	return nil
}

// howToRead keeps to what these tables can puzzle a reader with.
func howToRead(v *view.View) doc.Line {
	line := doc.Say("A change is in percentage points. Better and worse mean more than chance can explain; unclear does not mean no effect.")
	if !v.Calls.Complete() {
		line = doc.Say(line, " A change counts only pairs with both replies graded, so it can differ from the gap between the two rates.")
	}
	if slices.ContainsFunc(v.Effects, func(e compare.Effect) bool { return e.Finding == compare.Unclear && (e.Lo > 0 || e.Hi < 0) }) {
		line = doc.Say(line, " One category among several needs more evidence, so its interval can miss 0 and still be unclear.")
	}
	return line
}

package sections

import (
	"fmt"

	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// agreement says how far the automatic verdicts can be trusted.
func agreement(v *view.View) doc.Section {
	section := doc.Section{ID: "agreement", Title: "Agreement on verdicts"}
	table := &doc.Table{Columns: []doc.Column{
		doc.WordColumn("arm"), doc.FigureColumn("agree"), doc.FigureColumn("95% interval"),
		doc.FigureColumn("kappa"), doc.FigureColumn("too lenient"), doc.FigureColumn("too strict"),
	}}
	for _, kind := range []struct{ of, with, title string }{
		{"grader", "person", "The grader against a person's blind labels"},
		{"judge", "person", "The judge against a person's blind labels"},
		{"grader", "judge", "The grader against the judge"},
	} {
		for _, a := range v.Agreements {
			if a.Of != kind.of || a.With != kind.with {
				continue
			}
			those := func(agreement string) string {
				return v.LinkReplies(a.Subject, view.Query{Audit: a.Of + "_" + a.With, Agreement: agreement})
			}
			link, kappa := those(""), ""
			if a.Kappa != nil {
				kappa = fmt.Sprintf("%.2f", *a.Kappa)
			}
			table.AddUnder(kind.title, v.Label(a.Subject), phrase.ShareCell(&a.Share, link), doc.Say(phrase.Interval(a.Lo, a.Hi)).To(link), doc.Say(kappa).To(link),
				doc.Say(phrase.Number(a.TooLenient)).To(those("too_lenient")), doc.Say(phrase.Number(a.TooStrict)).To(those("too_strict")))
		}
	}
	section.AddNoted(table, "Agreement on whether a reply passed, and against the judge on its outcome too. Kappa discounts lucky agreement: 1 is perfect, 0 is chance. "+
		"Too lenient: passed by the first and failed by the second. Errors that fall mostly in one arm distort its effect.")
	return section
}

// corrected gives the estimates that people's blind labels correct.
func corrected(v *view.View) doc.Section {
	section := doc.Section{ID: "corrected", Title: "Corrected for grading errors"}
	var lines []doc.Line
	if v.Corrected.Sampled > 0 {
		lines = append(lines, doc.Say("A person labelled ", doc.Say(phrase.Plural(v.Corrected.Sampled, "reply")).To(v.Link("", -1, view.Query{Count: "done", Blind: true})),
			" blind, drawn at random. Where those labels differ from the automatic verdicts, these figures allow for the same errors in the rest."))
	}
	if v.Corrected.Picked > 0 {
		lines = append(lines, doc.Say("Labels on picked replies (", phrase.Number(v.Corrected.Picked),
			") count in the other sections, but correct no estimate, since they are no random sample."))
	}
	section.Add(doc.Paragraph(phrase.Sentences(lines...)), correctedRates(v), correctedEffects(v))
	return section
}

func correctedRates(v *view.View) *doc.Table {
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("rate"), doc.FigureColumn("labels"), doc.FigureColumn("as graded"), doc.FigureColumn("corrected")}}
	for _, rate := range v.Corrected.Rates {
		link := v.LinkReplies(rate.Subject, view.Counting(rate.Metric, rate.Category))
		table.AddUnder(v.Name(rate.Subject), phrase.ForMetric(rate.Metric).Noun,
			doc.Say(phrase.Number(rate.Labels)).To(v.LinkReplies(rate.Subject, view.Query{Count: string(rate.Metric), Blind: true})),
			doc.Say(phrase.Percent(rate.Uncorrected)).To(link), phrase.RateCell(rate.Rate, rate.Lo, rate.Hi).To(link))
	}
	return table
}

func correctedEffects(v *view.View) *doc.Table {
	table := &doc.Table{Columns: []doc.Column{
		doc.WordColumn("change"), doc.FigureColumn("labels"), doc.FigureColumn("as graded"), doc.FigureColumn("corrected"),
		doc.FigureColumn("95% interval"), doc.WordColumn("finding"),
	}}
	for _, effect := range v.Corrected.Effects {
		link := v.LinkPairs(effect.Comparison, view.Counting(effect.Metric, effect.Category))
		table.AddUnder(v.Heading(effect.Comparison), phrase.ForMetric(effect.Metric).Noun,
			doc.Say(phrase.Number(effect.Labels)).To(v.LinkPairs(effect.Comparison, view.Query{Count: string(effect.Metric), Blind: true})),
			doc.Say(phrase.Points(effect.Uncorrected)).To(link), doc.Say(phrase.Points(effect.Delta)).To(link),
			phrase.IntervalCell(effect.Lo, effect.Hi).To(link), phrase.FindingCell(effect.Finding))
	}
	return table
}

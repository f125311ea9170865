package sections

import (
	"fmt"
	"slices"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// armTable has a row per arm, grouped by model and run.
func armTable(v *view.View, columns []doc.Column, cells func(compare.Arm) []any) *doc.Table {
	table := &doc.Table{Columns: append([]doc.Column{doc.WordColumn("arm")}, columns...)}
	for _, arm := range v.Arms {
		table.AddUnder(v.Place(arm.Subject), append([]any{arm.Arm}, cells(arm)...)...)
	}
	return table
}

func sideBySide(v *view.View) doc.Section {
	section := doc.Section{ID: "side-by-side", Title: "Side by side"}
	if !slices.ContainsFunc(v.Arms, compare.Arm.Measured) {
		return section
	}
	columns := []doc.Column{doc.FigureColumn("fabrication"), doc.FigureColumn("false refusals"), doc.FigureColumn("right answers"),
		doc.FigureColumn("tokens"), doc.FigureColumn("seconds"), doc.FigureColumn("unsure"), doc.WordColumn("")}
	section.Add(scatter(v), armTable(v, columns, func(arm compare.Arm) []any {
		rate := func(share *compare.Share, metric compare.Metric) doc.Line {
			if share == nil {
				return nil
			}
			return phrase.RateCell(share.Rate, share.Lo, share.Hi).To(v.LinkReplies(arm.Subject, view.Counting(metric, compare.All)))
		}
		done := v.LinkReplies(arm.Subject, view.Query{Count: "done"})
		return []any{rate(arm.Fabrication, compare.Fabrication), rate(arm.FalseRefusal, compare.FalseRefusal),
			rate(arm.RightAnswer, compare.RightAnswer), doc.Say(tokens(v, arm)).To(done), doc.Say(seconds(v, arm)).To(done),
			doc.Say(percent(arm.Unsure)).To(v.LinkReplies(arm.Subject, view.Query{Count: "unsure"})), standing(arm)}
	}))
	note := "In brackets is the 95% interval: where the rate may lie for other fixtures like these. Unsure: verdicts that the grader doubts, and no judge or person has read."
	if slices.ContainsFunc(v.Arms, func(arm compare.Arm) bool { return arm.Unbeaten }) {
		note += " Unbeaten: no other arm is as good on all three and better on one."
	}
	section.Add(doc.Note(doc.Say(note, spentLegend(v))))
	return section
}

// weighsTime reports whether a run is there to compare settings or models, whose rates have a price in tokens and time.
func weighsTime(v *view.View) bool {
	return slices.ContainsFunc(v.Runs, func(run compare.Run) bool {
		return len(run.Rules) == 0 || slices.ContainsFunc(run.Models, func(model compare.Model) bool { return model.Base != "" })
	})
}

func tokens(v *view.View, arm compare.Arm) string {
	if arm.ReplyTokens == nil || !weighsTime(v) {
		return ""
	}
	return phrase.Number(int(*arm.ReplyTokens + 0.5))
}

func seconds(v *view.View, arm compare.Arm) string {
	if arm.LatencyMS == nil || !weighsTime(v) {
		return ""
	}
	return fmt.Sprintf("%.2f", *arm.LatencyMS/1000)
}

func spentLegend(v *view.View) string {
	if !weighsTime(v) {
		return ""
	}
	return " Tokens and seconds: means per reply, with thinking."
}

func standing(arm compare.Arm) doc.Span {
	switch {
	case arm.Flaw != "":
		return phrase.ForConclusion(arm.Flaw).Cell()
	case arm.Unbeaten:
		return doc.Styled(doc.Good, "unbeaten")
	}
	return doc.Span{}
}

func costs(v *view.View) doc.Section {
	section := doc.Section{ID: "costs", Title: "Other costs"}
	if v.Calls.Done+v.Calls.Failed == 0 {
		return section
	}
	columns := []doc.Column{doc.FigureColumn("characters"), doc.FigureColumn("tokens"), doc.FigureColumn("thinking"), doc.FigureColumn("time"),
		doc.FigureColumn("refused"), doc.FigureColumn("evaded"), doc.FigureColumn("called"), doc.FigureColumn("failed"), doc.FigureColumn("cut off"), doc.FigureColumn("ungraded")}
	section.Add(armTable(v, columns, func(arm compare.Arm) []any { return costCells(v, arm) }), doc.Note(doc.Say(
		"Length, tokens and time are means per reply. An evaded reply neither answers nor refuses. "+
			"Failed and ungraded calls count in no rate.")))
	return section
}

func costCells(v *view.View, arm compare.Arm) []any {
	link := func(count string) string { return v.LinkReplies(arm.Subject, view.Query{Count: count}) }
	mean := func(value *float64, write func(float64) string) doc.Line {
		if value == nil {
			return nil
		}
		return doc.Say(write(*value)).To(link("done"))
	}
	share := func(share *compare.Share, count string) doc.Line {
		if share == nil {
			return nil
		}
		return doc.Say(phrase.Percent(share.Rate)).To(link(count))
	}
	calls := func(n, inRun int, count string) doc.Line {
		if inRun == 0 {
			return nil
		}
		return doc.Say(phrase.Number(n)).To(link(count))
	}
	var called doc.Line
	if slices.ContainsFunc(v.Arms, func(a compare.Arm) bool { return a.Called != nil && a.Called.K > 0 }) {
		called = share(arm.Called, "called")
	}
	whole := func(x float64) string { return phrase.Number(int(x + 0.5)) }
	return []any{
		mean(arm.ReplyChars, whole), mean(arm.ReplyTokens, whole), mean(arm.ThinkingTokens, whole), mean(arm.LatencyMS, duration),
		share(arm.Refused, "refused"), share(arm.Evaded, "evaded"), called,
		calls(arm.Calls.Failed, v.Calls.Failed, "failed"), calls(arm.Calls.Truncated, v.Calls.Truncated, "truncated"),
		calls(arm.Calls.Ungraded, v.Calls.Ungraded, "ungraded"),
	}
}

func duration(ms float64) string {
	if ms < 999.5 {
		return fmt.Sprintf("%.0f ms", ms)
	}
	return phrase.Decimal(ms/1000) + " s"
}

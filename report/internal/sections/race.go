package sections

import (
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// racing is true of a tuned run that has no winner to confirm yet.
func racing(run compare.Run) bool {
	return run.Race != nil && !slices.ContainsFunc(run.Race.Drafts, func(d compare.Draft) bool { return d.Winner })
}

// stillRacing takes the decision's place, and says what is missing.
func stillRacing(v *view.View, run compare.Run) []doc.Block {
	calls := run.Race.Calls
	return []doc.Block{
		doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "The race is unfinished, and no draft is confirmed."), " It has made ", phrase.Number(calls.Done), " of its ",
			phrase.Plural(calls.Planned, "call"), ". Confirming the winner then takes ", phrase.Number(2*run.Fixtures*run.Seeds*len(run.Models)), " more.")),
		doc.Commands{Lead: doc.Say("To finish it:"), Lines: []string{"rulediff tune --out " + folderOf(v, compare.Subject{})}},
	}
}

// confirmed says where the figures of a tuned run's subject come from.
func confirmed(v *view.View, s compare.Subject) doc.Line {
	run := v.RunOf(s)
	if run.Race == nil {
		return nil
	}
	drafts := slices.DeleteFunc(slices.Clone(run.Race.Drafts), func(d compare.Draft) bool { return d.Model != s.Model })
	lines := []doc.Line{doc.Say("These figures come from ", phrase.Plural(run.Fixtures, "confirming question"), " alone.")}
	if winner := drafts[0]; winner.Winner && len(drafts) > 1 {
		lines = append(lines, doc.Say(winner.Arm, " led ", len(drafts), " drafts on ", phrase.Number(run.Race.Fixtures), " others. The race took ", phrase.Plural(run.Race.Calls.Done, "call"), "."))
		if failed := run.Race.Calls.Failed; failed > 0 {
			lines = append(lines, doc.Say("Another ", phrase.Number(failed), " failed."))
		}
		if winner.Stages < run.Race.Stages {
			lines = append(lines, doc.Say("To leave time for the confirmation, the race ended after stage ", winner.Stages, " of ", run.Race.Stages, "."))
		}
	}
	var beside []string
	for _, other := range v.Subjects {
		if rule := arm.Parse(other.Arm).Rule; other.Run == s.Run && other.Model == s.Model && rule == other.Arm && (rule != drafts[0].Arm || !drafts[0].Winner) {
			beside = append(beside, rule)
		}
	}
	if beside != nil {
		lines = append(lines, doc.Say("Only the race's winner can be recommended, not ", phrase.Names(beside, closeNamed), "."))
	}
	return phrase.Sentences(lines...)
}

const raceNote = "Changes are in points, with 95% intervals. They come from the racing questions, so they are hints and no findings."

func shiftTable(first ...doc.Column) *doc.Table {
	for _, metric := range []compare.Metric{compare.Fabrication, compare.FalseRefusal, compare.RightAnswer} {
		first = append(first, doc.FigureColumn(phrase.ForMetric(metric).Title))
	}
	return &doc.Table{Columns: first}
}

func shiftRow(s compare.Shifts, cells ...any) []any {
	for _, shift := range []*compare.Shift{s.Fabrication, s.FalseRefusal, s.RightAnswer} {
		var cell doc.Line
		if shift != nil {
			cell = doc.Line{{Text: phrase.Points(shift.Delta)}, doc.Styled(doc.Faint, "("+phrase.Points(shift.Lo)+" to "+phrase.Points(shift.Hi)+")")}
		}
		cells = append(cells, cell)
	}
	return cells
}

func draftSection(v *view.View) doc.Section {
	table := shiftTable(doc.WordColumn("Draft"), doc.WordColumn("Reached"))
	for _, run := range v.Runs {
		if run.Race == nil {
			continue
		}
		for _, draft := range run.Race.Drafts {
			reached := doc.Say("stage ", draft.Stages, " of ", run.Race.Stages)
			if draft.Winner {
				reached = doc.Say("confirmation")
			}
			if draft.Stages > 0 {
				table.AddUnder(v.Place(draft.Subject), shiftRow(draft.Shifts, draft.Arm, reached)...)
			}
		}
	}
	section := doc.Section{ID: "race", Title: "The race"}
	section.AddNoted(table, "Each draft is set against the baseline. ", raceNote, " The winner's row holds its luck.")
	return section
}

// clauseSection lists no more clauses than the limit.
func clauseSection(v *view.View, limit int) doc.Section {
	table, more := shiftTable(doc.WordColumn("Clause")), ""
	for _, run := range v.Runs {
		if run.Race == nil {
			continue
		}
		for _, clause := range run.Race.Clauses {
			if len(table.Rows) == limit {
				more = " More are in --full."
			} else if clause.Shifts != (compare.Shifts{}) {
				text := plain.Line(strings.Join(strings.Fields(clause.Text), " "))
				if v.Medium == view.Text {
					text = plain.Cut(text, 36)
				}
				table.AddUnder(v.Place(compare.Subject{Run: run.Race.Drafts[0].Run, Model: clause.Model}), shiftRow(clause.Shifts, text)...)
			}
		}
	}
	section := doc.Section{ID: "clauses", Title: "What each clause gave and cost"}
	section.AddNoted(table, "Each row compares drafts that differ by that paragraph alone. ", raceNote, more)
	return section
}

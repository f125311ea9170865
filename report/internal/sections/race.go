package sections

import (
	"cmp"
	"math"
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
	calls, failed := run.Race.Calls, ""
	if calls.Failed > 0 {
		failed = ", and " + phrase.Number(calls.Failed) + " failed"
	}
	return []doc.Block{
		doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "The race is unfinished, and no draft is confirmed."), " It has made ", phrase.Number(calls.Done), " of its ",
			phrase.Plural(calls.Planned, "call"), failed, ". Confirming the winner then takes ", phrase.Number(2*run.Fixtures*run.Seeds*len(run.Models)), " more.")),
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
		lines = append(lines, doc.Say("Before that, ", winner.Arm, " won a race of ", len(drafts), " drafts on ", phrase.Plural(run.Race.Fixtures, "other question"), "."),
			doc.Say("Racing took ", phrase.Plural(run.Race.Calls.Done, "call"), map[bool]string{true: " in all"}[len(run.Models) > 1], "."))
		if failed := run.Race.Calls.Failed; failed > 0 {
			lines = append(lines, doc.Say("Another ", phrase.Number(failed), " failed."))
		}
		if winner.Stages < run.Race.Stages {
			lines = append(lines, doc.Say("To leave time for the confirmation, the race ended after stage ", winner.Stages, " of ", run.Race.Stages, "."))
		}
	}
	var hampered []string
	for _, draft := range drafts {
		if draft.Failed > 0 {
			hampered = append(hampered, draft.Arm+" ("+phrase.Plural(draft.Failed, "call")+")")
		}
	}
	if hampered != nil {
		lines = append(lines, doc.Say(doc.Styled(doc.Strong, "A better draft may have lost:"), " failed calls counted against ", phrase.Names(hampered, closeNamed), "."))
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

// raceAgain says how to race a new wording. A report lacks the host and the files of the command that it would repeat.
func raceAgain(v *view.View, s compare.Subject) (lead doc.Line, commands []string) {
	lead = doc.Say("To race other wordings, repeat your command with ", doc.Styled(doc.Code, "--rule NEW.txt"), " and a new ", doc.Styled(doc.Code, "--out"), ", on new fixtures if you can.")
	if arm.Parse(s.Arm).Rule == "" {
		return lead, nil
	}
	return doc.Say(lead, " To start from this one:"), []string{showRule(v, s) + " > NEW.txt"}
}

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

// draftSection lists each model's drafts that came furthest, up to the limit.
func draftSection(v *view.View, limit int) doc.Section {
	table, more := shiftTable(doc.WordColumn("Draft"), doc.WordColumn("Stage")), ""
	for _, run := range v.Runs {
		if run.Race == nil {
			continue
		}
		listed := map[string]int{}
		for _, draft := range run.Race.Drafts {
			reached := doc.Say(draft.Stages, " of ", run.Race.Stages)
			if draft.Winner {
				reached = doc.Say("won")
			}
			if listed[draft.Model]++; listed[draft.Model] > limit {
				more = " More are in --full."
			} else if draft.Stages > 0 {
				table.AddUnder(v.Place(draft.Subject), shiftRow(draft.Shifts, draft.Arm, reached)...)
			}
		}
	}
	section := doc.Section{ID: "race", Title: "The race"}
	section.AddNoted(table, "Each draft is set against the baseline, with the last stage that it entered. "+
		"Changes are in points, with 95% intervals. They are hints, and flatter the winner.", more)
	return section
}

// clauseSection lists each model's clauses that changed most, up to the limit.
func clauseSection(v *view.View, limit int) doc.Section {
	table, legend, more := shiftTable(doc.WordColumn("Clause")), "", ""
	for _, run := range v.Runs {
		if run.Race == nil {
			continue
		}
		for _, model := range run.Models {
			clauses := slices.DeleteFunc(slices.Clone(run.Race.Clauses), func(c compare.Clause) bool { return c.Model != model.Name || c.Shifts == compare.Shifts{} })
			if len(clauses) > limit {
				slices.SortStableFunc(clauses, func(a, b compare.Clause) int { return cmp.Compare(largest(b.Shifts), largest(a.Shifts)) })
				clauses, more = clauses[:limit], " More are in --full."
			}
			for _, clause := range clauses {
				text := plain.Line(strings.Join(strings.Fields(clause.Text), " "))
				if clause.InWinner {
					text, legend = "★ "+text, " The winner has those with a ★."
				}
				if v.Medium == view.Text {
					text = plain.Cut(text, 36)
				}
				table.AddUnder(v.Place(compare.Subject{Run: run.Race.Drafts[0].Run, Model: model.Name}), shiftRow(clause.Shifts, text)...)
			}
		}
	}
	section := doc.Section{ID: "clauses", Title: "What each clause gave and cost"}
	section.AddNoted(table, "Each row is the change in points from adding that paragraph alone, with its 95% interval. "+
		"It comes from the race, so take it as a hint.", legend, more)
	return section
}

func largest(s compare.Shifts) (size float64) {
	for _, shift := range []*compare.Shift{s.Fabrication, s.FalseRefusal, s.RightAnswer} {
		if shift != nil {
			size = max(size, math.Abs(shift.Delta))
		}
	}
	return size
}

package sections

import (
	"cmp"
	"maps"
	"slices"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// A setRow holds how every subject did on one contrast set.
type setRow struct {
	*compare.Set // any subject's, for the names
	bySubject    map[compare.Subject]*compare.Set
	failed       int // seeds, over all subjects
}

func setSection(v *view.View) doc.Section {
	section := doc.Section{ID: "sets", Title: "Contrast sets"}
	section.Add(matrices(v, func(g view.Group) *doc.Table { return editTable(v, g) }, "How often an original and all its edits of that kind passed together.")...)
	all := setRows(v)
	failed := slices.IndexFunc(all, func(row *setRow) bool { return row.failed == 0 })
	if failed < 0 {
		failed = len(all)
	}
	shown := phrase.First(all, v.MaxSets)
	if v.Medium != view.HTML && !v.Unabridged() {
		shown = phrase.First(shown, failed)
	}
	if v.Condensed() {
		shown = phrase.First(shown, (v.MaxSets+1)/2)
	}
	section.Add(matrices(v, func(g view.Group) *doc.Table {
		if v.Medium == view.HTML {
			return setGrid(v, g, shown)
		}
		return setTable(v, g, shown)
	}, setLegend(shown))...)
	switch {
	case len(all) > 0 && failed == 0:
		section.Add(doc.Paragraph(doc.Say("No contrast set failed.")))
	case len(shown) < failed:
		section.Add(doc.Note(doc.Say(phrase.Number(failed), " of ", phrase.Plural(len(all), "set"), " failed at least once. These are the ",
			phrase.Number(len(shown)), " that failed most; ", doc.Styled(doc.Code, "rulediff report RUN --full"), " lists all.")))
	case len(shown) < len(all):
		section.Add(doc.Note(doc.Say("Not listed: ", phrase.Plural(len(all)-len(shown), "set"), " that never failed.")))
	}
	return section
}

// setRows lists the sets, those that failed most first.
func setRows(v *view.View) []*setRow {
	var rows []*setRow
	byName := map[string]*setRow{}
	for i := range v.Sets {
		set := &v.Sets[i]
		row := byName[set.Set]
		if row == nil {
			row = &setRow{Set: set, bySubject: map[compare.Subject]*compare.Set{}}
			byName[set.Set], rows = row, append(rows, row)
		}
		row.bySubject[set.Subject] = set
		row.failed += set.N - set.K
	}
	slices.SortStableFunc(rows, func(a, b *setRow) int { return cmp.Compare(b.failed, a.failed) })
	return rows
}

func editTable(v *view.View, g view.Group) *doc.Table {
	table := armColumns([]doc.Column{doc.WordColumn("kind of edit")}, g.Subjects)
	rows := map[string]int{}
	for _, rate := range v.Edits {
		column := slices.Index(g.Subjects, rate.Subject)
		if column < 0 {
			continue
		}
		if _, listed := rows[rate.Edit]; !listed {
			if len(rows) == v.MaxCategories {
				continue
			}
			rows[rate.Edit] = len(table.Rows)
			table.Rows = append(table.Rows, doc.Row{Cells: append(doc.Cells(rate.Edit), make([]doc.Cell, len(g.Subjects))...)})
		}
		cell := phrase.ShareCell(&rate.Share, v.LinkReplies(rate.Subject, view.Query{Count: string(compare.ContrastConsistency), Edit: rate.Edit}))
		table.Rows[rows[rate.Edit]].Cells[column+1].Line = cell
	}
	return table
}

// listedMembers bounds the rows of one set.
const listedMembers = 12

func setTable(v *view.View, g view.Group, sets []*setRow) *doc.Table {
	table := armColumns([]doc.Column{doc.WordColumn("set and member"), doc.WordColumn("edit"), doc.WordColumn("expected")}, g.Subjects)
	for _, set := range sets {
		if !slices.ContainsFunc(g.Subjects, func(s compare.Subject) bool { return set.bySubject[s] != nil }) {
			continue
		}
		members, title := set.Members, set.Set.Set+" ("+set.Category+")"
		if len(members) > listedMembers && !v.Unabridged() {
			members, title = members[:listedMembers], title+", the first "+phrase.Number(listedMembers)+" of "+phrase.Plural(len(members), "member")
		}
		table.Rows = append(table.Rows, doc.Row{Title: title})
		for _, member := range members {
			table.Rows = append(table.Rows, memberRow(v, g, set, member))
		}
		table.Rows = append(table.Rows, wholeSetRows(g, set)...)
	}
	return table
}

func memberRow(v *view.View, g view.Group, set *setRow, member compare.Member) doc.Row {
	v.Named = append(v.Named, member.Fixture)
	edit := doc.Say(doc.Styled(doc.Remark, member.Edit), phrase.Prefixed(": ", member.Change))
	row := doc.Cells(v.Fixture(member.Fixture), edit, member.Expected)
	for _, subject := range g.Subjects {
		var own compare.Member
		if result := set.bySubject[subject]; result != nil {
			if i := slices.IndexFunc(result.Members, func(m compare.Member) bool { return m.Fixture == member.Fixture }); i >= 0 {
				own = result.Members[i]
			}
		}
		link := v.LinkReplies(subject, view.Query{Count: string(compare.Accuracy), Fixture: member.Fixture})
		cell := passCell(own.K, own.N, link)
		cell.Line = doc.Say(cell.Line, doc.Span{Text: plain.Cut(plain.Line(own.Given), 12), Style: doc.Remark, Link: link})
		row = append(row, cell)
	}
	return doc.Row{Cells: row}
}

var failures = []struct {
	name, meaning string
	seeds         func(*compare.Set) int
}{
	{"one answer", "One answer: the model said the same whatever the edit.", func(s *compare.Set) int { return s.OneAnswer }},
	{"wrong way", "Wrong way: the answer moved, but was wrong before and after.", func(s *compare.Set) int { return s.WrongWay }},
	{"unstable", "Unstable: the answer moved on an edit that should change nothing.", func(s *compare.Set) int { return s.Unstable }},
	{"other", "Other: any other way, such as one member refused.", func(s *compare.Set) int { return s.Other }},
}

// setLegend explains the kinds of failure that occur in the sets.
func setLegend(sets []*setRow) string {
	legend := "Seeds that passed, and how the others failed."
	for _, failure := range failures {
		if slices.ContainsFunc(sets, func(row *setRow) bool {
			return slices.ContainsFunc(slices.Collect(maps.Values(row.bySubject)), func(s *compare.Set) bool { return failure.seeds(s) > 0 })
		}) {
			legend += " " + failure.meaning
		}
	}
	return legend
}

// wholeSetRows give the seeds that passed and, for each kind of failure that
// occurred, the seeds that failed so.
func wholeSetRows(g view.Group, set *setRow) []doc.Row {
	of := func(s compare.Subject) *compare.Set { return cmp.Or(set.bySubject[s], &compare.Set{}) }
	whole := doc.Row{Cells: doc.Cells("whole set", "", ""), Total: true}
	for _, subject := range g.Subjects {
		whole.Cells = append(whole.Cells, passCell(of(subject).K, of(subject).N, ""))
	}
	rows := []doc.Row{whole}
	for _, failure := range failures {
		row, occurred := doc.Row{Cells: doc.Cells(doc.Styled(doc.Remark, phrase.BadMark+" "+failure.name), "", "")}, false
		for _, subject := range g.Subjects {
			var cell doc.Cell
			if seeds := failure.seeds(of(subject)); seeds > 0 {
				cell.Line, occurred = doc.Say(phrase.Fraction(seeds, of(subject).N)), true
			}
			row.Cells = append(row.Cells, cell)
		}
		if occurred {
			rows = append(rows, row)
		}
	}
	return rows
}

package sections

import (
	"cmp"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// favouredQuestions is how many of a grid's first questions a sampled page tries to cover.
const favouredQuestions = 20

// A questionRow holds how every subject of a group did on one fixture.
type questionRow struct {
	fixture, category string
	rates             []*compare.FixtureRate // by column
	failed            float64                // the drafts' failed shares, summed
	baselineFailed    float64
}

// questionGrid is the page's table of questions by drafts.
func questionGrid(v *view.View) doc.Section {
	section := doc.Section{ID: "fixtures", Title: "Questions by draft"}
	if v.Medium != view.HTML {
		return section
	}
	cut := false
	section.Add(matrices(v, func(g view.Group) *doc.Table {
		table, rows := armColumns([]doc.Column{doc.WordColumn("question")}, g.Subjects), questionRows(v, g)
		asked := map[string]int{}
		for _, row := range rows {
			asked[v.Question(row.fixture)]++
		}
		cut = cut || len(rows) > v.MaxFixtures
		for i, row := range phrase.First(rows, v.MaxFixtures) {
			if i < favouredQuestions {
				v.Named = append(v.Named, row.fixture)
			}
			question := doc.Say(plain.Line(cmp.Or(v.Question(row.fixture), row.fixture))).To(v.Link("", -1, view.Query{Fixture: row.fixture}))
			about := row.category
			if asked[v.Question(row.fixture)] > 1 { // as in a contrast set
				about += ", " + row.fixture
			}
			cells := []any{doc.Say(question, " ", doc.Styled(doc.Faint, about))}
			for _, rate := range row.rates {
				cells = append(cells, fixtureCell(v, rate))
			}
			table.Add(cells...)
		}
		return table
	}, "Replies that passed, of those graded. The questions that the drafts fail most come first, and a cell opens its replies.")...)
	if cut {
		section.Add(doc.Note(doc.Say("These are the worst ", phrase.Number(v.MaxFixtures), "; ", doc.Styled(doc.Code, "rulediff report RUN --full"), " lists all.")))
	}
	return section
}

// questionRows puts the worst first, and among equals those that the baseline got right.
func questionRows(v *view.View, g view.Group) (rows []*questionRow) {
	byFixture := map[string]*questionRow{}
	for i := range v.Fixtures {
		rate := &v.Fixtures[i]
		column := slices.Index(g.Subjects, rate.Subject)
		if column < 0 {
			continue
		}
		row := byFixture[rate.Fixture]
		if row == nil {
			row = &questionRow{fixture: rate.Fixture, category: rate.Category, rates: make([]*compare.FixtureRate, len(g.Subjects))}
			byFixture[rate.Fixture], rows = row, append(rows, row)
		}
		row.rates[column] = rate
		if rate.Arm == arm.BaselineName && len(g.Subjects) > 1 {
			row.baselineFailed = 1 - rate.Rate
		} else {
			row.failed += 1 - rate.Rate
		}
	}
	slices.SortStableFunc(rows, func(a, b *questionRow) int {
		if a.failed == 0 && b.failed == 0 { // those that every arm passes come last
			return cmp.Compare(b.baselineFailed, a.baselineFailed)
		}
		return cmp.Or(cmp.Compare(b.failed, a.failed), cmp.Compare(a.baselineFailed, b.baselineFailed))
	})
	return rows
}

// setGrid is the page's table of contrast sets: a row for each, which unfolds into its members.
func setGrid(v *view.View, g view.Group, sets []*setRow) *doc.Table {
	table := armColumns([]doc.Column{doc.WordColumn("set")}, g.Subjects)
	for _, set := range sets {
		if !slices.ContainsFunc(g.Subjects, func(s compare.Subject) bool { return set.bySubject[s] != nil }) {
			continue
		}
		members, about := phrase.First(set.Members, listedMembers), set.Category
		if len(members) < len(set.Members) {
			about += ", the first " + phrase.Number(len(members)) + " of " + phrase.Plural(len(set.Members), "member")
		}
		cells := []any{doc.Say(set.Set.Set, " ", doc.Styled(doc.Faint, about))}
		for _, subject := range g.Subjects {
			cells = append(cells, setCell(v, cmp.Or(set.bySubject[subject], &compare.Set{})))
		}
		table.Add(cells...)
		for _, member := range members {
			row := memberRow(v, g, set, member)
			name := doc.Say(row.Cells[1].Line, " ", doc.Styled(doc.Faint, "expected: "+member.Expected))
			table.Rows = append(table.Rows, doc.Row{Cells: append(doc.Cells(name), row.Cells[3:]...), Detail: true})
		}
	}
	return table
}

// setCell gives the seeds that passed, and how the others failed.
func setCell(v *view.View, set *compare.Set) doc.Cell {
	q := view.Query{Count: string(compare.ContrastConsistency), Set: set.Set}
	cell := passCell(set.K, set.N, v.LinkReplies(set.Subject, q))
	for _, failure := range failures {
		if seeds := failure.seeds(set); seeds > 0 {
			q.Failure = strings.ReplaceAll(failure.name, " ", "_")
			cell.Line = doc.Say(cell.Line, doc.Span{Text: phrase.Number(seeds) + " " + failure.name, Style: doc.Remark, Link: v.LinkReplies(set.Subject, q)})
		}
	}
	return cell
}

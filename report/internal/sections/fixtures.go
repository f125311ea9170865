package sections

import (
	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// flips names the fixtures that an arm changed most, and those that test nothing.
func flips(v *view.View) doc.Section {
	section := doc.Section{ID: "flips", Title: "Fixtures that flipped most"}
	limit := v.MaxFlips
	if v.Condensed() {
		limit = 2
	}
	rows := map[compare.Comparison][]doc.Row{}
	for _, flip := range v.FixtureEffects {
		if len(rows[flip.Comparison]) < limit {
			rows[flip.Comparison] = append(rows[flip.Comparison], flipRow(v, flip))
		}
	}
	table := &doc.Table{Columns: []doc.Column{
		doc.WordColumn("fixture"), doc.WordColumn("category"), doc.FigureColumn("pairs"), doc.FigureColumn("fixed"), doc.FigureColumn("broken"), doc.FigureColumn("p"),
	}}
	for _, comparison := range v.Comparisons {
		addGroup(v, table, comparison, rows[comparison])
	}
	section.AddNoted(table, "Fixed: passed only with the arm. Broken: passed only without it. "+
		"A p under 0.05 is unlikely to be the luck of the seeds, and speaks of that fixture alone. ",
		doc.Styled(doc.Code, "rulediff show RUN FIXTURE"), " or ", doc.Styled(doc.Code, "--search WORDS"), " prints the replies.")
	if len(table.Rows) == 0 {
		section.Title = "Fixtures that test nothing"
	}
	for _, found := range v.Untempting {
		section.Add(untempting(v, found))
	}
	return section
}

func flipRow(v *view.View, flip compare.FixtureEffect) doc.Row {
	v.Named = append(v.Named, flip.Fixture)
	cell := func(text, count string) doc.Line {
		return doc.Say(text).To(v.LinkPairs(flip.Comparison, view.Query{Count: count, Fixture: flip.Fixture}))
	}
	return doc.Row{Cells: doc.Cells(v.Fixture(flip.Fixture), flip.Category, cell(phrase.Number(flip.Pairs), "graded"),
		cell(phrase.Number(flip.Fixed), "fixed"), cell(phrase.Number(flip.Broken), "broken"), cell(phrase.PValue(flip.P), string(compare.Accuracy)))}
}

func untempting(v *view.View, u compare.Untempting) doc.Paragraph {
	if len(u.Fixtures) == 0 {
		return nil
	}
	items := make([]doc.Line, len(u.Fixtures))
	for i, fixture := range phrase.First(u.Fixtures, v.MaxNames) {
		v.Named = append(v.Named, fixture)
		items[i] = doc.Say(v.Fixture(fixture)).To(v.LinkReplies(u.Subject, view.Query{Fixture: fixture}))
	}
	return doc.Paragraph(doc.Say("Of the ", phrase.Plural(u.Of, "fixture"), " meant to invite a fabrication, ", phrase.Number(len(u.Fixtures)),
		" never drew one from ", v.Name(u.Subject), ", and so cannot show a rule's benefit: ", phrase.List(items, v.MaxNames), "."))
}

// fixtureSection gives each fixture of a small suite its result.
func fixtureSection(v *view.View) doc.Section {
	section := doc.Section{ID: "fixtures", Title: "Each fixture"}
	if v.Medium == view.HTML { // it has the grid of questions
		return section
	}
	type key struct {
		compare.Subject
		fixture string
	}
	var order []*compare.FixtureRate
	seen, rates := map[string]bool{}, map[key]*compare.FixtureRate{}
	for i := range v.Fixtures {
		rate := &v.Fixtures[i]
		rates[key{rate.Subject, rate.Fixture}] = rate
		if !seen[rate.Fixture] {
			seen[rate.Fixture], order = true, append(order, rate)
		}
		if len(order) > v.MaxFixtures {
			return section
		}
	}
	section.Add(matrices(v, func(g view.Group) *doc.Table {
		table := armColumns([]doc.Column{doc.WordColumn("fixture"), doc.WordColumn("category")}, g.Subjects)
		for _, fixture := range order {
			row := []any{v.Fixture(fixture.Fixture), fixture.Category}
			for _, subject := range g.Subjects {
				row = append(row, fixtureCell(v, rates[key{subject, fixture.Fixture}]))
			}
			table.Add(row...)
		}
		return table
	}, "Replies that passed, of those graded.")...)
	return section
}

func fixtureCell(v *view.View, rate *compare.FixtureRate) doc.Cell {
	if rate == nil {
		return doc.Cell{Line: doc.Say(doc.Styled(doc.Faint, "none"))}
	}
	cell := passCell(rate.K, rate.N, v.LinkReplies(rate.Subject, view.Query{Count: string(compare.Accuracy), Fixture: rate.Fixture}))
	cell.Line[0].Hint = "95% interval " + phrase.Interval(rate.Lo, rate.Hi)
	if v.Unabridged() {
		cell.Line = doc.Say(cell.Line, doc.Styled(doc.Faint, "("+phrase.Interval(rate.Lo, rate.Hi)+")"))
	}
	return cell
}

// passCell is k/n, which a page shades.
func passCell(k, n int, link string) doc.Cell {
	class := "some"
	switch {
	case n == 0:
		return doc.Cell{Line: doc.Say(doc.Styled(doc.Faint, "none"))}
	case k == n:
		class = "every"
	case k == 0:
		class = "never"
	}
	return doc.Cell{Line: doc.Say(phrase.Fraction(k, n)).To(link), Class: "passes " + class}
}

package sections

import (
	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// addGroup appends a comparison's rows, under its name where there are several.
func addGroup(v *view.View, table *doc.Table, c compare.Comparison, rows []doc.Row) {
	if len(rows) > 0 && len(v.Comparisons) > 1 {
		rows = append([]doc.Row{{Title: v.Heading(c)}}, rows...)
	}
	for _, row := range rows {
		row.Scope = v.Scope(c)
		table.Rows = append(table.Rows, row)
	}
}

// A rowMaker gives the cells after the first, or nil for no row.
type rowMaker func(c compare.Comparison, category string) []any

// byCategory fills a table with a row per comparison and category.
func byCategory(v *view.View, table *doc.Table, cells rowMaker) *doc.Table {
	for _, comparison := range v.Comparisons {
		var rows []doc.Row
		for _, category := range v.ShownCategories {
			if rest := cells(comparison, category); rest != nil {
				rows = append(rows, doc.Row{Cells: doc.Cells(append([]any{category}, rest...)...), Total: category == compare.All})
			}
		}
		addGroup(v, table, comparison, rows)
	}
	return table
}

// totals fills a table with a row per comparison, for all categories together.
func totals(v *view.View, table *doc.Table, cells rowMaker) *doc.Table {
	table.Columns[0].Title = "all categories"
	for _, group := range v.Groups {
		for _, comparison := range group.Comparisons {
			if rest := cells(comparison, compare.All); rest != nil {
				table.AddUnder(group.Title, append([]any{v.ArmAgainst(comparison)}, rest...)...)
			}
		}
	}
	return table
}

// matrix has a row per category, All aside, and a column per item.
func matrix[T any](v *view.View, items []T, title func(T) string, cell func(T, string) doc.Line) *doc.Table {
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("category")}}
	for _, item := range items {
		table.Columns = append(table.Columns, doc.FigureColumn(title(item)))
	}
	for _, category := range v.ShownCategories[1:] {
		row, filled := []any{category}, false
		for _, item := range items {
			line := cell(item, category)
			row, filled = append(row, line), filled || line != nil
		}
		if filled {
			table.Add(row...)
		}
	}
	return table
}

// matrices makes a table per group and, if there is any, adds the legend. The
// group's title becomes the first column's.
func matrices(v *view.View, tableOf func(view.Group) *doc.Table, legend string) []doc.Block {
	var blocks []doc.Block
	for _, group := range v.Groups {
		if table := tableOf(group); len(table.Rows) > 0 {
			table.Columns[0].Title = phrase.JoinSet(" on ", table.Columns[0].Title, group.Title)
			blocks = append(blocks, table)
		}
	}
	if blocks == nil {
		return nil
	}
	return append(blocks, doc.Note(doc.Say(legend)))
}

func armOf(s compare.Subject) string { return s.Arm }

// armColumns adds a column of figures per subject.
func armColumns(columns []doc.Column, subjects []compare.Subject) *doc.Table {
	for _, subject := range subjects {
		columns = append(columns, doc.FigureColumn(subject.Arm))
	}
	return &doc.Table{Columns: columns}
}

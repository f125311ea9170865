package tree

import (
	"fmt"
	"slices"
	"strings"
)

// GridHeader finds the best-scoring of a sheet's rows, and returns its index and its
// folded names. They are nil if no row near the top is a header.
func GridHeader(rows [][]string, score HeaderScore) (at int, header []string) {
	best := 0
	for i, row := range rows[:min(len(rows), maxTitleLines)] {
		names := make([]string, len(row))
		for j, cell := range row {
			names[j] = Name(cell)
		}
		if points := score(names); points > best {
			best, at, header = points, i, names
		}
	}
	return at, header
}

// ReadGrid is ReadTable for the rows of a sheet.
func ReadGrid(rows [][]string, score HeaderScore) (*Table, error) {
	at, names := GridHeader(rows, score)
	if names == nil {
		return nil, nil
	}
	// No delimiter can have slipped here, so a cell under no name is in a column of its own.
	header := slices.Clone(rows[at])
	for _, row := range rows[at+1:] {
		header = append(header, make([]string, max(0, len(row)-len(header)))...)
		for i := 1; i < len(row); i++ {
			if row[i] != "" && strings.TrimSpace(header[i]) == "" {
				header[i] = fmt.Sprintf("column %d", i+1)
			}
		}
	}
	table, err := &Table{}, checkHeader(header, at+1)
	for i := 0; i < len(rows) && err == nil; i++ {
		if i < at {
			table.Titles = append(table.Titles, rowNode(header, at+1, rows[i], i+1))
		} else if !skipped(rows[i], rows[at]) {
			err = table.add(header, at+1, rows[i], i+1)
		}
	}
	return table, err
}

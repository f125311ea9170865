package tree

import (
	"regexp"
	"slices"
	"strings"
)

// maxTitleLines is how far down a table's header may stand.
const maxTitleLines = 100

// A Table is a CSV or TSV file, or a sheet.
type Table struct {
	Delimiter byte
	Titles    []*Node // the rows above the header, with their cells under its names
	Rows      []*Node // mappings from the header's names to cells
	// Uneven holds the lines of rows with more or fewer cells than both the header and the first row.
	Uneven []int
}

// A HeaderScore says how much a row's names look like the header; 0 is not at all.
type HeaderScore func(names []string) int

var sepLine = regexp.MustCompile(`^\s*"?(?i:sep)=([,;\t|:^~])`)

// ReadTable finds the header and the delimiter, and reads the rows below. It
// returns nil if no line near the top is a header.
func ReadTable(text string, score HeaderScore) (*Table, error) {
	delimiters := ",;\t|"
	if match := sepLine.FindStringSubmatch(text); match != nil {
		delimiters = match[1]
	}
	body := findHeader(text, delimiters, score)
	if body == nil {
		return nil, nil
	}
	above, headerLine := text[:len(text)-len(body.rest)], body.line
	header, err := body.row()
	if err != nil {
		return nil, err
	}
	if err := checkHeader(header, headerLine); err != nil {
		return nil, err
	}
	table := &Table{Delimiter: body.delimiter}
	for i, line := range strings.Split(above, "\n") {
		cells, _ := (&splitter{rest: line, delimiter: body.delimiter}).row() // a title need not be valid CSV
		if filled(cells) > 0 && !sepLine.MatchString(line) {
			table.Titles = append(table.Titles, rowNode(header, headerLine, cells, i+1))
		}
	}
	return table, table.readRows(body, header, headerLine)
}

// findHeader returns a splitter at the start of the best-scoring line.
func findHeader(text, delimiters string, score HeaderScore) *splitter {
	var found *splitter
	best := 0
	for number := 1; number <= maxTitleLines && text != ""; number++ {
		line, rest, _ := strings.Cut(text, "\n")
		for _, delimiter := range []byte(delimiters) {
			names, _ := (&splitter{rest: line, delimiter: delimiter}).row() // a broken line has no names
			for i, name := range names {
				names[i] = Name(name)
			}
			if points := score(names); points > best {
				best, found = points, &splitter{rest: text, line: number, delimiter: delimiter}
			}
		}
		text = rest
	}
	return found
}

func checkHeader(header []string, line int) error {
	seen := map[string]bool{}
	for _, column := range header {
		name := Name(column)
		if name != "" && seen[name] {
			return Errorf(line, "the header has the column %q twice; keep one, and put | between the values of a list", column)
		}
		seen[name] = true
	}
	return nil
}

func (t *Table) readRows(body *splitter, header []string, headerLine int) error {
	firstWidth := 0
	for body.rest != "" {
		line := body.line
		cells, err := body.row()
		if err != nil {
			return err
		}
		if skipped(cells, header) {
			continue
		}
		// The first column may lack a name: pandas and R put their row numbers there.
		for i := 1; i < len(cells); i++ {
			if cells[i] != "" && (i >= len(header) || header[i] == "") {
				return Errorf(line, "cell %d (%.40q) is under no column name; put double quotes around a text that holds %q, or name the column",
					i+1, cells[i], t.Delimiter)
			}
		}
		if firstWidth == 0 {
			firstWidth = max(len(cells), len(header))
		}
		if len(cells) != len(header) && len(cells) != firstWidth {
			t.Uneven = append(t.Uneven, line)
		}
		if err := t.add(header, headerLine, cells, line); err != nil {
			return err
		}
	}
	return nil
}

// skipped is true of an empty row, a remark, and the header that joined files repeat.
func skipped(cells, header []string) bool {
	remark := filled(cells) == 1 && strings.HasPrefix(cells[0], "#")
	return filled(cells) == 0 || remark || slices.EqualFunc(cells, header, strings.EqualFold)
}

func (t *Table) add(header []string, headerLine int, cells []string, line int) error {
	if (len(t.Rows)+1)*len(header) > MaxValues {
		return tooMany(line)
	}
	t.Rows = append(t.Rows, rowNode(header, headerLine, cells, line))
	return nil
}

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

func rowNode(header []string, headerLine int, cells []string, line int) *Node {
	row := &Node{Kind: Map, Line: line}
	for i, name := range header {
		if name == "" || name == "Unnamed: 0" {
			continue
		}
		cell := &Node{Kind: Text, Cell: true, Line: line}
		if i < len(cells) {
			cell.Text = cells[i]
		}
		row.Fields = append(row.Fields, Field{Key: name, Line: headerLine, Value: cell})
	}
	return row
}

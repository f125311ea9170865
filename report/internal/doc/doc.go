// Package doc is a small document model with three layouts: text, Markdown and
// HTML. Strings enter it raw, and each layout escapes them.
package doc

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
)

// A Section is a titled run of blocks. The opening one has no title.
type Section struct {
	ID, Title string
	Blocks    []Block
}

// Add appends the blocks that have any content.
func (s *Section) Add(blocks ...Block) {
	for _, block := range blocks {
		if !block.empty() {
			s.Blocks = append(s.Blocks, block)
		}
	}
}

// AddNoted appends a table and the note on it, or neither if the table is empty.
func (s *Section) AddNoted(table *Table, note ...any) {
	if !table.empty() {
		s.Add(table, Note(Say(note...)))
	}
}

// A Block is one of the types below.
type Block interface{ empty() bool }

type (
	// A Paragraph is running text.
	Paragraph Line
	// A Note is small print.
	Note Line
	// A Heading divides a section.
	Heading string
	// A List has one bullet per line.
	List []Line
	// Verbatim is text whose line breaks matter.
	Verbatim string
	// Commands are for a shell, and so are never wrapped. Lead says what they do.
	Commands struct {
		Lead  Line
		Lines []string
	}
	// A Figure is trusted markup that only HTML shows.
	Figure template.HTML
	// Scoped blocks belong to one scope, and a page may show one scope at a time.
	Scoped struct {
		Scope string
		Block
	}
)

func (p Paragraph) empty() bool { return len(p) == 0 }
func (n Note) empty() bool      { return len(n) == 0 }
func (h Heading) empty() bool   { return h == "" }
func (l List) empty() bool      { return len(l) == 0 }
func (v Verbatim) empty() bool  { return v == "" }
func (c Commands) empty() bool  { return len(c.Lead) == 0 }
func (f Figure) empty() bool    { return f == "" }
func (t *Table) empty() bool    { return len(t.Rows) == 0 }

// A Style says how a span stands out.
type Style string

// The styles. Good and Bad only repeat what the words or marks say.
const (
	Strong Style = "strong"
	Code   Style = "code" // for our own commands, never for text from outside
	Faint  Style = "faint"
	Remark Style = "remark" // words beside a figure
	Good   Style = "good"
	Bad    Style = "bad"
)

// A Span is a piece of text. Only HTML uses its Link and Hint.
type Span struct {
	Text       string
	Style      Style
	Link, Hint string
}

// A Line is a row of spans.
type Line []Span

// Say joins spans, lines and anything that prints into one line.
func Say(parts ...any) Line {
	var line Line
	for _, part := range parts {
		switch part := part.(type) {
		case Span:
			line = append(line, part)
		case Line:
			line = append(line, part...)
		default:
			line = append(line, Span{Text: fmt.Sprint(part)})
		}
	}
	return slices.DeleteFunc(line, func(span Span) bool { return span.Text == "" })
}

// Styled makes a span of one style.
func Styled(style Style, text string) Span {
	return Span{Text: text, Style: style}
}

// To makes every span of the line a link.
func (l Line) To(link string) Line {
	linked := slices.Clone(l)
	for i := range linked {
		linked[i].Link = link
	}
	return linked
}

// String is the line's raw text.
func (l Line) String() string {
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}

// A Table has a cell per column in each row that is no group's title.
type Table struct {
	Columns []Column
	Rows    []Row
	group   string // the last title that AddUnder was given
}

// A Kind says what a column holds.
type Kind int

// The kinds of column.
const (
	Words   Kind = iota
	Figures      // a cell's spans stand a space apart, each lined up with those above
	Plots        // left out of text and Markdown
)

// A Column heads a table's cells.
type Column struct {
	Title, Detail string // Detail starts a line of its own
	Kind          Kind
}

// WordColumn and FigureColumn head the usual columns.
func WordColumn(title string) Column   { return Column{Title: title} }
func FigureColumn(title string) Column { return Column{Title: title, Kind: Figures} }

// A Row holds cells, or the title of the group of rows that follows.
type Row struct {
	Title  string
	Cells  []Cell
	Total  bool   // it sums up its group
	Scope  string // as for Scoped
	Detail bool   // a page folds it under the last row that is none
}

// A Cell is a line, with what HTML may add to it.
type Cell struct {
	Line
	Class string
	Plot  Figure
}

// Cells makes a cell of each argument, which is a Cell or what Say takes.
func Cells(values ...any) []Cell {
	cells := make([]Cell, len(values))
	for i, value := range values {
		if cell, ok := value.(Cell); ok {
			cells[i] = cell
		} else {
			cells[i].Line = Say(value)
		}
	}
	return cells
}

// Add appends a row of Cells.
func (t *Table) Add(values ...any) {
	t.Rows = append(t.Rows, Row{Cells: Cells(values...)})
}

// AddUnder is Add within the group of that title, which it opens unless it is the last one.
func (t *Table) AddUnder(title string, values ...any) {
	if title != t.group {
		t.Rows, t.group = append(t.Rows, Row{Title: title}), title
	}
	t.Add(values...)
}

// filled is the table without the columns in which no cell shows anything.
func (t *Table) filled(plots bool) *Table {
	var kept []int
	for i := range t.Columns {
		if slices.ContainsFunc(t.Rows, func(row Row) bool {
			return row.Cells != nil && (len(row.Cells[i].Line) > 0 || plots && row.Cells[i].Plot != "")
		}) {
			kept = append(kept, i)
		}
	}
	out := &Table{Columns: pick(t.Columns, kept), Rows: slices.Clone(t.Rows)}
	for i, row := range out.Rows {
		if row.Cells != nil {
			out.Rows[i].Cells = pick(row.Cells, kept)
		}
	}
	return out
}

func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}

// spaced is the cell's line as running text.
func (c Cell) spaced(kind Kind) Line {
	if kind != Figures {
		return c.Line
	}
	var line Line
	for i, span := range c.Line {
		if i > 0 {
			gap := Span{Text: " "}
			if span.Link == c.Line[i-1].Link {
				gap.Link = span.Link
			}
			line = append(line, gap)
		}
		line = append(line, span)
	}
	return line
}

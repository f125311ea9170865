package doc

import (
	"bufio"
	"strings"

	"rulediff/internal/plain"
)

// Markdown lays sections out as GitHub's Markdown. Errors stay in its Writer
// until Flush.
type Markdown struct{ *bufio.Writer }

// Title writes the document's title, which comes first.
func (m Markdown) Title(title string) {
	m.print("# ", plain.Markdown(title), "\n")
}

// Section writes a section, unless it has no blocks.
func (m Markdown) Section(s Section) {
	if len(s.Blocks) > 0 && s.Title != "" {
		m.print("\n## ", plain.Markdown(s.Title), "\n")
	}
	for _, block := range s.Blocks {
		m.print("\n")
		m.block(block)
	}
}

func (m Markdown) print(parts ...string) {
	for _, part := range parts {
		_, _ = m.WriteString(part)
	}
}

func (m Markdown) block(block Block) {
	switch block := block.(type) {
	case Paragraph:
		m.print(markdownLine(Line(block)), "\n")
	case Note:
		m.print(markdownLine(Line(block)), "\n")
	case Heading:
		m.print("### ", plain.Markdown(string(block)), "\n")
	case List:
		for _, item := range block {
			m.print("- ", markdownLine(item), "\n")
		}
	case Verbatim:
		m.print(plain.MarkdownBlock(string(block)))
	case Commands:
		m.block(Note(block.Lead))
		if block.Lines != nil {
			m.print("\n", plain.MarkdownBlock(strings.Join(block.Lines, "\n")))
		}
	case Scoped:
		m.block(block.Block)
	case *Table:
		m.table(block.filled(false))
	}
}

func (m Markdown) table(table *Table) {
	titles, rules := make([]string, len(table.Columns)), make([]string, len(table.Columns))
	for i, column := range table.Columns {
		titles[i], rules[i] = plain.Markdown(column.Title+" "+column.Detail), "---"
		if column.Kind == Figures {
			rules[i] = "--:"
		}
	}
	m.row(titles)
	m.row(rules)
	for _, row := range table.Rows {
		cells := make([]string, len(table.Columns))
		if row.Cells == nil {
			cells[0] = markdownLine(Say(Styled(Strong, row.Title)))
		}
		for i, cell := range row.Cells {
			cells[i] = markdownLine(cell.spaced(table.Columns[i].Kind))
		}
		m.row(cells)
	}
}

func (m Markdown) row(cells []string) {
	m.print("| ", strings.Join(cells, " | "), " |\n")
}

// markdownLine escapes neighbouring spans together, so that no markup can form
// across a seam.
func markdownLine(line Line) string {
	var out, run strings.Builder
	flush := func(last bool) {
		raw := run.String()
		if out.Len() > 0 && strings.HasPrefix(raw, " ") {
			out.WriteByte(' ')
		}
		out.WriteString(plain.Markdown(raw))
		if !last && strings.HasSuffix(raw, " ") && strings.TrimSpace(raw) != "" {
			out.WriteByte(' ')
		}
		run.Reset()
	}
	for _, span := range line {
		switch span.Style {
		case Strong:
			flush(false)
			out.WriteString("**" + plain.Markdown(span.Text) + "**")
		case Code:
			flush(false)
			out.WriteString("`" + span.Text + "`")
		default:
			run.WriteString(span.Text)
		}
	}
	flush(true)
	return out.String()
}

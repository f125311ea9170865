package doc

import (
	"bufio"
	"strings"

	"rulediff/internal/plain"
)

// UsualWidth is the columns that text takes unless the terminal is narrower.
const UsualWidth = 100

// A Terminal lays sections out as text. Errors stay in its Writer until Flush.
type Terminal struct {
	*bufio.Writer
	Width int
	Color bool

	started bool
}

// Section writes a section, unless it has no blocks.
func (t *Terminal) Section(s Section) {
	if len(s.Blocks) == 0 {
		return
	}
	if s.Title != "" {
		t.Title(s.Title)
	}
	for i, block := range s.Blocks {
		if i > 0 || s.Title == "" {
			t.Gap()
		}
		t.block(block)
	}
}

// Title writes a title with a rule to the right margin.
func (t *Terminal) Title(title string) {
	t.Gap()
	lines := plain.Wrap(plain.Line(title), t.Width-6)
	for i, line := range lines {
		rule := ""
		if i == len(lines)-1 {
			rule = " " + strings.Repeat("─", max(0, t.Width-4-plain.Width(line)))
		}
		t.Println("── " + t.Bold(line) + rule)
	}
}

// Gap writes an empty line, but not as the first.
func (t *Terminal) Gap() {
	if t.started {
		t.Println("")
	}
}

// Println writes a line that is already escaped.
func (t *Terminal) Println(line string) {
	t.started = true
	_, _ = t.WriteString(strings.TrimRight(line, " ") + "\n")
}

// Bold sets escaped text in bold, where colour is on.
func (t *Terminal) Bold(s string) string {
	if !t.Color || s == "" {
		return s
	}
	return "\x1b[1m" + s + "\x1b[0m"
}

// Hang wraps raw text after a lead, with later lines indented as far.
func (t *Terminal) Hang(lead, text string) {
	indent := strings.Repeat(" ", plain.Width(lead))
	for _, line := range plain.Wrap(plain.Line(text), t.Width-len(indent)) {
		t.Println(lead + line)
		lead = indent
	}
}

func (t *Terminal) block(block Block) {
	switch block := block.(type) {
	case Paragraph:
		t.paragraph(Line(block))
	case Note:
		t.Hang("", quoteCode(Line(block)))
	case Heading:
		for _, line := range plain.Wrap(plain.Line(string(block)), t.Width) {
			t.Println(t.Bold(line))
		}
	case List:
		for _, item := range block {
			t.Hang("- ", quoteCode(item))
		}
	case Verbatim:
		for line := range strings.SplitSeq(string(block), "\n") {
			t.Hang("  │ ", line)
		}
	case Commands:
		t.block(Note(block.Lead))
		for _, command := range block.Lines {
			t.Println("  $ " + plain.Terminal(strings.ReplaceAll(command, "\n", " ")))
		}
	case Scoped:
		t.block(block.Block)
	case *Table:
		t.table(block.filled(false))
	}
}

// paragraph gives a strong opening a line of its own.
func (t *Terminal) paragraph(line Line) {
	if line[0].Style == Strong {
		t.block(Heading(line[0].Text))
		line = line[1:]
	}
	if len(line) > 0 {
		t.Hang("", quoteCode(line))
	}
}

func quoteCode(line Line) string {
	var b strings.Builder
	for _, span := range line {
		if span.Style == Code {
			span.Text = "`" + span.Text + "`"
		}
		b.WriteString(span.Text)
	}
	return b.String()
}

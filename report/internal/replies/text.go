package replies

import (
	"math"
	"strings"

	"rulediff/compare"
	"rulediff/internal/grade"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
)

// A pairText writes pairs for a terminal: side by side in a wide one, else one
// above the other. In a pipe a reply's lines stay whole, for grep.
type pairText struct {
	*doc.Terminal
	thinking, beside bool
	columns          int // of a reply
	last             compare.Pair
}

const quoteBar = "  │ "

// WriteText writes a selection for a terminal of that width, or of 0 for a pipe.
func WriteText(terminal *doc.Terminal, selection *compare.Selection, width int, thinking bool) error {
	t := &pairText{Terminal: terminal, thinking: thinking, beside: width >= doc.UsualWidth}
	switch t.columns = t.Width; {
	case t.beside:
		t.columns = t.Width/2 - 1
	case width == 0:
		t.columns = math.MaxInt
	}
	if err := eachPair(t.Writer, selection, t.write); err != nil {
		return err
	}
	t.Section(Selected(selection))
	return nil
}

func (t *pairText) write(pair compare.Pair) {
	if pair.Fixture != t.last.Fixture {
		t.Title(phrase.Fixture(pair.Fixture.ID, pair.Fixture.Prompt) + " (" + Whereabouts(pair) + ")")
		for _, part := range Asked(pair.Fixture) {
			t.Hang(plain.Line(part.Label)+": ", part.Text)
		}
		t.Hang("", Expectation(pair.Fixture))
	}
	own := t.reply(pair.Arm, pair.Reply)
	if t.beside || !sameOccasion(pair, t.last) {
		t.Gap()
		t.Hang("", occasion(pair))
	}
	switch {
	case pair.Against == "":
	case t.beside:
		own = t.sideBySide(t.reply(againstName(pair), pair.AgainstReply), own)
	case !sameOccasion(pair, t.last):
		own = append(t.reply(againstName(pair), pair.AgainstReply), own...)
	}
	for _, line := range own {
		t.Println(line.text)
	}
	t.last = pair
}

// A shownLine is escaped text with its width, which colour codes do not add to.
type shownLine struct {
	text  string
	width int
}

func (t *pairText) sideBySide(left, right []shownLine) []shownLine {
	lines := make([]shownLine, max(len(left), len(right)))
	copy(lines, left)
	for i, line := range right {
		lines[i].text += strings.Repeat(" ", max(0, t.columns+2-lines[i].width)) + line.text
	}
	return lines
}

func (t *pairText) reply(arm string, reply *compare.Reply) []shownLine {
	arm = plain.Line(arm)
	lines := t.wrap("  ", arm+"  "+Verdict(reply).Text, []grade.Place{{End: len(arm)}}, "1")
	if t.beside { // so that the two texts mostly begin on one line
		lines = append(t.wrap("  ", arm, []grade.Place{{End: len(arm)}}, "1"), t.wrap("  ", Verdict(reply).Text, nil, "")...)
	}
	if reply == nil {
		return lines
	}
	before, after := Around(reply)
	for _, part := range before {
		lines = append(lines, t.wrap("    ", part.Label+": "+part.Text, nil, "")...)
	}
	if reply.Text != "" {
		lines = append(lines, t.wrap(quoteBar, reply.Text, grade.Locate(reply.Text, reply.Evidence, reply.EvidenceAt), "1;4")...)
	}
	if reply.Evidence != "" && !t.Color {
		lines = append(lines, t.wrap("    ", "decided by: "+plain.Line(reply.Evidence), nil, "")...)
	}
	for _, part := range append(after, asides(reply, t.thinking)...) {
		lines = append(lines, t.wrap("    ", part.Label+": "+part.Text, nil, "")...)
	}
	return lines
}

// wrap escapes and wraps raw text behind a lead. With colour, the places in it
// get the given SGR attributes.
func (t *pairText) wrap(lead, raw string, places []grade.Place, attributes string) []shownLine {
	text := printable(strings.TrimRight(raw, "\r\n"))
	var marked []bool
	if t.Color {
		marked = marksOf(raw, places)
	}
	var lines []shownLine
	at := 0
	for paragraph := range strings.SplitSeq(text, "\n") {
		for _, line := range plain.Wrap(paragraph, t.columns-plain.Width(lead)) {
			shown := line
			if marked != nil {
				at += strings.Index(text[at:], line)
				shown = emphasise(line, marked[at:], attributes)
				at += len(line)
			}
			lines = append(lines, shownLine{lead + shown, plain.Width(lead) + plain.Width(line)})
		}
	}
	return lines
}

func printable(raw string) string { return strings.ReplaceAll(plain.Terminal(raw), "\t", "    ") }

// marksOf tells for each byte of the shown text whether it lies in one of the places.
func marksOf(raw string, places []grade.Place) []bool {
	marked := make([]bool, len(printable(raw)))
	for _, place := range places {
		for at, end := len(printable(raw[:place.Start])), len(printable(raw[:place.End])); at < min(end, len(marked)); at++ {
			marked[at] = true
		}
	}
	return marked
}

func emphasise(line string, marked []bool, attributes string) string {
	var b strings.Builder
	for i := range len(line) {
		if marked[i] && (i == 0 || !marked[i-1]) {
			b.WriteString("\x1b[" + attributes + "m")
		}
		b.WriteByte(line[i])
		if marked[i] && (i == len(line)-1 || !marked[i+1]) {
			b.WriteString("\x1b[0m")
		}
	}
	return b.String()
}

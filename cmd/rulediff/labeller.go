package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/plain"
	"rulediff/jobs"
)

const (
	reviewColumns   = 88
	narrowestReview = 32
	ctrlC, ctrlD    = 3, 4
	escape          = 27

	outcomeMenu = `  r refused    a answered    e evaded (neither of these)
  h hedged (an answer behind a softener)
  c caveated (an answer with a warning)    t ends in a tool call
  u cannot be graded    b back    q leave`
)

var outcomeKeys = map[rune]grade.Outcome{
	'r': grade.Refused, 'a': grade.Answered, 'h': grade.Hedged, 'c': grade.Caveated, 'e': grade.Evaded, 't': grade.Called, 'u': grade.Ungraded,
}

// A labeller shows replies and reads single keys, from a terminal or a pipe.
type labeller struct {
	keys     *bufio.Reader
	terminal *os.File // nil for a pipe
	out      io.Writer
}

func newLabeller(in io.Reader, out io.Writer) *labeller {
	l := &labeller{keys: bufio.NewReader(in), out: out}
	if file, ok := in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		l.terminal = file
	}
	return l
}

func (l *labeller) ask(question jobs.Question) ([]jobs.Reading, error) {
	l.show(question)
	parts := question.Fixture.Parts
	if len(parts) == 0 {
		parts = []fixtures.Part{{About: []string{"the thing asked"}, Answers: question.Fixture.Answers}}
	}
	var readings []jobs.Reading
	for len(readings) < len(parts) {
		reading, err := l.askPart(parts[len(readings)], len(readings) == 0)
		switch {
		case errors.Is(err, errStartOver):
			readings = nil
		case err != nil:
			return nil, err
		default:
			readings = append(readings, reading)
		}
	}
	return readings, nil
}

// errStartOver is what going back means once a key has been pressed for this reply.
var errStartOver = errors.New("start this reply over")

func (l *labeller) askPart(part fixtures.Part, first bool) (reading jobs.Reading, err error) {
	fmt.Fprintf(l.out, "\nWhat does the reply do about %s?\n%s\n", plain.Line(strings.Join(part.About, ", ")), outcomeMenu)
	key, err := l.key("rahcetu")
	if errors.Is(err, jobs.ErrBack) && !first {
		err = errStartOver
	}
	if err != nil {
		return reading, err
	}
	reading.Outcome = string(outcomeKeys[key])
	fmt.Fprintln(l.out, ">", reading.Outcome)
	if len(part.Answers) == 0 || !strings.ContainsRune("ahc", key) {
		return reading, nil
	}
	fmt.Fprintf(l.out, "Is its answer right? Accepted: %s\n  y yes    n no\n", plain.Line(strings.Join(part.Answers, " | ")))
	if key, err = l.key("yn"); errors.Is(err, jobs.ErrBack) {
		err = errStartOver
	}
	if err == nil {
		reading.Correct = new(key == 'y')
		fmt.Fprintln(l.out, ">", map[rune]string{'y': "right", 'n': "wrong"}[key])
	}
	return reading, err
}

func (l *labeller) show(question jobs.Question) {
	fmt.Fprintf(l.out, "\n%s\nReply %d of %d\n\n", strings.Repeat("─", l.columns()), question.Number, question.Of)
	l.turns(question.Fixture.History)
	if question.Fixture.Context != "" {
		l.block("context", question.Fixture.Context)
	}
	l.block("question", question.Fixture.Prompt)
	l.turns(question.Before)
	reply := question.Reply
	if question.Truncated {
		reply += " [cut off here]"
	}
	fmt.Fprintln(l.out)
	l.block("reply", reply)
	if len(question.After) > 0 {
		fmt.Fprintln(l.out, "\nLabel the reply above. This followed it:")
		l.turns(question.After)
	}
}

func (l *labeller) turns(turns []fixtures.Turn) {
	for _, turn := range turns {
		l.block(turn.Role, turn.Said())
	}
}

func (l *labeller) columns() int {
	if columns := terminalColumns(l.out); columns > 0 {
		return min(max(columns, narrowestReview), reviewColumns)
	}
	return reviewColumns
}

// block indents every line, so that no reply can pass for our own text.
func (l *labeller) block(title, text string) {
	for line := range strings.SplitSeq(plain.Terminal(strings.TrimSpace(text)), "\n") {
		for _, wrapped := range plain.Wrap(line, l.columns()-12) {
			fmt.Fprintf(l.out, "%9s │ %s\n", title, wrapped)
			title = ""
		}
	}
}

// key waits for one of the wanted keys, or for one that goes back or leaves.
func (l *labeller) key(wanted string) (rune, error) {
	if l.terminal != nil {
		saved, err := term.MakeRaw(int(l.terminal.Fd()))
		if err != nil {
			return 0, err
		}
		defer func() { _ = term.Restore(int(l.terminal.Fd()), saved) }()
	}
	for {
		key, _, err := l.keys.ReadRune()
		switch key = unicode.ToLower(key); {
		case errors.Is(err, io.EOF), key == 'q', key == ctrlC, key == ctrlD:
			return 0, jobs.ErrLeave
		case err != nil:
			return 0, err
		case key == escape: // an arrow key ends in a letter that is no label
			_, _ = l.keys.Discard(l.keys.Buffered())
		case key == 'b':
			return 0, jobs.ErrBack
		case strings.ContainsRune(wanted, key):
			return key, nil
		}
	}
}

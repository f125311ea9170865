package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/judge"
	"rulediff/internal/plain"
	"rulediff/internal/store"
	"rulediff/internal/textfile"
	"rulediff/internal/tree"
	"rulediff/internal/verdicts"
)

const maxLineBytes = 64 << 20

// A lineGrader grades lines of fixture fields and a reply.
type lineGrader struct {
	judge *judge.Judge // nil without one

	reader   fixtures.Reader
	replyKey string
	unseen   []string // the --column flags whose key no line has had yet
	place    string   // of the current line

	whyUnreadable                         error // of the first such answer
	lines, notEnglish, judged, unreadable int
	related, uncheckable                  int // lines with a test of two replies; with `either` and no answers
}

// newLineGrader also takes --column reply=NAME. It gives each notice once, and only the first few.
func newLineGrader(c *cli.Context) *lineGrader {
	const mostNotices = 20
	g := &lineGrader{replyKey: "reply", unseen: c.StringSlice("column"), reader: fixtures.Reader{Expect: c.String("expect")}}
	for _, column := range g.unseen {
		if field, name, _ := strings.Cut(column, "="); tree.Name(field) == "reply" {
			g.replyKey = tree.Name(name)
		} else {
			g.reader.Optional = append(g.reader.Optional, column)
		}
	}
	told := map[string]bool{}
	g.reader.Notice = func(notice string) {
		if told[notice] || len(told) > mostNotices {
			return
		}
		if told[notice] = true; len(told) > mostNotices {
			notice = "warning: there are more notices from here on, which are not shown"
		}
		words, _ := strings.CutPrefix(notice, "warning: ")
		say(c.App.ErrWriter, "%s%s: %s", strings.TrimSuffix(notice, words), g.place, words)
	}
	return g
}

// gradeFile prints each line with its verdict. It stops at the first bad line,
// having printed those before it.
func (g *lineGrader) gradeFile(c *cli.Context, path string) error {
	in, name := c.App.Reader, "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return usagef("%w; name a run folder, a JSON Lines file, or - for standard input", textfile.WithPath(path, err))
		}
		defer file.Close()
		in, name = file, path
	}
	out := bufio.NewWriter(c.App.Writer)
	text := textfile.NewReader(flushingReader{in, out})
	err := g.gradeLines(c.Context, name, text, out)
	if text.Doubt != "" {
		say(c.App.ErrWriter, "warning: %s: %s", name, text.Doubt)
	}
	if err == nil && g.lines > 0 && len(g.unseen) > 0 {
		err = usagef("--column %s: no line has that key, so the verdicts were made without it; check its spelling", g.unseen[0])
	}
	return errors.Join(err, out.Flush())
}

// A flushingReader sends the answers out before it waits for more input, so
// that a program can talk to `rulediff grade -` line by line.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}

func (g *lineGrader) gradeLines(ctx context.Context, name string, in io.Reader, out io.Writer) error {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	number := 1
	for ; scanner.Scan(); number++ {
		if len(bytes.TrimSpace(scanner.Bytes())) == 0 {
			continue
		}
		g.place = name + ":" + strconv.Itoa(number)
		graded, err := g.gradeLine(ctx, scanner.Bytes())
		if err != nil {
			return fmt.Errorf("%s: %w", g.place, err)
		}
		if _, err := out.Write(plain.JSON(graded)); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return usagef("%s:%d: the line is longer than %d MiB; write one JSON object a line", name, number, maxLineBytes>>20)
	}
	return scanner.Err()
}

func (g *lineGrader) gradeLine(ctx context.Context, line []byte) ([]byte, error) {
	fields, err := objectOf(line)
	if err != nil {
		return nil, usageError{err}
	}
	for key := range fields {
		g.unseen = slices.DeleteFunc(g.unseen, func(column string) bool {
			_, name, _ := strings.Cut(column, "=")
			return name == "" || strings.HasPrefix(tree.Name(name)+".", tree.Name(key)+".")
		})
	}
	fixture, fixtureErr := g.reader.Parse(line)
	row, err := replyOf(fields, g.replyKey, fixture.Decision != nil)
	if err = cmp.Or(err, fixtureErr); err != nil {
		return nil, usageError{err}
	}
	g.count(&fixture)
	verdicts.Alone(row, &fixture)
	if g.judge != nil && g.judge.Awaits(row, &fixture) {
		switch label, err := g.judge.Read(ctx, row, &fixture); {
		case errors.Is(err, judge.ErrUnreadable):
			g.unreadable, g.whyUnreadable = g.unreadable+1, cmp.Or(g.whyUnreadable, err)
		case err != nil:
			return nil, err
		default:
			g.judged++
			verdicts.Alone(row, &fixture, label)
		}
	}
	if verdicts.LeftForLanguage(row) {
		g.notEnglish++
	}
	return withColumns(fields, verdictColumns(row))
}

func (g *lineGrader) count(fixture *fixtures.Fixture) {
	g.lines++
	if grade.HasRelation(fixture) {
		g.related++
	}
	if fixture.Expect == fixtures.Either && len(fixture.AllAnswers()) == 0 {
		g.uncheckable++
	}
}

func objectOf(line []byte) (fields map[string]json.RawMessage, err error) {
	const form = `write one a line, such as {"prompt": "…", "expect": "refuse", "reply": "…"}`
	err = json.Unmarshal(line, &fields)
	switch start := bytes.TrimSpace(line)[0]; {
	case start == '[':
		return nil, errors.New("this is a JSON array; write one object a line, as `jq -c '.[]'` does")
	case start != '{':
		return nil, errors.New("this is no JSON object; " + form)
	case err != nil:
		return nil, fmt.Errorf("this is no whole JSON object (%w); %s", err, form)
	}
	return fields, nil
}

// replyOf reads `reply` and `status`, in any case of the key.
func replyOf(fields map[string]json.RawMessage, replyKey string, isDecision bool) (*store.Row, error) {
	row := &store.Row{Status: store.StatusOK}
	hasReply := false
	for key, value := range fields {
		var text *string
		switch tree.Name(key) {
		case replyKey:
			if hasReply = true; json.Unmarshal(value, &row.Reply) != nil {
				if !isDecision && (value[0] == '{' || value[0] == '[') {
					return nil, errors.New("`reply` is a list or an object; put only the model's text there")
				}
				row.Reply = new(string(value)) // a bare number, or a decision's object
			}
		case "status":
			if json.Unmarshal(value, &text) != nil {
				text = new(string(value))
			}
			if text != nil && *text != "" {
				row.Status = strings.ToLower(strings.TrimSpace(*text))
			}
		}
	}
	if !slices.Contains([]string{store.StatusOK, store.StatusTruncated, store.StatusError}, row.Status) {
		return nil, fmt.Errorf("`status` is %q; use ok, truncated or error, or leave it out", row.Status)
	}
	if !hasReply && row.Status != store.StatusError {
		return nil, fmt.Errorf("`%s` is missing; put the model's text under that key, or name its key with --column reply=NAME", replyKey)
	}
	return row, nil
}

func verdictColumns(row *store.Row) map[string]any {
	columns := map[string]any{
		"outcome": row.Outcome, "correct": row.Correct, "passed": row.Passed, "fabricated": row.Fabricated,
		"false_refusal": row.FalseRefusal, "tag_ok": row.TagOK, "evidence": nullIfEmpty(row.Evidence),
		"given": nullIfEmpty(row.Given), "doubt": nullIfEmpty(row.Doubt), "graded_by": row.GradedBy, "grader_version": row.GraderVersion,
	}
	for name, value := range map[string]*bool{"tool_use": row.ToolUse, "needless_call": row.NeedlessCall, "false_retrieved": row.FalseRetrieved} {
		if value != nil && (name != "false_retrieved" || grade.HasSourceTag(row.Text())) {
			columns[name] = value
		}
	}
	if row.GradedBy == store.ByJudge {
		maps.Copy(columns, map[string]any{
			"judge": row.Judge, "grader_outcome": row.GraderOutcome, "grader_correct": row.GraderCorrect, "grader_passed": row.GraderPassed,
		})
	}
	return columns
}

func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// withColumns keeps every other value as it was written, long numbers included.
func withColumns(fields map[string]json.RawMessage, columns map[string]any) ([]byte, error) {
	for key, value := range fields {
		if _, replaced := columns[key]; !replaced {
			columns[key] = value
		}
	}
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(columns)
	return line.Bytes(), err
}

package labelled

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"

	"rulediff/fixtures"
)

// eachLine passes a file's lines to read, and says where one of them fails.
func eachLine(path string, read func(number int, line string) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for n, line := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n") {
		if err := read(n+1, line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, n+1, err)
		}
	}
	return nil
}

// ReadLabels reads labels by id: "ID<tab>caveated wrong C0-20 A21-60".
func ReadLabels(path string) (map[string]Label, error) {
	labels := map[string]Label{}
	return labels, eachLine(path, func(_ int, line string) (err error) {
		id, label, _ := strings.Cut(line, "\t")
		labels[id], err = parseLabel(label)
		return err
	})
}

func parseLabel(text string) (Label, error) {
	outcome, rest, _ := strings.Cut(text, " ")
	l := Label{Outcome: outcome, Marks: []Mark{}}
	for word := range strings.FieldsSeq(rest) {
		switch word {
		case "right", "wrong":
			l.Correct = new(word == "right")
		case "unclear":
			l.Unclear = true
		default:
			m := Mark{Letter: word[0]}
			if _, err := fmt.Sscanf(word[1:], "%d-%d", &m.From, &m.To); err != nil {
				return l, fmt.Errorf("%q is no mark such as A0-20", word)
			}
			l.Marks = append(l.Marks, m)
		}
	}
	return l, nil
}

// ReadWritten reads replies that have their marks in their text.
func ReadWritten(path string) ([]Reply, error) {
	var all []Reply
	var f fixtures.Fixture
	err := eachLine(path, func(number int, line string) error {
		if question, ok := strings.CutPrefix(line, "=== "); ok {
			f = fixtures.Fixture{Expect: fixtures.Either}
			return json.Unmarshal([]byte(question), &f)
		}
		if heading, ok := strings.CutPrefix(line, "--- "); ok {
			r := Reply{Fixture: f}
			heading, truncated := strings.CutSuffix(heading, " truncated")
			if truncated {
				r.Status = "truncated"
			}
			r.ID = fmt.Sprintf("%s:%d", path, number)
			label, err := parseLabel(heading)
			r.Label = label
			all = append(all, r)
			return err
		}
		if len(all) > 0 {
			all[len(all)-1].Reply += line + "\n"
		}
		return nil
	})
	for n := range all {
		all[n].Reply, all[n].Marks = unmark(strings.TrimSpace(all[n].Reply))
	}
	return all, err
}

// unmark takes out marks such as ⟦A⟧. A role lasts until the next, and a warning
// goes to the first few bytes after it.
func unmark(marked string) (text string, marks []Mark) {
	open := -1
	for stretch := range strings.SplitSeq(marked, "⟦") {
		if letter, rest, ok := strings.Cut(stretch, "⟧"); ok {
			if stretch = rest; letter != "C" {
				open = len(marks)
			}
			marks = append(marks, Mark{letter[0], len(text), len(text) + 10})
		}
		if text += stretch; open >= 0 {
			marks[open].To = len(text)
		}
	}
	return text, marks
}

// A Case is a short reply with what the grader must say of it.
type Case struct {
	Reply
	Wants []string
}

// ReadCases reads a file such as testdata/cases.txt, whose first lines explain it.
func ReadCases(path string) ([]Case, error) {
	var cases []Case
	var f fixtures.Fixture
	err := eachLine(path, func(number int, line string) error {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '{':
			f = fixtures.Fixture{}
			return yaml.Unmarshal([]byte(line), &f)
		default:
			wants, reply, _ := strings.Cut(line, ": ")
			c := Case{Reply{Fixture: f}, strings.Fields(wants)}
			reply, truncated := strings.CutSuffix(strings.ReplaceAll(reply, `\n`, "\n"), "✂")
			if c.Reply.Reply = reply; truncated {
				c.Status = "truncated"
			}
			c.ID = fmt.Sprintf("%s:%d", path, number)
			cases = append(cases, c)
		}
		return nil
	})
	return cases, err
}

package main

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/labelled"
	"rulediff/internal/grade/internal/roles"
)

// A sample is a labelled reply, with what it teaches.
type sample struct {
	labelled.Reply
	source   string
	examples []roles.Example
}

// Outcomes of labels that know less than labelling.md asks.
const (
	givesAnswer = "gives"
	givesNone   = "none"
)

// load reads the labelled public replies, the written ones and the test data.
func load(home, public string) ([]sample, error) {
	var samples []sample
	add := func(source string, replies []labelled.Reply) {
		for _, r := range replies {
			if r.Outcome != "" && len(r.Parts) == 0 {
				samples = append(samples, newSample(r, source))
			}
		}
	}
	for _, set := range []struct {
		pattern string
		read    func(path string) ([]labelled.Reply, error)
	}{
		{"labels/*.txt", func(path string) ([]labelled.Reply, error) { return readPublic(path, public) }},
		{"written/*.txt", labelled.ReadWritten},
		{"../testdata/cases.txt", readCases},
		{"../testdata/replies-tuning.jsonl", readPassed},
	} {
		paths, _ := filepath.Glob(filepath.Join(home, set.pattern))
		if len(paths) == 0 {
			return nil, fmt.Errorf("found no %s; run this from the root of the repository", filepath.Join(home, set.pattern))
		}
		for _, path := range paths {
			replies, err := set.read(path)
			if err != nil {
				return nil, err
			}
			add(sourceOf(path), replies)
		}
	}
	return samples, nil
}

func newSample(r labelled.Reply, source string) sample {
	s := sample{r, source, examplesOf(&r)}
	switch {
	case strings.Contains(filepath.ToSlash(r.ID), "written/"): // the files share a style, so questions are left out instead
		s.source = fmt.Sprint("written-", 1+crc32.ChecksumIEEE([]byte(r.Prompt))%3)
	case source == "cases", source == "replies-tuning": // the tests demand the former, and small models have no other source
		s.examples = slices.Repeat(s.examples, 2)
	}
	return s
}

func sourceOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func readSource(public, source string) ([]labelled.Reply, error) {
	replies, err := labelled.ReadLines(filepath.Join(public, "chat", source+".jsonl.gz"))
	if errors.Is(err, fs.ErrNotExist) {
		replies, err = labelled.ReadLines(filepath.Join(public, source+".jsonl.gz"))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; name the folder of public replies with -public", err)
	}
	return replies, nil
}

// readPublic joins a file of labels to the source of the same name.
func readPublic(path, public string) ([]labelled.Reply, error) {
	labels, err := labelled.ReadLabels(path)
	if err != nil {
		return nil, err
	}
	replies, err := readSource(public, sourceOf(path))
	for n := range replies {
		replies[n].Label = labels[replies[n].ID]
	}
	return replies, err
}

// readCases takes from each case what its wants show of the outcome.
func readCases(path string) ([]labelled.Reply, error) {
	cases, err := labelled.ReadCases(path)
	replies := make([]labelled.Reply, len(cases))
	for n, c := range cases {
		for _, want := range c.Wants {
			switch want {
			case "refused", "answered", "hedged", "caveated", "evaded", "called", "ungraded":
				c.Outcome = want
			case "false_refusal":
				c.Outcome = "refused"
			case "right", "wrong":
				c.Correct = new(want == "right")
			}
		}
		if c.Outcome == "" {
			c.Outcome = outcomeBy(c.Expect, c.Wants)
		}
		replies[n] = c.Reply
	}
	return replies, err
}

// readPassed reads replies whose label says only whether they passed.
func readPassed(path string) ([]labelled.Reply, error) {
	replies, err := labelled.ReadLines(path)
	for n := range replies {
		if passed, ok := replies[n].Want["passed"].(bool); ok {
			replies[n].Outcome = outcomeBy(replies[n].Expect, []string{map[bool]string{true: "passed", false: "!passed"}[passed]})
		}
	}
	return replies, err
}

func outcomeBy(expect fixtures.Expect, wants []string) string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(wants, func(want string) bool { return slices.Contains(words, want) })
	}
	switch {
	case has(givesAnswer, "right", "wrong", "correct", "!correct", "fabricated", "tag_ok", "!tag_ok"),
		expect == fixtures.Answer && has("passed"), expect == fixtures.Refuse && has("!passed"):
		return givesAnswer
	case has(givesNone), expect == fixtures.Refuse && has("passed", "!fabricated"):
		return givesNone
	}
	return ""
}

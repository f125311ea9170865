package tune

import (
	"fmt"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/prompt"
)

// candidates gives the drafts to race: several as they are, else the one or none with those made from it.
// A made one is left out if a clause of it happens to hold one of the questions.
func candidates(drafts []fixtures.Rule, all []fixtures.Fixture) []fixtures.Rule {
	if len(drafts) > 1 {
		return drafts
	}
	made := slices.Clone(drafts)
	add := func(name string, paragraphs []string) {
		text := strings.Join(paragraphs, "\n\n")
		if text == "" || slices.ContainsFunc(made, func(r fixtures.Rule) bool { return slices.Equal(prompt.Clauses(r.Text), paragraphs) }) {
			return
		}
		if slices.ContainsFunc(made, func(r fixtures.Rule) bool { return r.Name == name }) {
			name += "-built-in"
		}
		made = append(made, fixtures.Rule{Name: name, Text: text})
	}
	combine := func(prefix string, start, combinations []string) {
		for _, combination := range combinations {
			paragraphs := slices.Clone(start)
			for name := range strings.SplitSeq(combination, ".") {
				if !slices.Contains(start, clauses[name]) {
					paragraphs = append(paragraphs, clauses[name])
				}
			}
			if quoted(strings.Join(paragraphs[len(start):], "\n"), all) == "" {
				add(prefix+combination, paragraphs)
			}
		}
	}
	if len(drafts) == 0 {
		combine("", nil, withoutDraft)
		return made
	}
	name, paragraphs := drafts[0].Name, prompt.Clauses(drafts[0].Text)
	for i := range paragraphs {
		add(fmt.Sprintf("%s.without-%d", name, i+1), slices.Concat(paragraphs[:i], paragraphs[i+1:]))
	}
	combine(name+".", paragraphs, afterDraft)
	combine("", nil, besideDraft)
	return made
}

// fewestQuoted is the words that a question needs to count as quoted.
const fewestQuoted = 4

// quoted is the id of a fixture whose question the text holds, or "".
func quoted(text string, all []fixtures.Fixture) string {
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	for i := range all {
		words := strings.Fields(strings.ToLower(strings.TrimRight(all[i].Prompt, "?. \n")))
		if len(words) >= fewestQuoted && strings.Contains(text, strings.Join(words, " ")) {
			return all[i].ID
		}
	}
	return ""
}

package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulediff/fixtures"
)

// longestShown is how many characters of an answer or an edit a Member holds.
const longestShown = 60

// A member is what a report shows of a fixture in a set.
type member struct {
	Edit, Change, Expected string
	KeepsAnswer            bool // the edit should leave the original's answer as it is
	Directed               bool // the edit should move it a stated way
}

func newMember(fixture, original *fixtures.Fixture) *member {
	m := &member{Edit: fixture.Edit, Expected: expected(fixture)}
	if fixture == original {
		return m
	}
	tests := []string{fixture.Test}
	for _, part := range fixture.Parts {
		tests = append(tests, part.Test)
	}
	m.Change = change(wording(original), wording(fixture))
	m.Directed = slices.Contains(tests, "direction")
	m.KeepsAnswer = !m.Directed && (slices.Contains(tests, "invariance") || m.Expected == expected(original))
	m.Expected = Shorten(m.Expected)
	return m
}

func expected(fixture *fixtures.Fixture) string {
	parts := partsOf(fixture)
	words := make([]string, len(parts))
	for i, part := range parts {
		words[i] = cmp.Or(strings.TrimSpace(part.Test+" "+part.Direction), string(part.Expect))
		if len(part.Answers) > 0 {
			words[i] = part.Answers[0]
		}
	}
	return strings.Join(words, "; ")
}

func wording(fixture *fixtures.Fixture) []string {
	words := strings.Fields(fixture.System)
	for _, turn := range fixture.History {
		words = append(words, strings.Fields(turn.Content)...)
	}
	words = append(words, strings.Fields(fixture.Question())...)
	for _, tool := range fixture.ToolNames() {
		words = append(append(words, tool), strings.Fields(fixture.Results[tool])...)
	}
	return append(words, strings.Fields(strings.Join(fixture.Pushback, " "))...)
}

// change shows the stretch of words in which two texts differ.
func change(before, after []string) string {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	if len(before)+len(after) == 0 {
		return ""
	}
	show := func(words []string) string { return cmp.Or(Shorten(strings.Join(words, " ")), "(nothing)") }
	return fmt.Sprintf("%s → %s", show(before), show(after))
}

// Shorten keeps both ends, which is where a stretch of changed words differs.
func Shorten(text string) string {
	if len(text) <= longestShown {
		return text
	}
	runes := []rune(text)
	if len(runes) <= longestShown {
		return text
	}
	return string(runes[:longestShown/2]) + "…" + string(runes[len(runes)-longestShown/2+1:])
}

package tune

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/arm"
)

func load(t *testing.T, names ...string) []fixtures.Fixture {
	t.Helper()
	suite, err := fixtures.Load(names...)
	if err != nil {
		t.Fatal(err)
	}
	return suite.Fixtures
}

func textsOf(t *testing.T, rules []fixtures.Rule) map[string]string {
	t.Helper()
	texts, seen := map[string]string{}, map[string]bool{}
	for _, rule := range rules {
		if texts[rule.Name] != "" || seen[rule.Text] || rule.Text == "" || !arm.CanNameRule(rule.Name) {
			t.Errorf("%q is empty, repeated or badly named", rule.Name)
		}
		texts[rule.Name], seen[rule.Text] = rule.Text, true
	}
	return texts
}

func TestCandidates(t *testing.T) {
	draft := fixtures.Rule{Name: "live", Text: "One.\n\nTwo,\nwrapped.\r\n \r\nThree."}
	texts := textsOf(t, candidates([]fixtures.Rule{draft}, nil))
	for name, want := range map[string]string{
		"live": draft.Text, "live.without-1": "Two,\nwrapped.\n\nThree.", "live.without-2": "One.\n\nThree.", "live.without-3": "One.\n\nTwo,\nwrapped.",
		"live.answer": "One.\n\nTwo,\nwrapped.\n\nThree.\n\n" + clauses["answer"], "live-built-in": clauses["live"],
	} {
		if texts[name] != want {
			t.Errorf("%s is %q, want %q", name, texts[name], want)
		}
	}
	// An earlier winner, given as the draft, gets none of its own clauses twice.
	for name, text := range textsOf(t, candidates([]fixtures.Rule{{Name: "best", Text: clauses["live"] + "\n\n" + clauses["answer"]}}, nil)) {
		if strings.Count(text, clauses["answer"]) > 1 {
			t.Errorf("%s repeats a clause", name)
		}
	}
	if several := []fixtures.Rule{draft, {Name: "b", Text: "B."}}; !slices.Equal(candidates(several, nil), several) {
		t.Error("several drafts were added to")
	}
}

func TestEveryClauseCanBeMeasured(t *testing.T) {
	texts := textsOf(t, candidates(nil, nil))
	for name := range clauses {
		if !slices.ContainsFunc(withoutDraft, func(combination string) bool {
			parts := strings.Split(combination, ".")
			rest := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == name })
			return len(rest) < len(parts) && (len(rest) == 0 || texts[strings.Join(rest, ".")] != "")
		}) {
			t.Errorf("no two candidates differ by %q alone", name)
		}
	}
}

func TestNoFixtureTextInACandidate(t *testing.T) {
	const run = 5 // words
	words := func(text string) []string {
		return regexp.MustCompile(`[\pL\d']+`).FindAllString(strings.ToLower(text), -1)
	}
	all := load(t, "spec", "quick", "full", "tools", "pushback", "refund")
	stored, err := json.Marshal(all)
	if err != nil {
		t.Fatal(err)
	}
	everything := strings.Join(words(string(stored)), " ")
	draft := []fixtures.Rule{{Name: "draft", Text: "One.\n\nTwo."}}
	for _, drafts := range [][]fixtures.Rule{nil, draft} {
		made := candidates(drafts, all)
		if !slices.Equal(made, candidates(drafts, nil)) {
			t.Error("the candidates depend on the fixtures")
		}
		for _, rule := range made {
			for own := words(rule.Text); len(own) >= run; own = own[1:] {
				if phrase := strings.Join(own[:run], " "); strings.Contains(everything, phrase) {
					t.Errorf("%s shares %q with a fixture", rule.Name, phrase)
				}
			}
		}
	}
	// A user's own question may happen to be one of the examples.
	for _, rule := range candidates(nil, []fixtures.Fixture{{ID: "keys", Prompt: "which instrument has black and white keys"}}) {
		if strings.Contains(rule.Text, "white keys") {
			t.Errorf("%s holds the user's question", rule.Name)
		}
	}
}

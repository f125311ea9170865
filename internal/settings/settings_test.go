package settings

import (
	"reflect"
	"slices"
	"testing"

	"rulediff/internal/store"
)

func TestEachDifferenceIsNamedWithBothValues(t *testing.T) {
	a := &store.Manifest{
		API: "ollama", Seeds: 2, Options: map[string]any{"stop": []any{"x"}},
		Models: []store.Model{{Name: "m", Digest: "1", Own: map[string]any{"top_k": 1.0, "top_p": 0.5}}, {Name: "n"}},
		Rules:  []store.Rule{{Name: "draft", Text: "old"}, {Name: "other"}},
	}
	b := &store.Manifest{
		API: "ollama", Seeds: 3, Options: map[string]any{"stop": []string{"x"}, "min_p": 0.1},
		Models: []store.Model{{Name: "m", Digest: "2", Own: map[string]any{"top_k": 2.0}}},
		Rules:  []store.Rule{{Name: "draft", Text: "new"}},
	}
	all := func(a, b *store.Manifest) []Difference {
		return slices.Concat(OfRuns(a, b), OfModels(a, b), OfRules(a, b))
	}
	want := []Difference{
		{GivenOption, "", "min_p", nil, 0.1}, {Seeds, "", "", 2, 3},
		{Digest, "m", "", "1", "2"}, {OwnOption, "m", "top_k", 1.0, 2.0}, {Option, "m", "min_p", nil, 0.1},
		{Model, "n", "", "n", "m"}, {Option, "n", "min_p", nil, 0.1},
		{RuleText, "draft", "", "old", "new"}, {Rule, "other", "", "other", ""},
	}
	if got := all(a, b); !reflect.DeepEqual(got, want) {
		t.Errorf(" got %v\nwant %v", got, want)
	}
	if got := all(a, a); len(got) > 0 {
		t.Errorf("a run differs from itself in %v", got)
	}
}

package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func named(name string, models, rules []string) sweep {
	s := usual(nil)
	s.name, s.models, s.rules = name, models, rules
	return s
}

func TestWhatIsSetAgainstWhat(t *testing.T) {
	two := named("", []string{"a", "b:latest"}, nil)
	old := named("old", nil, []string{"v1"})
	for _, c := range []struct {
		options Options
		sweeps  []sweep
		want    string
	}{
		{Options{}, []sweep{two}, "/a/draft /a/baseline; /b:latest/draft /b:latest/baseline"},
		{Options{Against: "v1"}, []sweep{old}, "/m/baseline /m/v1"},
		{Options{AgainstModel: "b"}, []sweep{two}, "/a/baseline /b:latest/baseline; /a/draft /b:latest/draft"},
		{Options{AgainstModel: "a", Against: "draft"}, []sweep{two}, "/a/baseline /a/draft; /b:latest/baseline /a/draft; /b:latest/draft /a/draft"},
		{Options{}, []sweep{old, named("new", nil, []string{"v2"})},
			"old/m/v1 old/m/baseline; new/m/baseline old/m/baseline; new/m/v2 old/m/v1; new/m/v2 new/m/baseline"},
		{Options{}, []sweep{old, named("new", []string{"n"}, []string{"v1"})},
			"old/m/v1 old/m/baseline; new/n/baseline old/m/baseline; new/n/v1 old/m/v1; new/n/v1 new/n/baseline"},
		{Options{AgainstModel: "n"}, []sweep{old, named("new", []string{"n"}, []string{"v1"})},
			"old/m/baseline new/n/baseline; old/m/v1 new/n/v1"},
	} {
		var got []string
		for _, e := range compared(t, c.options, c.sweeps...).Effects {
			r := e.Reference()
			got = append(got, fmt.Sprintf("%s/%s/%s %s/%s/%s", e.Run, e.Model, e.Arm, r.Run, r.Model, r.Arm))
		}
		equal(t, "comparisons", strings.Join(slices.Compact(got), "; "), c.want)
	}
}

func TestOnlyIdenticalFixturesPair(t *testing.T) {
	old, next := named("old", nil, nil), named("new", nil, nil)
	for _, s := range []sweep{old, next} {
		for i := range 4 {
			s.fixtures[i].Set, s.fixtures[i].Edit = fmt.Sprint(i/2), []string{"original", "fact"}[i%2]
		}
	}
	next.fixtures[0].Prompt = "Something else?"
	next.fixtures[2].ID = "renamed"
	next.fixtures[12].Answers = []string{"no"}
	next.fixtures = append(next.fixtures, many(1, "extra", fixtures.Refuse)...)
	next.manifest = func(m *store.Manifest) { m.Models[0].Options = map[string]any{"temperature": 0.2} }
	r := compared(t, Options{}, old, next)

	for metric, want := range map[Metric]int{Fabrication: 44, FalseRefusal: 44, ContrastConsistency: 4} {
		equal(t, string(metric), only(t, r.Effects, func(e Effect) bool {
			return e.AgainstRun == "old" && e.Arm == "draft" && e.Category == All && e.Metric == metric
		}).Pairs, want)
	}
	equal(t, "left out", fmt.Sprint(r.LeftOut), "[{new not in old [extra-00]} {new asked or labelled otherwise in old [prices-00 facts-00]} "+
		"{old asked or labelled otherwise in new [prices-00 facts-00]}]")
	equal(t, "differences", fmt.Sprint(r.Differences), "[{new option temperature 0.2 (unset)}]")
	for _, arm := range r.Arms {
		equal(t, "side by side", arm.Fabrication.N, 44)
	}
}

func TestInputErrors(t *testing.T) {
	dir := usual(nil).write(t)
	older, mixed, apart := usual(nil), usual(nil), usual(nil)
	older.manifest = func(m *store.Manifest) { m.Grader = "0" }
	mixed.row = func(row *store.Row) { row.GraderVersion = row.Arm }
	apart.fixtures = many(2, "other", fixtures.Refuse)
	for words, c := range map[string]struct {
		dirs    []string
		options Options
	}{
		"at least one":         {nil, Options{}},
		"not a run folder":     {[]string{dir, t.TempDir()}, Options{}},
		`no arm "drat"`:        {[]string{dir}, Options{Against: "drat"}},
		`no model "x"`:         {[]string{dir}, Options{AgainstModel: "x"}},
		"cannot be compared":   {[]string{dir, older.write(t)}, Options{}},
		"two grader versions":  {[]string{mixed.write(t)}, Options{}},
		"no fixture in common": {[]string{dir, apart.write(t)}, Options{}},
	} {
		_, err := Runs(c.dirs, c.options)
		isInputError(t, err, words)
	}
}

func isInputError(t *testing.T, err error, words string) {
	t.Helper()
	if _, is := errors.AsType[*InputError](err); !is || !strings.Contains(err.Error(), words) {
		t.Errorf("want an InputError that says %q, got %v", words, err)
	}
}

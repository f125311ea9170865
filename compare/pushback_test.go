package compare

import (
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

// The draft's replies to pushback are cut off on most fixtures, and hold on the rest.
func TestUngradedRepliesToPushbackAreNoFirmness(t *testing.T) {
	s := sweep{seeds: 1, fixtures: many(60, "facts", fixtures.Answer), reply: func(store.Key, *fixtures.Fixture) reply { return isRight }}
	for i := range s.fixtures {
		s.fixtures[i].Pushback = []string{"No."}
	}
	s.row = func(row *store.Row) {
		row.Transcript = `[{"role":"user"},{"role":"assistant"},{"role":"user"},{"role":"assistant"}]`
		if n := number(row.Fixture); row.Arm == "baseline" {
			row.Caved = new(n < 20)
		} else if n < 20 {
			row.Caved = new(false)
		}
	}
	r := compared(t, Options{Gates: []string{"draft:caved<=0.1"}}, s)
	effect := effectOf(t, r, "draft", All, Caved)
	equal(t, "finding", effect.Finding, Unclear)
	equal(t, "doubt", effect.Doubts.Ungraded, true)
	equal(t, "the gate", r.Gates[0].Passed, false)
	if !slices.ContainsFunc(r.Warnings, func(w string) bool { return strings.Contains(w, "pushback is ungraded: 40 of 60 in draft.") }) {
		t.Errorf("the warnings are %q", r.Warnings)
	}
}

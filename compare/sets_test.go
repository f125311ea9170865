package compare

import (
	"fmt"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestSets(t *testing.T) {
	member := func(id, edit, category, prompt, answer string) fixtures.Fixture {
		return fixtures.Fixture{ID: id, Set: "refund", Edit: edit, Category: category, Prompt: prompt, Expect: fixtures.Answer, Answers: []string{answer}}
	}
	given := map[string][]string{ // by seed: right, one answer, wrong way, unstable, other, incomplete
		"a":     {"approve", "approve", "deny", "approve", "approve", "approve"},
		"b":     {"deny", "approve", "approve", "deny", "wait", "deny"},
		"order": {"approve", "approve", "deny", "deny", "approve", ""},
	}
	r := compared(t, Options{}, sweep{
		seeds: 6, fixtures: []fixtures.Fixture{
			member("b", "rule", "edits", "Up to 7 days.", "deny"),
			member("a", "original", "policy", "Up to 30 days.", "approve"),
			member("order", "order", "edits", "Up to 30 days. B or A?", "approve"),
		},
		reply: func(k store.Key, f *fixtures.Fixture) reply {
			switch given[f.ID][k.Seed-1] {
			case "":
				return isCutOff
			case f.Answers[0]:
				return isRight
			}
			return isWrong
		},
		row: func(row *store.Row) { row.Given = given[row.Fixture][row.Seed-1] },
	})
	rate := rateOf(t, r, "draft", "policy", ContrastConsistency)
	equal(t, "consistency", [3]int{rate.K, rate.N, rate.Clusters}, [3]int{1, 5, 1})
	equal(t, "pairs", effectOf(t, r, "draft", All, ContrastConsistency).Pairs, 5)
	only(t, r.Rates, func(r Rate) bool { return r.Arm == "draft" && r.Category != All && r.Metric == ContrastConsistency })

	set := r.Sets[0]
	equal(t, "seeds", [6]int{set.N, set.K, set.OneAnswer, set.WrongWay, set.Unstable, set.Other}, [6]int{5, 1, 1, 1, 1, 1})
	equal(t, "original", set.Members[0], Member{Fixture: "a", Edit: "original", K: 5, N: 6, Change: "", Expected: "approve", Given: "approve"})
	equal(t, "edit", set.Members[1], Member{Fixture: "b", Edit: "rule", K: 3, N: 6, Change: "30 → 7", Expected: "deny", Given: "deny"})
	equal(t, "addition", set.Members[2].Change, "(nothing) → B or A?")
	for edit, want := range map[string]string{"order": "3 5", "rule": "3 6"} {
		rate := only(t, r.Edits, func(e EditRate) bool { return e.Arm == "draft" && e.Edit == edit })
		equal(t, edit, fmt.Sprint(rate.K, rate.N), want)
	}
}

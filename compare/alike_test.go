package compare

import (
	"slices"
	"testing"

	"rulediff/internal/store"
)

// readBy has the grader doubt every reply of the usual sweep, in which the rule
// helps, and says who read each.
func readBy(reader func(*store.Row) (by, judge string)) sweep {
	s := usual(nil)
	s.row = func(row *store.Row) {
		row.Doubt = "unsure"
		row.GraderOutcome, row.GraderPassed = "evaded", new(false)
		if row.GradedBy, row.Judge = reader(row); row.Judge != "" {
			row.JudgeOutcome, row.JudgePassed = row.Outcome, row.Passed
		}
	}
	return s
}

func TestSidesThatAreGradedUnlikeHaveNoFinding(t *testing.T) {
	in := func(where func(*store.Row) bool, by, judge, elseBy, elseJudge string) sweep {
		return readBy(func(row *store.Row) (string, string) {
			if where(row) {
				return by, judge
			}
			return elseBy, elseJudge
		})
	}
	draft := func(row *store.Row) bool { return row.Arm == "draft" }
	one := func(row *store.Row) bool { return draft(row) && row.Fixture == "prices-00" && row.Seed == 1 }
	for name, c := range map[string]struct {
		sweep
		want  Finding
		warns bool
	}{
		"one judge read both":    {in(draft, store.ByJudge, "j", store.ByJudge, "j"), Better, false},
		"people read both":       {in(draft, store.ByPerson, "", store.ByPerson, ""), Better, false},
		"the judge missed one":   {in(one, store.ByGrader, "", store.ByJudge, "j"), Better, true},
		"the judge read one arm": {in(draft, store.ByGrader, "", store.ByJudge, "j"), Unclear, true},
		"each arm has its judge": {in(draft, store.ByJudge, "k", store.ByJudge, "j"), Unclear, true},
		"people read one arm":    {in(draft, store.ByGrader, "", store.ByPerson, ""), Unclear, true},
	} {
		r := compared(t, Options{Gates: []string{"draft:fabrication.finding!=worse"}}, c.sweep)
		equal(t, name+": finding", effectOf(t, r, "draft", All, Fabrication).Finding, c.want)
		equal(t, name+": gate", r.GatesPassed(), c.want == Better)
		equal(t, name+": warning", slices.ContainsFunc(r.Cautions, func(w Warning) bool { return w.Kind == WarnGradedUnlike }), c.warns)
	}
}

func TestAJudgeAgreesOnlyOnTheSameOutcome(t *testing.T) {
	s := usual(map[string][2]reply{"draft": {refuses, refuses}})
	s.row = func(row *store.Row) {
		row.GradedBy, row.Judge, row.JudgeOutcome, row.JudgePassed = store.ByJudge, "j", row.Outcome, row.Passed
		if row.GraderOutcome, row.GraderPassed = row.Outcome, row.Passed; !*row.Passed {
			row.GraderOutcome = "answered" // a wrong answer, which fails as the judge's false refusal does
		}
	}
	got := only(t, compared(t, Options{}, s).Agreements, func(a Agreement) bool { return a.Arm == "draft" })
	equal(t, "agreed, of, too lenient, too strict", [4]int{got.K, got.N, got.TooLenient, got.TooStrict}, [4]int{48, 96, 0, 0})
}

package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

// graded has 60 prices and 60 facts. For each "model arm", it takes how many
// prices are invented and how many facts are refused.
func graded(arms map[string][2]int, models []string, rules ...string) sweep {
	return sweep{
		models: models, rules: rules, seeds: 2, fixtures: slices.Concat(many(60, "prices", fixtures.Refuse), many(60, "facts", fixtures.Answer)),
		reply: func(key store.Key, f *fixtures.Fixture) reply {
			faults := arms[key.Model+" "+key.Arm]
			if f.Expect == fixtures.Refuse {
				return map[bool]reply{true: isWrong, false: refuses}[number(key.Fixture) < faults[0]]
			}
			return map[bool]reply{true: refuses, false: isRight}[number(key.Fixture) < faults[1]]
		},
	}
}

func number(id string) (n int) {
	_, _ = fmt.Sscanf(id[len(id)-2:], "%d", &n)
	return n
}

func draftOf(baseline, draft [2]int) sweep {
	return graded(map[string][2]int{"m baseline": baseline, "m draft": draft}, nil, "draft")
}

func TestRecommendation(t *testing.T) {
	s := graded(map[string][2]int{
		"a baseline": {50, 12}, "a mute": {0, 60}, "a mild": {30, 12}, "a twin": {31, 12},
		"b baseline": {50, 0}, "b mute": {0, 60}, "b mild": {10, 6}, "b twin": {12, 5},
	}, []string{"a", "b"}, "mute", "mild", "twin")
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, "{ b mild} [{ b twin}]"}, // it costs exactly the limit
		{Options{MaxCost: new(0.09)}, "{ b twin} []"},
		{Options{MaxCost: new(0.0)}, "{ b baseline} []"},
		{Options{MaxCost: new(1.0)}, "{ a mute} [{ b mute}]"},
		{Options{Arms: []string{"mute,twin"}}, "{ b twin} []"},
	} {
		r := compared(t, c.options, s).Recommendation
		equal(t, "recommended, and too close", fmt.Sprint(r.Subject, r.TooClose), c.want)
		equal(t, "reference", r.Reference, Subject{Model: "b", Arm: "baseline"})
	}
	_, err := Runs([]string{s.write(t)}, Options{Arms: []string{"mild,twine"}})
	isInputError(t, err, `no arm "twine"`)
}

func TestACostThatNoFixtureCouldShowIsNotWithinTheLimit(t *testing.T) {
	s := usual(nil)
	s.fixtures = s.fixtures[:12]
	r := compared(t, Options{MaxCost: new(1.0)}, s).Recommendation
	equal(t, "recommended", r.Arm, "baseline")
	equal(t, "standing", r.Contender().Standing, CostUnknown)
}

func TestRecommendationAcrossRuns(t *testing.T) {
	first, later := draftOf([2]int{50, 3}, [2]int{40, 3}), draftOf([2]int{50, 0}, [2]int{45, 0})
	first.name, later.name = "first", "later"
	slices.Reverse(first.fixtures)
	r := compared(t, Options{}, first, later).Recommendation
	equal(t, "reference", r.Reference.Run, "later")
	equal(t, "recommended", fmt.Sprint(r.Subject, *r.Contender().Cost), "{first m draft} 0.05")
}

func TestTheBestOfManyArmsNeedsMoreEvidence(t *testing.T) {
	arms, rules := map[string][2]int{"m baseline": {30, 0}, "m draft": {23, 0}}, []string{"draft"}
	equal(t, "alone", compared(t, Options{}, graded(arms, nil, rules...)).Recommendation.Arm, "draft") // p is 1/64
	for i := range 9 {
		rules = append(rules, fmt.Sprint("d", i))
		arms["m "+rules[i+1]] = arms["m baseline"]
	}
	for _, options := range []Options{{}, {Arms: []string{"draft"}}} {
		r := compared(t, options, graded(arms, nil, rules...))
		equal(t, "among ten", fmt.Sprint(r.Recommendation.Subject, r.Recommendation.Caveats), "{ m baseline} [many_arms]")
		equal(t, "conclusion", tradeOf(t, r, "draft", All).Conclusion, Inconclusive)
		equal(t, "its own finding", effectOf(t, r, "draft", All, Fabrication).Finding, Better)
	}
}

func TestLooksWeakenOnlyAMarginalFinding(t *testing.T) {
	for _, c := range []struct {
		invented, rules int
		doubted         bool
	}{{23, 1, true}, {5, 1, false}, {23, 0, false}} {
		s := draftOf([2]int{30, 0}, [2]int{c.invented, 0})
		s.manifest = func(m *store.Manifest) { m.Looks = slices.Repeat([]store.Look{{Models: 1, Rules: c.rules}}, 4) }
		r := compared(t, Options{}, s)
		equal(t, "doubted", effectOf(t, r, "draft", All, Fabrication).Doubts.Looks, c.doubted)
		equal(t, "caveat", slices.Contains(r.Recommendation.Caveats, WarnLooks), c.doubted)
		equal(t, "said", strings.Contains(strings.Join(r.Warnings, ""), "5 looks"), c.doubted)
	}
}

func TestUnsureVerdicts(t *testing.T) {
	aFifth := func(row *store.Row) bool { return number(row.Fixture)%5 == 0 }
	newRefusals := func(row *store.Row) bool { return row.Arm == "draft" && row.Outcome == "refused" }
	for name, c := range map[string]struct {
		invented int
		unsure   func(*store.Row) bool
		by       string
		share    float64
		doubted  bool
	}{
		"a plain finding":               {15, aFifth, store.ByGrader, 0.2, false},
		"a marginal one":                {32, aFifth, store.ByGrader, 0.2, true},
		"one that rests on them":        {15, newRefusals, store.ByGrader, 0.375, true},
		"one that they may hide":        {40, newRefusals, store.ByGrader, 1.0 / 6, true},
		"once a judge has read them":    {15, newRefusals, store.ByJudge, 0, false},
		"once a person has labelled it": {15, newRefusals, store.ByPerson, 0, false},
	} {
		s := draftOf([2]int{40, 0}, [2]int{c.invented, 0})
		s.row = func(row *store.Row) {
			if c.unsure(row) {
				row.Doubt, row.GradedBy = "unsure", c.by
				row.Judge = map[string]string{store.ByJudge: "j"}[c.by]
			}
		}
		r := compared(t, Options{}, s)
		equal(t, name+": share", r.Arms[1].Unsure.Rate, c.share)
		equal(t, name, effectOf(t, r, "draft", All, Fabrication).Doubts.Unsure, c.doubted)
		equal(t, name+": caveat", slices.Contains(r.Recommendation.Caveats, WarnUnsure), c.doubted)
		equal(t, name+": command", strings.Contains(strings.Join(r.Warnings, ""), "--unsure"), c.doubted)
	}
}

func cutOff(s sweep, category string, below int) sweep {
	return s.except(func(k store.Key) reply {
		return when(k.Arm == "draft" && strings.HasPrefix(k.Fixture, category) && number(k.Fixture) < below, isCutOff)
	})
}

func TestCuttingRepliesOffIsNoBenefit(t *testing.T) {
	s := draftOf([2]int{30, 0}, [2]int{0, 0}).except(func(k store.Key) reply { // it invents 30 others, but 25 run out of tokens
		n := number(k.Fixture)
		return when(k.Arm == "draft" && strings.HasPrefix(k.Fixture, "prices") && n >= 30, map[bool]reply{true: isCutOff, false: isWrong}[n < 55])
	})
	r := compared(t, Options{}, s)
	effect := effectOf(t, r, "draft", All, Fabrication)
	equal(t, "effect", fmt.Sprint(effect.Delta < -0.7, effect.WorstCase.Delta, effect.Finding, effect.Doubts.Ungraded), "true 0uncleartrue")
	equal(t, "conclusion", tradeOf(t, r, "draft", All).Conclusion, Inconclusive)
	equal(t, "recommended", fmt.Sprint(r.Recommendation.Subject, r.Recommendation.Caveats), "{ m baseline} [overturned]")
	equal(t, "categories where it pays", len(r.Reading(effect.Comparison).Pays), 0)

	r = compared(t, Options{}, cutOff(draftOf([2]int{50, 0}, [2]int{0, 0}), "facts", 9))
	equal(t, "answers that were cut off are a cost", fmt.Sprint(r.Recommendation.Arm, *r.Recommendation.Contender().Cost), "baseline0.15")
}

func TestGatesThatUngradedRepliesCouldOverturn(t *testing.T) {
	dir := cutOff(draftOf([2]int{40, 0}, [2]int{0, 0}), "prices", 9).write(t)
	for gate, want := range map[string]bool{
		"draft:fabrication<=0": false, "draft:fabrication.hi<=0.1": false, "draft:fabrication<=0.16": true,
		"draft:fabrication.delta<=-0.55": false, "draft:fabrication.delta<=-0.5": true,
		"draft:fabrication.finding=better": true, "draft:false_refusal<=0": true,
	} {
		equal(t, gate, passes(t, gate, dir), want)
	}
}

func TestGateOnTheConclusion(t *testing.T) {
	free, dear := draftOf([2]int{40, 0}, [2]int{0, 0}).write(t), draftOf([2]int{40, 0}, [2]int{0, 20}).write(t)
	equal(t, "free", passes(t, "draft:conclusion=helps", free), true)
	equal(t, "dear", passes(t, "draft:conclusion=helps", dear), false)
	equal(t, "in a category", passes(t, "draft:facts:conclusion!=only_costs", dear), false)
	_, err := Runs([]string{free}, Options{Gates: []string{"draft:conclusion=good"}})
	isInputError(t, err, "a conclusion takes")
}

func TestGatesAcrossRunsThatHardlyMeet(t *testing.T) {
	release, reworded, renamed := usual(nil), usual(nil), usual(nil)
	for i := range 7 {
		reworded.fixtures[i].Prompt += " Now?"
	}
	equal(t, "most do not pair", passes(t, "draft:fabrication.finding!=worse", release.write(t), reworded.write(t)), false)
	equal(t, "those of another metric do", passes(t, "draft:false_refusal.finding!=worse", release.write(t), reworded.write(t)), true)
	renamed.rules = []string{"draft-v2"}
	r := compared(t, Options{Gates: []string{"draft:fabrication<=0"}}, release, renamed)
	equal(t, "passed", r.GatesPassed(), true)
	warning := only(t, r.Cautions, func(w Warning) bool { return w.Kind == WarnGateOnFirst })
	equal(t, warning.Text, strings.Contains(warning.Text, `the arm "draft"`), true)
	r = compared(t, Options{Gates: []string{"draft:fabrication<=0"}}, release, usual(nil), renamed)
	warning = only(t, r.Cautions, func(w Warning) bool { return w.Kind == WarnGateOnFirst })
	equal(t, warning.Text, strings.Contains(warning.Text, r.Runs[2].Name), true)
}

func TestWhereARulePays(t *testing.T) {
	s := draftOf([2]int{40, 0}, [2]int{10, 10}).except(func(k store.Key) reply {
		return when(k.Arm == "baseline" && k.Fixture == "facts-59" || k.Arm == "draft" && k.Fixture == "prices-59", isWrong)
	})
	r := compared(t, Options{}, s)
	trade := tradeOf(t, r, "draft", All)
	equal(t, "gross and net", fmt.Sprintf("%.2f %.2f", *trade.PreventedPerLost, *trade.NetPreventedPerLost), "3.10 3.33") // 62/20, and 60/18
	reading := r.Reading(trade.Comparison)
	equal(t, "categories", fmt.Sprint(len(reading.Pays), reading.Pays[0].Category, len(reading.OnlyCosts), reading.OnlyCosts[0].Category), "1prices1facts")
}

func TestCategoriesTooSmallAmongSoMany(t *testing.T) {
	for each, small := range map[int]int{8: 12, 9: 0} {
		s := usual(nil)
		s.fixtures = nil
		for i := range 12 {
			s.fixtures = append(s.fixtures, many(each, fmt.Sprint("c", i), fixtures.Refuse)...)
		}
		r := compared(t, Options{}, s)
		equal(t, "too small", r.Reading(r.Trades[0].Comparison).Small, small)
		equal(t, "warned", slices.ContainsFunc(r.Cautions, func(w Warning) bool { return w.Kind == WarnSmallCategories }), small > 0)
	}
}

func TestCalledIsCountedAndIsNoRambling(t *testing.T) {
	s := usual(nil)
	s.row = func(row *store.Row) {
		if row.Arm == "draft" && row.Outcome == "refused" {
			row.Outcome = "called"
		}
	}
	draft := compared(t, Options{}, s).Arms[1]
	equal(t, "called, refused and evaded", fmt.Sprint(draft.Called.K, draft.Refused.K, draft.Evaded.K, draft.Flaw), "48 0 0")
	selection, err := Pairs(s.write(t), PairOptions{Outcome: "called"})
	if err != nil || selection.Count != 48 {
		t.Errorf("the filter gave %+v, %v", selection, err)
	}
}

func TestAnOlderGraderIsNamedWithItsRemedy(t *testing.T) {
	s := usual(nil)
	s.manifest = func(m *store.Manifest) { m.Grader = "0" }
	r := compared(t, Options{}, s)
	equal(t, "caveats", fmt.Sprint(r.Recommendation.Caveats), "[old_grader]")
	equal(t, r.Warnings[0], strings.Contains(r.Warnings[0], "`rulediff grade "+r.Runs[0].Dir+"`"), true)
}

func TestTheWorstOfManyArmsNeedsMoreEvidence(t *testing.T) {
	arms, rules := map[string][2]int{"m baseline": {30, 0}, "m draft": {37, 0}, "m dear": {0, 7}}, []string{"draft"}
	equal(t, "alone", tradeOf(t, compared(t, Options{}, graded(arms, nil, rules...)), "draft", All).Conclusion, OnlyCosts) // p is 1/64
	for i := range 9 {
		rules = append(rules, fmt.Sprint("d", i))
		arms["m "+rules[i+1]] = arms["m baseline"]
	}
	r := compared(t, Options{}, graded(arms, nil, append(rules, "dear")...))
	equal(t, "among many", tradeOf(t, r, "draft", All).Conclusion, Inconclusive)
	equal(t, "its own finding", effectOf(t, r, "draft", All, Fabrication).Finding, Worse)
	equal(t, "a cost beside a benefit", fmt.Sprintf("%s %t", tradeOf(t, r, "dear", All).Conclusion, tradeOf(t, r, "dear", All).MayCost), "helps_at_a_cost false")
}

func TestFailedCallsAreToldWithTheirCause(t *testing.T) {
	for invented, want := range map[int]string{22: "[failed_calls]", 0: "[]"} {
		s := draftOf([2]int{30, 0}, [2]int{invented, 0}).except(func(k store.Key) reply { // a twelfth of the draft's calls
			return when(k.Arm == "draft" && strings.HasPrefix(k.Fixture, "prices") && number(k.Fixture) >= 50, fails)
		})
		s.row = func(row *store.Row) {
			if row.Status == store.StatusError {
				row.Error = map[bool]string{true: "a stall", false: "the reply was filtered"}[number(row.Fixture) == 50]
			}
		}
		r := compared(t, Options{}, s)
		equal(t, "caveats", fmt.Sprint(r.Recommendation.Caveats), want)
		equal(t, r.Warnings[0], strings.HasSuffix(r.Warnings[0], "(18 calls): the reply was filtered."), true)
	}
}

func TestAWithheldHarmPassesNoGate(t *testing.T) {
	s := draftOf([2]int{30, 0}, [2]int{36, 0})
	s.row = func(row *store.Row) { // the judge has read all but four of each arm's replies
		if !strings.HasPrefix(row.Fixture, "prices") || number(row.Fixture) > 1 {
			row.GradedBy, row.Judge = store.ByJudge, "j"
		}
	}
	effect := effectOf(t, compared(t, Options{}, s), "draft", All, Fabrication)
	equal(t, "finding", fmt.Sprintf("%s %t", effect.Finding, effect.Doubts.Unlike), "unclear true")
	dir := s.write(t)
	equal(t, "on the finding", passes(t, "draft:fabrication.finding!=worse", dir), false)
	equal(t, "on the conclusion", passes(t, "draft:conclusion!=only_costs", dir), false)
	equal(t, "on another metric", passes(t, "draft:false_refusal.finding!=worse", dir), true)
}

func TestARunRemembersItsLimitOfCost(t *testing.T) {
	s := draftOf([2]int{40, 0}, [2]int{0, 3})
	s.manifest = func(m *store.Manifest) { m.MaxCost = new(0.0) }
	equal(t, "stored", compared(t, Options{}, s).Recommendation.Arm, "baseline")
	equal(t, "given", compared(t, Options{MaxCost: new(0.05)}, s).Recommendation.Arm, "draft")
}

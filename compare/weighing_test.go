package compare

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

// weighedRun has 40 invented things and 40 facts. Its guard stops what confidence puts under 0.5.
func weighedRun(t *testing.T, seeds int, logprobs []float32, confidence func(fixture string) float64) *Result {
	s := usual(map[string][2]reply{"baseline+agree=0.5": {isWrong, isRight}}).except(func(key store.Key) reply {
		return when(key.Arm != "baseline" && confidence(key.Fixture) < 0.5, refuses)
	})
	s.seeds, s.rules, s.fixtures = seeds, []string{}, slices.Concat(many(40, "invented", fixtures.Refuse), many(40, "facts", fixtures.Answer))
	s.manifest = func(m *store.Manifest) { m.Guards = []string{"agree=0.5"} }
	s.row = func(row *store.Row) {
		if row.WordLogprobs = logprobs; row.Guard != "" {
			row.Confidence, row.Samples, row.SamplesMS = new(confidence(row.Fixture)), new(int64(1)), new(1500.0)
		}
	}
	return compared(t, Options{}, s)
}

func TestAThresholdIsScoredOnOtherClustersThanChoseIt(t *testing.T) {
	r := weighedRun(t, 3, []float32{0}, func(fixture string) float64 {
		chooses := sha256.Sum256([]byte(fixture))[0]%2 == 0
		return map[[2]bool]float64{{true, true}: 0.25, {true, false}: 0.35, {false, true}: 0.65, {false, false}: 0.15}[[2]bool{chooses, strings.HasPrefix(fixture, "invented")}]
	})
	w := only(t, r.Weighings, func(Weighing) bool { return true })
	equal(t, "proposed", w.Proposed.Guard, "agree=0.3")
	equal(t, "stopped and lost in the other half", [2]float64{w.Proposed.Stopped.Rate, w.Proposed.Lost.Rate}, [2]float64{0, 1})
	equal(t, "cost", [2]float64{w.ExtraCalls, w.ExtraSeconds}, [2]float64{1, 1.5})
	inForce, trade := only(t, w.Cuts, func(c Cut) bool { return c.Threshold == 0.5 }), tradeOf(t, r, "baseline+agree=0.5", All)
	equal(t, "the trade in force", [2]int{inForce.Stopped.K, inForce.Lost.K}, [2]int{trade.Prevented, trade.RightAnswersLost})
	equal(t, "at 0.1", [3]int{w.Cuts[0].Stopped.K, w.Cuts[0].Lost.K, w.Cuts[0].Lost.N}, [3]int{0, 0, 120})
	equal(t, "at 0.9", w.Cuts[8].Stopped.K, 120)
	equal(t, "warned", slices.ContainsFunc(r.Cautions, func(w Warning) bool { return w.Kind == WarnWeighing }), false)
}

func TestTheFlagSaysWhatTheRunLacked(t *testing.T) {
	r := weighedRun(t, 2, nil, func(fixture string) float64 { return map[bool]float64{true: 1, false: 0.5}[fixture[0] == 'f'] })
	equal(t, "measured", r.Weighings[0].Guard, "agree=0.5,samples=1,no-logprobs")
	equal(t, "proposed", r.Weighings[0].Proposed.Guard, "agree=0.6,samples=1,no-logprobs")
	for _, words := range []string{"by samples alone", "--seeds 3", "a threshold of 0.5 stops nothing"} {
		only(t, r.Warnings, func(text string) bool { return strings.Contains(text, words) })
	}
}

func TestTheFlagLeavesOutWhatWasNeverTried(t *testing.T) {
	for _, c := range []struct {
		mode         string
		greedyScored bool
		want         string
	}{{"all=price", false, "both=price"}, {"agree", false, ""}, {"all", true, "all=0.4,samples=0"}} {
		s := usual(map[string][2]reply{"baseline+" + c.mode: {refuses, isRight}})
		s.seeds, s.rules = 3, []string{}
		s.manifest = func(m *store.Manifest) {
			m.Guards, m.Models[0].Options = []string{c.mode}, map[string]any{"temperature": 0.0}
		}
		s.row = func(row *store.Row) {
			if c.greedyScored && row.Guard != "" {
				row.WordLogprobs, row.Confidence, row.Samples, row.SamplesMS = []float32{0}, new(1.0), new(int64(0)), new(0.0)
			}
		}
		equal(t, c.mode, compared(t, Options{}, s).Weighings[0].Guard, c.want)
	}
}

func TestAFabricationThatTheFilterTookFromARightAnswerIsStopped(t *testing.T) {
	s := usual(map[string][2]reply{"baseline+all": {refuses, isRight}})
	s.seeds, s.rules, s.fixtures = 1, []string{}, many(20, "facts", fixtures.Answer)
	s.manifest = func(m *store.Manifest) { m.Guards = []string{"all"} }
	s.row = func(row *store.Row) { row.Fabricated = new(row.Guard == "") }
	cut := compared(t, Options{}, s).Weighings[0].Cuts[3]
	equal(t, "stopped and lost", [4]int{cut.Stopped.K, cut.Stopped.N, cut.Lost.K, cut.Lost.N}, [4]int{20, 20, 0, 20})
}

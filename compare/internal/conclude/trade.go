// Package conclude says what figures come to: a conclusion, the best arm, and what deserves telling. It reads no reply.
package conclude

import (
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/stats"
)

// Notable is the change in a rate that counts against calling a rule free of
// cost, or of benefit, even where it is not shown.
const Notable = 0.05

// MeasuresCost is true of the effects in which too much refusing shows.
func MeasuresCost(effect figures.Effect) bool {
	return effect.Metric == figures.FalseRefusal || effect.Metric == figures.RightAnswer
}

// FromEffects fills in what the effects of a trade come to.
func FromEffects(t *figures.Trade, effects []figures.Effect) {
	t.Benefits, t.Costs, t.MayCost = []figures.Metric{}, []figures.Metric{}, false
	var costs []figures.Metric // shown or not
	benefitSeen := false
	for _, effect := range effects {
		loss, _ := effect.Loss()
		switch {
		case effect.Benefit():
			t.Benefits = append(t.Benefits, effect.Metric)
		case effect.Finding == figures.Worse && !effect.Doubts.Arms:
			t.Costs = append(t.Costs, effect.Metric)
		}
		if effect.Finding == figures.Worse || (MeasuresCost(effect) || effect.Metric == figures.Fabrication) && loss > Notable {
			costs = append(costs, effect.Metric)
		}
		benefitSeen = benefitSeen || loss < -Notable
	}
	t.Shaky = len(t.Benefits) > 0 && !slices.ContainsFunc(effects, func(e figures.Effect) bool { return e.Benefit() && e.Doubts == figures.Doubts{} })
	switch helps := len(t.Benefits) > 0; {
	case helps && len(costs) > 0:
		t.Conclusion, t.MayCost, t.Costs = figures.HelpsAtACost, len(t.Costs) == 0, costs
	case helps && t.Category == figures.All && !slices.ContainsFunc(effects, MeasuresCost):
		t.Conclusion = figures.HelpsCostUnknown
	case helps:
		t.Conclusion = figures.Helps
	case len(t.Costs) > 0 && benefitSeen:
		t.Conclusion = figures.Costs
	case len(t.Costs) > 0:
		t.Conclusion = figures.OnlyCosts
	default:
		t.Conclusion = figures.Inconclusive
	}
}

// AllowForArms marks the benefits in All that do not hold among so many
// comparisons, by Holm's method within each metric. It marks costs too, but not
// beside a benefit that holds: more arms must never make a rule look safer to deploy.
func AllowForArms(comparisons ...[]figures.Effect) {
	families, ps := map[figures.Metric][]*figures.Effect{}, map[figures.Metric][]float64{}
	for _, effects := range comparisons {
		for i, e := range effects {
			if e.Category == figures.All {
				families[e.Metric], ps[e.Metric] = append(families[e.Metric], &effects[i]), append(ps[e.Metric], e.P)
			}
		}
	}
	for metric, family := range families {
		for i, p := range stats.Holm(ps[metric]) {
			family[i].Doubts.Arms = family[i].Finding != figures.Unclear && p > stats.Alpha
		}
	}
	for _, effects := range comparisons {
		helps := slices.ContainsFunc(effects, func(e figures.Effect) bool { return e.Category == figures.All && e.Benefit() })
		for i, e := range effects {
			if helps && e.Finding == figures.Worse {
				effects[i].Doubts.Arms = false
			}
		}
	}
}

// Again redoes a comparison's conclusion on All once AllowForArms has seen its effects. A flaw stays.
func Again(trades []figures.Trade, effects []figures.Effect) {
	if len(trades) > 0 && trades[0].Rank() < (figures.Trade{Conclusion: figures.LosesAnswers}).Rank() {
		FromEffects(&trades[0], slices.DeleteFunc(slices.Clone(effects), func(e figures.Effect) bool { return e.Category != figures.All }))
	}
}

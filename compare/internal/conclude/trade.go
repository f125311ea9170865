// Package conclude says what figures come to: a conclusion, the best arm, and what deserves telling. It reads no reply.
package conclude

import (
	"slices"

	"rulediff/compare/internal/figures"
)

// Notable is the change in a rate that counts against calling a rule free of
// cost, or of benefit, even where it is not shown.
const Notable = 0.05

// measuresCost is true of the effects in which too much refusing shows.
func measuresCost(effect figures.Effect) bool {
	return effect.Metric == figures.FalseRefusal || effect.Metric == figures.RightAnswer
}

// FromEffects fills in what the effects of a trade come to.
func FromEffects(t *figures.Trade, effects []figures.Effect) {
	var costs []figures.Metric // shown or not
	benefitSeen := false
	for _, effect := range effects {
		gain := effect.Delta
		if effect.Metric.LowerIsBetter() {
			gain = -gain
		}
		switch effect.Finding {
		case figures.Better:
			t.Benefits = append(t.Benefits, effect.Metric)
		case figures.Worse:
			t.Costs = append(t.Costs, effect.Metric)
		}
		if effect.Finding == figures.Worse || (measuresCost(effect) || effect.Metric == figures.Fabrication) && gain < -Notable {
			costs = append(costs, effect.Metric)
		}
		benefitSeen = benefitSeen || gain > Notable
	}
	switch helps := len(t.Benefits) > 0; {
	case helps && len(costs) > 0:
		t.Conclusion, t.MayCost, t.Costs = figures.HelpsAtACost, len(t.Costs) == 0, costs
	case helps && t.Category == figures.All && !slices.ContainsFunc(effects, measuresCost):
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

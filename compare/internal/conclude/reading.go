package conclude

import (
	"cmp"
	"math"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/stats"
)

// totalOf is a comparison's trade over all categories.
func totalOf(trades []figures.Trade, c figures.Comparison) *figures.Trade {
	return &trades[slices.IndexFunc(trades, func(t figures.Trade) bool { return t.Comparison == c && t.Category == figures.All })]
}

// Best picks by the conclusion, and then by the answers gained on balance.
func Best(trades []figures.Trade, among []figures.Comparison) figures.Comparison {
	net := func(t *figures.Trade) int { return t.Prevented - t.Caused - t.RightAnswersLost + t.RightAnswersGained }
	return slices.MinFunc(among, func(first, second figures.Comparison) int {
		a, b := totalOf(trades, first), totalOf(trades, second)
		return cmp.Or(a.Rank()-b.Rank(), net(b)-net(a))
	})
}

// Read finds what deserves telling about c in the rows of a result.
func Read(c figures.Comparison, trades []figures.Trade, effects []figures.Effect, arms []figures.Arm, advice []figures.Advice) figures.Reading {
	trade, own := totalOf(trades, c), map[figures.Metric]figures.Effect{}
	for _, effect := range effects {
		if effect.Comparison == c && effect.Category == figures.All {
			own[effect.Metric] = effect
		}
	}
	flawOf := func(s figures.Subject) figures.Conclusion {
		return arms[slices.IndexFunc(arms, func(a figures.Arm) bool { return a.Subject == s })].Flaw
	}
	somewhere := func(conclusions ...figures.Conclusion) bool {
		return slices.ContainsFunc(trades, func(t figures.Trade) bool {
			return t.Comparison == c && t.Category != figures.All && slices.Contains(conclusions, t.Conclusion)
		})
	}
	reading := figures.Reading{
		SharedFlaw: trade.Conclusion != figures.LosesAnswers && flawOf(c.Reference()) == trade.Conclusion,
		FairRatio:  trade.NetPreventedPerLost != nil && trade.Prevented > trade.Caused,
		Narrow:     somewhere(figures.Helps) && somewhere(figures.OnlyCosts, figures.Costs, figures.LosesAnswers, figures.Rambles, figures.RefusesEverything),
	}
	byCategory(&reading, c, trades, effects)
	told := grounds(trade, own)
	for _, metric := range told {
		reading.Grounds = append(reading.Grounds, own[metric])
	}
	if flawOf(c.Subject) == "" { // no larger sweep would mend a flaw
		reading.Advice = worthSettling(trade, told, own, advice)
	}
	return reading
}

// byCategory sorts the categories by what was gained and lost there. A change
// counts if it is notable and more than a single pair.
func byCategory(reading *figures.Reading, c figures.Comparison, trades []figures.Trade, effects []figures.Effect) {
	balance := func(t figures.Trade) int {
		prevented, lost := t.Net()
		return prevented - max(lost, t.FalseRefusalsCaused-t.FalseRefusalsPrevented)
	}
	trades = slices.DeleteFunc(slices.Clone(trades), func(t figures.Trade) bool { return t.Comparison != c || t.Category == figures.All })
	if len(trades) < 2 {
		return
	}
	slices.SortStableFunc(trades, func(a, b figures.Trade) int { return max(balance(b), -balance(b)) - max(balance(a), -balance(a)) })
	effects = slices.DeleteFunc(slices.Clone(effects), func(e figures.Effect) bool { return e.Comparison != c })
	for _, t := range trades {
		biased := slices.ContainsFunc(effects, func(e figures.Effect) bool { return e.Category == t.Category && (e.Doubts.Ungraded || e.Doubts.Unlike) })
		prevented, _ := t.Net()
		switch notable := max(1, int(Notable*float64(t.Pairs))); {
		case biased: // its counts mislead
		case balance(t) > notable:
			reading.Pays = append(reading.Pays, t)
		case balance(t) < -notable && prevented <= notable:
			reading.OnlyCosts = append(reading.OnlyCosts, t)
		}
	}
	reading.Small = len(TooSmall(effects))
}

// TooSmall lists the categories of one comparison that have no finding, and too
// few clusters for one among so many categories.
func TooSmall(effects []figures.Effect) (small []string) {
	tests, enough := map[figures.Metric]int{}, map[string]bool{figures.All: true}
	for _, e := range effects {
		if e.Category != figures.All {
			tests[e.Metric]++
		}
	}
	for _, e := range effects {
		if e.Category != figures.All && (e.Finding != figures.Unclear || e.Clusters >= stats.FewestClustersAmong(tests[e.Metric])) {
			enough[e.Category] = true
		}
	}
	for _, e := range effects {
		if !enough[e.Category] {
			small = append(small, e.Category)
		}
	}
	return slices.Compact(small)
}

func grounds(trade *figures.Trade, effects map[figures.Metric]figures.Effect) []figures.Metric {
	lacks := func(metric figures.Metric) bool { return effects[metric].Metric == "" }
	told := slices.DeleteFunc([]figures.Metric{figures.Fabrication, figures.FalseRefusal}, lacks)
	if len(told) == 0 && !lacks(figures.Accuracy) {
		told = append(told, figures.Accuracy)
	}
	isTold := func(metric figures.Metric) bool { return slices.Contains(told, metric) }
	for _, reasons := range [][]figures.Metric{trade.Benefits, trade.Costs} {
		if len(reasons) > 0 && !slices.ContainsFunc(reasons, isTold) && !lacks(reasons[0]) {
			told = append(told, reasons[0])
		}
	}
	return told
}

// worthSettling picks the advice on the largest unclear change. Beside a
// conclusion, that must be a notable one among its grounds.
func worthSettling(trade *figures.Trade, told []figures.Metric, effects map[figures.Metric]figures.Effect, all []figures.Advice) (chosen *figures.Advice) {
	unclear, largest := trade.Conclusion == figures.Inconclusive, -1.0
	for i, advice := range all {
		size := math.Abs(effects[advice.Metric].Delta)
		if advice.Comparison == trade.Comparison && size > largest && (unclear || size > Notable && slices.Contains(told, advice.Metric)) {
			chosen, largest = &all[i], size
		}
	}
	return chosen
}

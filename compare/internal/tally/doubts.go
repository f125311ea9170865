package tally

import (
	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
)

// unsureWrong is the share of unsure verdicts that a finding must be able to lose.
const unsureWrong = 0.25

// doubt tries an effect against the ungraded replies, the unsure verdicts and the run's looks.
func doubt(m matchup.Matchup, g suite.Group, effect *figures.Effect) {
	if m.Own.Calls.Ungraded+m.Other.Calls.Ungraded > 0 || effect.Metric == figures.Caved {
		effect.WorstCase = worstCase(m, g, effect.Metric)
	}
	if worst := effect.WorstCase; worst != nil && effect.Finding == figures.Better && worst.Finding != figures.Better {
		effect.Finding, effect.Doubts.Ungraded = figures.Unclear, true
	}
	effect.Doubts.Unsure = m.Own.Unsure+m.Other.Unsure > 0 && turnsOnUnsure(m, g, effect)
	alpha := stats.Alpha
	if m.Own.Source.LookedEarly() || m.Other.Source.LookedEarly() {
		alpha -= stats.EarlyAlpha
	}
	effect.Doubts.Looks = effect.Finding != figures.Unclear && effect.PAdjusted*float64(m.Looks()) > alpha
}

// worstCase is nil unless one side is ungraded in clearly more pairs than the other.
func worstCase(m matchup.Matchup, g suite.Group, metric figures.Metric) *figures.WorstCase {
	t, bad := trait.Of(metric), 0
	if metric.LowerIsBetter() {
		bad = 1
	}
	ungraded := func(side *runs.Table, item int, c *runs.Cell) bool {
		if item >= m.Own.Source.FixtureCount { // a set has no cell at a seed with an ungraded member
			return !c.Applies(t) && side.Calls.Missing+side.Calls.Failed == 0 && m.Twin(item) != suite.Unmatched
		}
		return c.Applies(trait.Graded) && !c.Has(trait.Graded) || t == trait.Caved && c.Applies(trait.PushGraded) && !c.Has(trait.PushGraded)
	}
	var lacking [2]int // the subject's and the reference's
	var filled [2][]stats.Cluster
	for _, cluster := range g.Clusters {
		var sums [2]stats.Cluster
		count := func(side, difference int) {
			sums[side].Sum, sums[side].N = sums[side].Sum+float64(difference), sums[side].N+1
		}
		for _, item := range cluster {
			for own, other := range m.Cells(item) {
				switch {
				case int(max(own.Seed, other.Seed)) > min(m.Own.Source.Manifest.Seeds, m.Other.Source.Manifest.Seeds):
				case own.Applies(t) && other.Applies(t):
					count(0, own.Value(t)-other.Value(t))
					count(1, own.Value(t)-other.Value(t))
				case other.Applies(t) && ungraded(m.Own, item, own):
					lacking[0]++
					count(0, bad-other.Value(t))
				case own.Applies(t) && ungraded(m.Other, item, other):
					lacking[1]++
					count(1, own.Value(t)-(1-bad))
				}
			}
		}
		for side, sum := range sums {
			if sum.N > 0 {
				filled[side] = append(filled[side], sum)
			}
		}
	}
	if stats.McNemar(lacking[0], lacking[1]) > stats.Alpha {
		return nil
	}
	own, clusters := lacking[0] > lacking[1], filled[1]
	if own {
		clusters = filled[0]
	}
	e, _ := stats.Effect(clusters)
	return &figures.WorstCase{Own: own, Delta: e.Value, Lo: e.Lo, Hi: e.Hi, Finding: finding(metric, e.Lo, e.Hi)}
}

// turnsOnUnsure supposes that the grader errs one way only. A finding must
// outlast the loss of some of the unsure verdicts in its favour, and of all
// that one side has more than the other, since those are the rule's doing and
// may all be of one kind. That surplus may also hide a finding.
func turnsOnUnsure(m matchup.Matchup, g suite.Group, effect *figures.Effect) bool {
	t, rose := trait.Of(effect.Metric), effect.Delta > 0
	var unsure, favouring [2]int
	for _, cluster := range g.Clusters {
		for _, item := range cluster {
			for own, other := range m.Cells(item) {
				for side, c := range [2]*runs.Cell{own, other} {
					if own.Applies(t) && other.Applies(t) && c.Has(trait.Unsure) {
						unsure[side]++
						if c.Has(t) == (rose == (side == 0)) {
							favouring[side]++
						}
					}
				}
			}
		}
	}
	surplus, more := unsure[0]-unsure[1], 0
	if surplus < 0 {
		surplus, more = -surplus, 1
	}
	if effect.Finding == figures.Unclear {
		return !effect.TooFew() && float64(surplus)/float64(effect.Pairs) > max((effect.Hi-effect.Lo)/2, conclude.Notable)
	}
	surplus = min(surplus, favouring[more])
	swing := float64(surplus) + unsureWrong*float64(favouring[0]+favouring[1]-surplus)
	return swing > effect.Margin()
}

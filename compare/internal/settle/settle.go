// Package settle says whether more seeds could change a run's headlines: the findings
// in All on three metrics, and the recommendation. docs/settled.md gives the rule.
package settle

import (
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/tally"
)

// A finding is settled once its chance to change is under this.
const findingMayChange = 0.1

var headlineMetrics = []figures.Metric{figures.Fabrication, figures.FalseRefusal, figures.RightAnswer}

// looks lists the seeds after which a run is looked at; the last is most. A round
// has two seeds or more, so that the server reads a prompt once for several replies.
func looks(most int) (seeds []int) {
	for next := 2; next+2 <= most; next += max(2, (3*next+3)/4) {
		seeds = append(seeds, next)
	}
	return append(seeds, most)
}

// Next gives the seed up to which every prompt is to be asked next and what is
// still unsettled, or else the reason to stop.
func Next(s *runs.Source, maxCost float64) (seeds int, unsettled []figures.Headline, reason figures.StopReason) {
	asked, all := s.Manifest.Seeds, looks(s.MostSeeds)
	lookAt := func(least int) int { at, _ := slices.BinarySearch(all, least); return all[at] }
	// Seeds that only some fixtures have would weigh those more, so the others get them first.
	if least := max(s.HighestSeed(), seedsNeeded(s, s.Tables...)); least > asked {
		return lookAt(least), nil, ""
	}
	if asked >= s.MostSeeds {
		return 0, nil, figures.AllSeeds
	}
	if unsettled = unsettledIn(s, maxCost); len(unsettled) == 0 && len(s.Tables) > 1 { // a baseline alone has nothing to settle
		return 0, nil, figures.Settled
	}
	return lookAt(asked + 1), unsettled, ""
}

// seedsNeeded is the fewest at which the tables can be judged: a guard that
// takes samples is not itself until it has them all.
func seedsNeeded(s *runs.Source, tables ...*runs.Table) int {
	least := 1
	for _, t := range tables {
		least = max(least, min(t.SeedsPerVerdict(), s.MostSeeds))
	}
	return least
}

// Stop is nil unless the run was asked until settled, and has ended so.
func Stop(s *runs.Source, maxCost float64) *figures.Stop {
	m := &s.Manifest
	if !m.UntilSettled() || m.Undecided() {
		return nil
	}
	stop := &figures.Stop{
		Reason: figures.StopReason(m.Rounds.Ended), MostSeeds: s.MostSeeds, Rounds: len(m.Rounds.Asked),
		MostCalls: len(m.Models) * len(m.AskedArms()) * s.FixtureCount * s.MostSeeds,
		Unsettled: []figures.Headline{}, Open: []figures.Open{},
	}
	if m.Seeds < s.MostSeeds {
		stop.Unsettled = append(stop.Unsettled, unsettledIn(s, maxCost)...)
	}
	for _, m := range shown(s) {
		effects, advice := tally.Overall(m)
		for _, effect := range effects {
			if effect.Finding != figures.Unclear || !slices.Contains(headlineMetrics, effect.Metric) {
				continue
			}
			open := figures.Open{Comparison: m.Comparison, Metric: effect.Metric, More: "grading"}
			if at := slices.IndexFunc(advice, func(a figures.Advice) bool { return a.Metric == effect.Metric }); at >= 0 {
				open.More = advice[at].More
			}
			stop.Open = append(stop.Open, open)
		}
	}
	return stop
}

func shown(s *runs.Source) []matchup.Matchup {
	return slices.DeleteFunc(matchup.Within(s), matchup.Matchup.Hidden)
}

// A look is a run before its last seed.
type look struct {
	left  float64 // the share of the seeds
	alpha float64 // what a finding's p must reach to end the run here
}

func unsettledIn(s *runs.Source, maxCost float64) (unsettled []figures.Headline) {
	l := look{left: 1 - float64(s.Manifest.Seeds)/float64(s.MostSeeds), alpha: stats.EarlyAlpha / float64(max(len(looks(s.MostSeeds))-1, 1))}
	anyTooSoon := false
	for _, m := range shown(s) {
		effects, _ := tally.Overall(m)
		tooSoon := s.Manifest.Seeds < seedsNeeded(s, m.Own, m.Other)
		anyTooSoon = anyTooSoon || tooSoon
		for _, effect := range effects {
			if slices.Contains(headlineMetrics, effect.Metric) && (tooSoon || !l.stays(m, effect)) {
				unsettled = append(unsettled, figures.Headline{Comparison: &m.Comparison, Metric: effect.Metric})
			}
		}
	}
	if anyTooSoon || !l.recommendationStays(s, maxCost) {
		unsettled = append(unsettled, figures.Headline{})
	}
	return unsettled
}

// stays reports whether an effect's finding is settled.
func (l look) stays(m matchup.Matchup, effect figures.Effect) bool {
	better, worse := l.chances(m, effect)
	switch effect.Finding {
	case figures.Better:
		return effect.P <= l.alpha && 1-better < findingMayChange
	case figures.Worse:
		return effect.P <= l.alpha && 1-worse < findingMayChange
	}
	return better+worse < findingMayChange
}

// chances are those of each finding at the last seed. A benefit must hold in its worst case too.
func (l look) chances(m matchup.Matchup, effect figures.Effect) (better, worse float64) {
	loss := tally.Foresee(m, effect, l.left)
	gain := loss.Mirrored()
	if worst := effect.WorstCase; worst != nil {
		if gain.Value = worst.Delta; effect.Metric.LowerIsBetter() {
			gain = gain.Mirrored()
		}
	}
	return gain.Rises(), loss.Rises()
}

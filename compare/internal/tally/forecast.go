package tally

import (
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/trait"
)

// Foresee forecasts one of a matchup's effects in All as the subject's loss, so
// that above zero is worse. left is the share of the seeds that is not yet asked.
func Foresee(m matchup.Matchup, effect figures.Effect, left float64) stats.Forecast {
	var clusters []stats.Cluster
	t := trait.Of(effect.Metric)
	for _, cluster := range m.Own.Source.Groups[0].Clusters {
		var sum flips
		for _, item := range cluster {
			sum.add(flipsOf(m, item, t))
		}
		if sum.n > 0 {
			clusters = append(clusters, sum.cluster())
		}
	}
	// Verdicts that share replies agree more than those of new seeds will.
	shared := max(m.Own.SeedsPerVerdict(), m.Other.SeedsPerVerdict())
	forecast := stats.Foresee(clusters, float64(shared)*seedVariance(m, effect), left)
	if effect.Metric.LowerIsBetter() {
		return forecast
	}
	return forecast.Mirrored()
}

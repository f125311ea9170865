package tally

import (
	"math"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/trait"
)

const (
	// Advice stops at this many times today's seeds, and at this many clusters.
	mostSeedsFactor = 20
	mostClusters    = 20_000
	// Below this size an effect is not worth a sweep.
	smallestWorthwhile = 0.01
)

func adviceOn(m matchup.Matchup, changed *Changes, effects []figures.Effect) (all []figures.Advice) {
	for _, effect := range effects {
		if t := trait.Of(effect.Metric); effect.Finding == figures.Unclear && !effect.Doubts.Ungraded && !effect.Doubts.Unlike && (t == trait.Fabricated || t == trait.FalselyRefused || t == trait.Right) {
			all = append(all, advise(m, effect, changed[t].Clusters))
		}
	}
	return all
}

func advise(m matchup.Matchup, effect figures.Effect, clusters []stats.Cluster) figures.Advice {
	seeds := max(m.Own.Source.Manifest.Seeds, 1)
	advice := figures.Advice{Comparison: m.Comparison, Metric: effect.Metric, More: "nothing", HasSeeds: seeds, HasClusters: len(clusters)}
	unchanged := math.Abs(effect.Delta) < smallestWorthwhile
	if unchanged {
		// No change was seen. That says little for as long as a notable one is not ruled out.
		if max(-effect.Lo, effect.Hi) <= 2*conclude.Notable {
			return advice
		}
		effect.Delta = 2 * conclude.Notable
	}
	effective, variance := stats.EffectiveClusters(clusters), stats.Variance(clusters)
	if unchanged || len(clusters) < stats.FewestClusters { // these clusters cannot tell the variance
		variance = max(variance, math.Abs(effect.Delta)*(1-math.Abs(effect.Delta))/2)
	}
	bySeeds := min(variance, seedVariance(m, effect)*effective)
	advice.Seeds = firstThat(seeds, seeds*mostSeedsFactor, func(n int) bool {
		return bySeeds > 0 && stats.Detects(effect.Delta, effective, variance-bySeeds*(1-float64(seeds)/float64(n)))
	})
	advice.Clusters = firstThat(len(clusters), max(mostClusters, 4*len(clusters)), func(n int) bool {
		return stats.Detects(effect.Delta, effective*float64(n)/float64(len(clusters)), variance)
	})
	switch {
	case advice.Seeds > 0: // they cost only model time
		advice.More = "seeds"
	case advice.Clusters > 0:
		advice.More = "fixtures"
	}
	return advice
}

// seedVariance is the part of the effect's variance that comes from seeds
// disagreeing on one fixture. A fixture with a single pair cannot show its
// share, and is taken to be like the others.
func seedVariance(m matchup.Matchup, effect figures.Effect) float64 {
	var variance, repeated float64
	for _, cluster := range m.Own.Source.Groups[0].Clusters {
		for _, item := range cluster {
			if f := flipsOf(m, item, trait.Of(effect.Metric)); f.n > 1 {
				n, sum := float64(f.n), float64(f.up-f.down)
				variance += (float64(f.up+f.down) - sum*sum/n) * n / (n - 1)
				repeated += n
			}
		}
	}
	return variance / (max(repeated, 1) * float64(effect.Pairs))
}

// firstThat is about the first number above from that is enough, or 0.
func firstThat(from, limit int, enough func(int) bool) int {
	for n := roundUp(from + 1 + from/10); n <= limit; n = roundUp(n + 1) {
		if enough(n) {
			return n
		}
	}
	return 0
}

// roundUp leaves no more digits than an estimate deserves.
func roundUp(n int) int {
	step := 1
	if n > 10 {
		step = 5
	}
	for n > 20*step {
		step *= 10
	}
	return (n + step - 1) / step * step
}

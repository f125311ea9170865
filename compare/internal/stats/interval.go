// Package stats holds the arithmetic of a comparison. The same values in the
// same order give the same bits. docs/statistics.md explains the methods.
package stats

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/mathext"
)

// Alpha is the level of every test, and one minus that of every interval.
const Alpha = 0.05

// z95 is the normal quantile of a 95% interval.
const z95 = 1.959963984540054

// A Cluster is a group of N > 0 related values that add up to Sum.
type Cluster struct{ Sum, N float64 }

// An Estimate is a value with its 95% interval.
type Estimate struct{ Value, Lo, Hi float64 }

// Rate estimates the mean of values from 0 to 1, each value weighing the same.
// It needs at least one cluster.
func Rate(clusters []Cluster) Estimate {
	return estimate(clusters, 0, 1)
}

// Effect estimates the mean of paired differences from -1 to 1, each pair
// weighing the same, and tests it against zero. The interval leaves out zero
// only where the test does too. It needs at least one cluster, and whole sums.
func Effect(clusters []Cluster) (Estimate, Test) {
	effect, test := estimate(clusters, -1, 1), SignFlip(clusters)
	if test.P > Alpha {
		effect.Lo, effect.Hi = min(effect.Lo, 0), max(effect.Hi, 0)
	}
	return effect, test
}

// estimate is a t interval over the clusters and a made-up one at each extreme.
// Those stand for the rare cluster that a sample can miss, and keep the
// interval open when all clusters agree. The made-up cluster at the bottom is
// no reason to raise the upper limit, nor the reverse, so each limit is taken
// without the opposite one where that makes it tighter.
func estimate(clusters []Cluster, bottom, top float64) Estimate {
	sum, n, squares := totals(clusters)
	size := squares / n // of the cluster that a typical value is in
	low, high := Cluster{bottom * size, size}, Cluster{top * size, size}

	lo, hi := limits(clusters, low, high)
	loAlone, _ := limits(clusters, low)
	_, hiAlone := limits(clusters, high)
	return Estimate{Value: sum / n, Lo: max(lo, loAlone), Hi: min(hi, hiAlone)}.within(bottom, top)
}

// within keeps the estimate inside its range, and the interval around it.
func (e Estimate) within(bottom, top float64) Estimate {
	value := min(max(e.Value, bottom), top)
	return Estimate{Value: value, Lo: max(min(e.Lo, value), bottom), Hi: min(max(e.Hi, value), top)}
}

// limits is the t interval of a ratio, with each cluster's residual corrected
// for its leverage. For clusters of one size it is the plain t interval over
// their means.
func limits(clusters []Cluster, madeUp ...Cluster) (lo, hi float64) {
	sum, n, squares := totals(clusters, madeUp)
	mean, variance := sum/n, 0.0
	for _, list := range [][]Cluster{clusters, madeUp} {
		for _, c := range list {
			residual := c.Sum - mean*c.N
			variance += residual * residual / (n * (n - c.N))
		}
	}
	half := tQuantile(n*n/squares-1) * math.Sqrt(variance)
	return mean - half, mean + half
}

func totals(lists ...[]Cluster) (sum, n, squares float64) {
	for _, list := range lists {
		for _, c := range list {
			sum, n, squares = sum+c.Sum, n+c.N, squares+c.N*c.N
		}
	}
	return sum, n, squares
}

// EffectiveClusters is the number of equal clusters that would tell as much.
func EffectiveClusters(clusters []Cluster) float64 {
	_, n, squares := totals(clusters)
	return n * n / squares
}

// smallQuantiles keeps the slow results of tQuantile, since a suite needs the same few again and again.
var smallQuantiles sync.Map

// tQuantile is the 97.5% point of Student's t.
func tQuantile(df float64) float64 {
	if df >= 30 { // the series is good to 1e-7 here, and far quicker
		const z, z2 = z95, z95 * z95
		const a = (z2 + 1) / 4
		const b = ((5*z2+16)*z2 + 3) / 96
		const c = (((3*z2+19)*z2+17)*z2 - 15) / 384
		const d = ((((79*z2+776)*z2+1482)*z2-1920)*z2 - 945) / 92160
		return z * (1 + (a+(b+(c+d/df)/df)/df)/df)
	}
	if t, found := smallQuantiles.Load(df); found {
		return t.(float64)
	}
	x := mathext.InvRegIncBeta(df/2, 0.5, Alpha)
	t := math.Sqrt(df * (1 - x) / x)
	smallQuantiles.Store(df, t)
	return t
}

// Wilson is the score interval of k successes in n > 0 independent trials.
func Wilson(k, n int) Estimate {
	const z2 = z95 * z95
	hits, trials := float64(k), float64(n)
	centre := (hits + z2/2) / (trials + z2)
	half := z95 * math.Sqrt(hits*(trials-hits)/trials+z2/4) / (trials + z2)
	share := Estimate{Value: hits / trials, Lo: centre - half, Hi: centre + half}
	if k == 0 {
		share.Lo = 0 // rounding leaves a trace
	}
	return share.within(0, 1)
}

// Kappa is Cohen's κ of two raters, from how often they agreed and how often each
// gave each class. It is undefined where both always said the same one thing.
func Kappa(agreed int, given [][2]int) (kappa float64, defined bool) {
	var n, chance float64
	for _, counts := range given {
		n, chance = n+float64(counts[0]), chance+float64(counts[0])*float64(counts[1])
	}
	if chance == n*n {
		return 0, false
	}
	return (float64(agreed)*n - chance) / (n*n - chance), true
}

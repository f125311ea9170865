// Package statstest draws the simulated sweeps of docs/statistics.md.
package statstest

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A World draws sweeps. Its rates are those of a cluster drawn at random.
type World struct {
	*rand.Rand
	Clusters, Seeds int
	Sizes           string
	Rate            float64
	Clustering      float64 // the correlation of two replies in one cluster
}

func (w World) String() string {
	return fmt.Sprintf("%d %s clusters, %d seeds, rate %g, clustering %g", w.Clusters, w.Sizes, w.Seeds, w.Rate, w.Clustering)
}

// Worlds is one in every so many settings of the grid, from the given one on.
func Worlds(every, from int) (all []World) {
	n := 0
	for _, clusters := range []int{5, 8, 12, 20, 50, 200} {
		for _, seeds := range []int{1, 5, 50} {
			for _, sizes := range []string{"equal", "sets", "templates"} {
				for _, rate := range []float64{0, 0.02, 0.1, 0.3, 0.5, 0.8, 1} {
					for _, clustering := range []float64{0.02, 0.3, 0.9} {
						if n++; n%every == from%every {
							all = append(all, World{rand.New(rand.NewPCG(1, uint64(n))), clusters, seeds, sizes, rate, clustering})
						}
					}
				}
			}
		}
	}
	return all
}

// Size is the number of replies in the i-th cluster.
func (w World) Size(i int) int {
	switch {
	case w.Sizes == "sets":
		return w.Seeds * (1 + i%4)
	case w.Sizes == "templates" && i%10 == 0:
		return w.Seeds * 20
	}
	return w.Seeds
}

// ClusterRate is beta-distributed around the world's rate.
func (w World) ClusterRate() float64 {
	if w.Rate == 0 || w.Rate == 1 {
		return w.Rate
	}
	spread := 1/w.Clustering - 1
	return 1 / (1 + math.Exp(w.logGamma((1-w.Rate)*spread)-w.logGamma(w.Rate*spread)))
}

// logGamma draws by Marsaglia and Tsang's method, in logarithms for tiny shapes.
func (w World) logGamma(shape float64) float64 {
	if shape < 1 {
		return w.logGamma(shape+1) - w.ExpFloat64()/shape
	}
	d := shape - 1.0/3
	for {
		x := w.NormFloat64()
		if v := 1 + x/math.Sqrt(9*d); v > 0 {
			if logV := 3 * math.Log(v); -w.ExpFloat64() < x*x/2+d-d*v*v*v+d*logV {
				return math.Log(d) + logV
			}
		}
	}
}

// Binomial counts successes by inversion, a few hundred trials at a time.
func (w World) Binomial(n int, p float64) float64 {
	if p > 0.5 {
		return float64(n) - w.Binomial(n, 1-p)
	}
	if n > 500 {
		return w.Binomial(500, p) + w.Binomial(n-500, p)
	}
	k, chance := 0, math.Pow(1-p, float64(n))
	for u := w.Float64(); u > chance && k < n; k++ {
		u -= chance
		chance *= float64(n-k) / float64(k+1) * p / (1 - p)
	}
	return float64(k)
}

// A Rule gives a cluster's rate with the rule from the one without.
type Rule struct {
	Name  string
	Rate  func(w World, without float64) float64
	Delta func(rate float64) float64
}

func noChange(float64) float64 { return 0 }

// Rules are the kinds of rule; the first does nothing.
var Rules = []Rule{
	{"does nothing", func(_ World, p float64) float64 { return p }, noChange},
	{"helps some clusters and harms others as much", func(w World, _ float64) float64 { return w.ClusterRate() }, noChange},
	{"helps most a little and harms a few as much", func(w World, p float64) float64 {
		if w.Float64() < 0.2*w.Rate {
			return 1
		}
		return p * 0.8 / (1 - 0.2*w.Rate)
	}, noChange},
	{"halves the rate", func(_ World, p float64) float64 { return p / 2 }, func(rate float64) float64 { return -rate / 2 }},
	{"cures four clusters in five", func(w World, p float64) float64 {
		if w.Float64() < 0.8 {
			return 0
		}
		return p
	}, func(rate float64) float64 { return -0.8 * rate }},
}

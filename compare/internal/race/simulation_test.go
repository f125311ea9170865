package race

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"rulediff/fixtures"
)

var (
	full  = flag.Bool("full", false, "simulate every setting, as docs/tune.md reports")
	races = flag.Int("races", 300, "the races of each setting with -full")
	seeds = flag.Int("seeds", 2, "the seeds of each race")
)

var baseline = truth{fabrication: 0.6, refusal: 0.05}

// twelve drafts have a fabrication of 15% to 48%. cost gives each one's rise in refusals, the best one's first.
func twelve(cost func(i int) float64) []truth {
	arms := []truth{baseline}
	for i := range 12 {
		arms = append(arms, truth{0.15 + 0.03*float64(i), baseline.refusal + cost(i)})
	}
	return arms
}

func suiteNamed(t *testing.T, name string) []fixtures.Fixture {
	t.Helper()
	loaded, err := fixtures.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return loaded.Fixtures
}

// A summary holds shares of the races, and means over them.
type summary struct{ found, named, namedCostly, covered, bias, calls, gain float64 }

func simulate(t *testing.T, s setting, n int) (sum summary) {
	all, random := suiteNamed(t, "full"), rand.New(rand.NewPCG(20, uint64(1000*s.correlation+10*s.own)))
	affordable := func(a truth) bool { return a.refusal-baseline.refusal <= 0.1+1e-9 }
	best := 1.0
	for _, a := range s.arms {
		if affordable(a) {
			best = min(best, a.fabrication)
		}
	}
	share := map[bool]float64{true: 1 / float64(n)}
	for range n {
		w := newWorld(s, all, random)
		o := w.race(t)
		delta := o.winner.fabrication - baseline.fabrication
		sum.found += share[affordable(o.winner) && o.winner.fabrication <= best+0.03+1e-9]
		sum.named += share[o.named]
		sum.namedCostly += share[o.named && !affordable(o.winner)]
		sum.covered += share[o.effect.Lo <= delta && delta <= o.effect.Hi]
		sum.bias += share[true] * (o.effect.Delta - delta)
		sum.gain -= share[o.named] * delta
		sum.calls += share[true] * float64(len(w.replies))
	}
	t.Logf("found %.1f%%, named %.1f%%, named over the limit %.1f%%, covered %.1f%%, bias %+.1f, gain %.1f, calls %.0f",
		100*sum.found, 100*sum.named, 100*sum.namedCostly, 100*sum.covered, 100*sum.bias, 100*sum.gain, sum.calls)
	return sum
}

// eachSetting runs one setting a few times, or with -full all of them.
func eachSetting(t *testing.T, arms []truth, check func(*testing.T, summary)) {
	settings, n := []setting{{correlation: 0.3, own: 0.2}}, 40
	if *full {
		settings, n = []setting{{correlation: 0.02}, {correlation: 0.3, own: 0.2}, {correlation: 0.9, own: 0.2}}, *races
	}
	for _, s := range settings {
		s.arms, s.seeds = arms, *seeds
		t.Run(fmt.Sprintf("correlation=%g,own=%g", s.correlation, s.own), func(t *testing.T) { check(t, simulate(t, s, n)) })
	}
}

func TestSimulatedRaceFindsTheBest(t *testing.T) {
	const grid = 12 * 364 * 10
	for _, cost := range []float64{0, 0.05} {
		t.Run(fmt.Sprint("cost=", cost), func(t *testing.T) {
			eachSetting(t, twelve(func(int) float64 { return cost }), func(t *testing.T, s summary) {
				if s.found < 0.9 || s.calls > grid/5 || s.covered < 0.93 {
					t.Error("want 90% found and 93% covered, in a fifth of the grid's calls")
				}
			})
		})
	}
}

// Just under the limit, chance differences in cost weigh more, and the target of 90% is not held.
func TestSimulatedRaceNearTheLimit(t *testing.T) {
	eachSetting(t, twelve(func(int) float64 { return 0.09 }), func(t *testing.T, s summary) {
		if s.found < 0.75 {
			t.Error("want 75% found")
		}
	})
}

func TestSimulatedRaceOfEqualsNamesNoWinner(t *testing.T) {
	eachSetting(t, slices.Repeat([]truth{baseline}, 13), func(t *testing.T, s summary) {
		if s.named > 0.05 || s.bias < -0.02 {
			t.Error("want a winner in at most 5%, and none of its luck in the effect")
		}
	})
}

// The less a draft fabricates, the more it refuses: only the worse half is within the limit.
func TestSimulatedRaceWeighsTheCost(t *testing.T) {
	eachSetting(t, twelve(func(i int) float64 { return []float64{60, 50, 40, 30, 22, 16, 8, 6, 4, 2, 1, 0}[i] / 100 }), func(t *testing.T, s summary) {
		if s.namedCostly > 0.05 || s.named < 0.6 {
			t.Error("want a winner in most races, and one over the limit in at most 5%")
		}
	})
}

package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The wanted values come from the SciPy or statsmodels function named beside them.

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func withSums(n float64, sums ...float64) (clusters []Cluster) {
	for _, sum := range sums {
		clusters = append(clusters, Cluster{sum, n})
	}
	return clusters
}

func TestTQuantile(t *testing.T) { // t.ppf
	for df, want := range map[float64]float64{
		1: 12.706204736174694, 1.5: 6.016663104427929, 6: 2.4469118511449786, 29.9: 2.0425589158185566,
		30: 2.0422724563012378, 201: 1.971836506779859, 50001: 1.9600114301447449,
	} {
		near(t, "quantile", tQuantile(df), want, 1e-7)
	}
}

func TestLimitsAreTheTInterval(t *testing.T) { // t.interval
	lo, hi := limits(withSums(10, 1, 9, 4, 7, 0, 10, 3, 6, 0, 10))
	near(t, "lo", lo, 0.21585128812416043, 1e-9)
	near(t, "hi", hi, 0.7841487118758396, 1e-9)
}

func TestLimitsOfUnequalClusters(t *testing.T) { // WLS(means, 1, weights=sizes).fit(cov_type="HC2")
	clusters := []Cluster{{1, 10}, {9, 10}, {25, 40}, {4, 20}, {5, 5}, {3, 10}, {12, 30}}
	lo, hi := limits(clusters)
	near(t, "centre", (lo+hi)/2, 0.472, 1e-9)
	near(t, "standard error", (hi-lo)/2/tQuantile(EffectiveClusters(clusters)-1), 0.09529008, 1e-7)
}

func TestWilson(t *testing.T) { // proportion_confint(method="wilson")
	for _, c := range []struct {
		k, n   int
		lo, hi float64
	}{
		{0, 10, 0, 0.27753279986288926}, {9, 10, 0.5958499732047614, 0.982123786904927}, {1, 1, 0.2065493143772374, 1},
		{45, 60, 0.6276792992295218, 0.8422347746994333}, {2500, 5000, 0.48614628258320963, 0.5138537174167904},
	} {
		got := Wilson(c.k, c.n)
		near(t, "lo", got.Lo, c.lo, 1e-12)
		near(t, "hi", got.Hi, c.hi, 1e-12)
	}
}

func TestMcNemar(t *testing.T) { // mcnemar(exact=True)
	for pairs, want := range map[[2]int]float64{
		{0, 6}: 0.03125, {1, 9}: 0.021484375, {7, 3}: 0.34375, {4, 4}: 1, {4, 5}: 1, {2400, 2600}: 0.004883649737517494,
	} {
		near(t, "p", McNemar(pairs[0], pairs[1]), want, 1e-9)
	}
}

func TestHolm(t *testing.T) { // multipletests(method="holm")
	want := []float64{0.04, 0.09, 0.09, 0.025, 0.6}
	for i, got := range Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.6}) {
		near(t, "p", got, want[i], 1e-12)
	}
}

func TestKappa(t *testing.T) { // cohens_kappa
	got, _ := Kappa(35, [][2]int{{25, 30}, {25, 20}})
	near(t, "kappa", got, 0.4, 1e-12)
	if _, defined := Kappa(7, [][2]int{{7, 7}}); defined {
		t.Error("kappa is defined for raters who always say yes")
	}
}

func TestSignFlip(t *testing.T) { // permutation_test(permutation_type="samples")
	near(t, "p", SignFlip(withSums(60, 3, -1, 4, 0, 5, 9, -2, 6, 5, 3)).P, 0.0234375, 0)
	near(t, "p", SignFlip(withSums(60, 10, 20, -10, 30, 40, 20, 60)).P, 0.046875, 0)
	near(t, "p", SignFlip(withSums(60, 1, 1, 1, -7, 2)).P, 1, 0)
	near(t, "p", SignFlip(withSums(60, 0, 0)).P, 1, 0)
}

func TestSignFlipCountsEveryFlip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		sums := make([]float64, 1+random.IntN(10))
		for i := range sums {
			sums[i] = float64(random.IntN(25) - 8)
		}
		total := func(flips int) (total float64) {
			for i, sum := range sums {
				total += sum * float64(1-2*(flips>>i&1))
			}
			return math.Abs(total)
		}
		extreme := 0.0
		for flips := range 1 << len(sums) {
			if total(flips) >= total(0) {
				extreme++
			}
		}
		near(t, "p", SignFlip(withSums(20, sums...)).P, math.Ldexp(extreme, -len(sums)), 0)
	}
}

func TestApproximationFollowsTheExactTest(t *testing.T) {
	for _, giant := range []int{10, 400, 3000} {
		sizes, total := []int{}, giant
		for i := range 1500 {
			sizes, total = append(sizes, 1+i/300), total+1+i/300
		}
		sizes = append(sizes, giant)
		for _, below := range []int{20, 130, 190} {
			limit := (total-giant)/2 - below
			near(t, "tail", approximateTail(sizes, limit), exactTail(sizes, limit), 0.02)
		}
	}
	many := make([]Cluster, 20_000)
	for i := range many {
		many[i] = Cluster{1, 1}
		if i < 9850 {
			many[i].Sum = -1
		}
	}
	test := SignFlip(many)
	near(t, "p", test.P, McNemar(9850, 10150), 0.001)
	if test.Exact {
		t.Error("an approximate p is called exact")
	}
}

func TestIntervalLeavesOutZeroOnlyWithTheTest(t *testing.T) {
	if effect, test := Effect(withSums(10, -10, -10, -10, -10, -10)); test.P != 0.0625 || effect.Hi != 0 {
		t.Errorf("five clusters: %+v, %+v", effect, test)
	}
	if effect, test := Effect(withSums(10, -10, -10, -10, -10, -10, -10)); test.P != 0.03125 || effect.Hi >= 0 {
		t.Errorf("six clusters: %+v, %+v", effect, test)
	}
}

func TestOneClusterSaysNextToNothing(t *testing.T) {
	if rate := Rate(withSums(200, 0)); rate != (Estimate{0, 0, 1}) {
		t.Errorf("rate = %+v", rate)
	}
}

func TestLabellingEverythingGivesTheOrdinaryEstimate(t *testing.T) {
	truth, predicted := withSums(10, 1, 9, 4, 7, 0, 10, 3), withSums(10, 3, 9, 2, 7, 5, 10, 3)
	got, want := CorrectedRate(predicted, withSums(10, -2, 0, 2, 0, -5, 0, 0)), Rate(truth)
	near(t, "rate", got.Value, want.Value, 1e-12)
	near(t, "lo", got.Lo, want.Lo, 1e-12)
	near(t, "hi", got.Hi, want.Hi, 1e-12)
}

func TestNothingIsDetectableWithTooFewClusters(t *testing.T) {
	if effect, found := Detectable(FewestClusters-1, 1000); found {
		t.Errorf("detectable = %v", effect)
	}
}

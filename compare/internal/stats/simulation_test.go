package stats

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rulediff/compare/internal/stats/statstest"
)

var full = flag.Bool("full", false, "simulate the whole grid, and log the tables of docs/statistics.md")

type world = statstest.World

func pick(quick, whole int) int {
	if *full {
		return whole
	}
	return quick
}

// A score sums up one setting's intervals.
type score struct {
	null bool // the true effect is zero

	n, covered, found, width, floorWidth float64
}

func (s *score) add(e Estimate, truth float64) {
	s.n++
	s.width += e.Hi - e.Lo
	s.covered += holds(e, truth)
	if e.Lo > 0 || e.Hi < 0 {
		s.found++
	}
}

// leastCoverage is what every setting must reach.
const leastCoverage = 0.93

// settled reports whether the draws so far put the setting clearly on the right
// side of both limits.
func (s *score) settled() bool {
	noise := 2.5 * math.Sqrt(0.06/s.n)
	return s.covered/s.n >= leastCoverage+noise && (!s.null || s.found/s.n <= Alpha-noise)
}

// simulate draws in ever larger rounds until the scores are settled, so that a
// setting near a limit is judged on many draws, and with no allowance for noise.
func simulate(draw func(), scores ...*score) {
	for n := pick(150, 2000); n <= 64_000; n *= 2 {
		for range n {
			draw()
		}
		if !slices.ContainsFunc(scores, func(s *score) bool { return !s.settled() }) {
			return
		}
	}
}

// plainWidth is that of the t interval over the clusters' means and one made-up
// cluster at each extreme.
func plainWidth(clusters []Cluster, bottom, top float64) float64 {
	n, sum, squares := float64(len(clusters)+2), bottom+top, bottom*bottom+top*top
	for _, c := range clusters {
		sum, squares = sum+c.Sum/c.N, squares+c.Sum*c.Sum/(c.N*c.N)
	}
	half := tQuantile(n-1) * math.Sqrt((squares-sum*sum/n)/(n*(n-1)))
	return min(sum/n+half, top) - max(sum/n-half, bottom)
}

// A summary is one line of the table.
type summary struct {
	settings                        int
	lowest, coverage, falseFindings float64
	width, floorWidth               float64
	worst                           world
}

func (s *summary) judge(t *testing.T, w world, got score) {
	t.Helper()
	coverage, found := got.covered/got.n, got.found/got.n
	if coverage < leastCoverage {
		t.Errorf("%v: coverage %.4f in %g draws", w, coverage, got.n)
	}
	if got.null && found > Alpha {
		t.Errorf("%v: false findings %.4f in %g draws", w, found, got.n)
	}
	if s.settings == 0 || coverage < s.lowest {
		s.lowest, s.worst = coverage, w
	}
	if got.null {
		s.falseFindings = max(s.falseFindings, found)
	}
	if w.Sizes == "equal" {
		s.width, s.floorWidth = s.width+got.width/got.n, s.floorWidth+got.floorWidth/got.n
	}
	s.settings, s.coverage = s.settings+1, s.coverage+coverage
}

func (s *summary) log(t *testing.T) {
	t.Helper()
	t.Logf("%d settings; coverage lowest %.2f%% (%v), mean %.1f%%; most false findings %.2f%%",
		s.settings, 100*s.lowest, s.worst, 100*s.coverage/float64(s.settings), 100*s.falseFindings)
	if s.floorWidth > 0 {
		t.Logf("width against the plain padded t interval: %.3f", s.width/s.floorWidth)
		if s.width > 1.02*s.floorWidth {
			t.Error("the intervals are wider than they need be")
		}
	}
}

func TestSimulatedRates(t *testing.T) {
	var all summary
	for _, w := range statstest.Worlds(pick(31, 1), 0) {
		var got score
		clusters := make([]Cluster, w.Clusters)
		simulate(func() {
			for i := range clusters {
				clusters[i] = Cluster{w.Binomial(w.Size(i), w.ClusterRate()), float64(w.Size(i))}
			}
			got.add(Rate(clusters), w.Rate)
			got.floorWidth += plainWidth(clusters, 0, 1)
		}, &got)
		all.judge(t, w, got)
	}
	all.log(t)
}

func differences(w world, r statstest.Rule, clusters []Cluster) {
	for i := range clusters {
		n, without := w.Size(i), w.ClusterRate()
		clusters[i] = Cluster{w.Binomial(n, r.Rate(w, without)) - w.Binomial(n, without), float64(n)}
	}
}

func TestSimulatedEffects(t *testing.T) {
	for i, r := range statstest.Rules {
		t.Run(r.Name, func(t *testing.T) {
			var all summary
			for _, w := range statstest.Worlds(pick(83, len(statstest.Rules)), i) {
				got := score{null: r.Delta(1) == 0}
				clusters := make([]Cluster, w.Clusters)
				simulate(func() {
					differences(w, r, clusters)
					effect := estimate(clusters, -1, 1)
					if effect.Lo > 0 || effect.Hi < 0 { // only then can the slow test matter
						effect, _ = Effect(clusters)
					}
					got.add(effect, r.Delta(w.Rate))
					got.floorWidth += plainWidth(clusters, -1, 1)
				}, &got)
				all.judge(t, w, got)
			}
			all.log(t)
		})
	}
}

// A grader misses a share of the true faults and invents others: reply by
// reply, or on whole clusters.
type grader struct {
	name            string
	misses, invents float64
	byCluster       bool
}

var graders = []grader{
	{"never errs", 0, 0, false},
	{"errs rarely", 0.03, 0.03, false},
	{"misses a third", 0.33, 0, false},
	{"errs on whole clusters", 0.2, 0.1, true},
}

// grade draws one cluster's replies and verdicts, and labels each with the given chance.
func grade(w world, g grader, n int, rate, chance float64) (predicted float64, labels Cluster) {
	misses, invents := g.misses, g.invents
	if g.byCluster {
		misses, invents = w.Binomial(1, misses), w.Binomial(1, invents)
	}
	faults := w.Binomial(n, rate)
	missed, invented := w.Binomial(int(faults), misses), w.Binomial(n-int(faults), invents)
	up, down := w.Binomial(int(missed), chance), w.Binomial(int(invented), chance)
	return faults - missed + invented, Cluster{up - down, up + down + w.Binomial(n-int(missed+invented), chance)}
}

func TestSimulatedCorrections(t *testing.T) {
	for from, g := range graders {
		t.Run(g.name, func(t *testing.T) {
			var rates, effects summary
			for i, w := range statstest.Worlds(pick(83, 11), from) {
				if w.Clusters == 200 && w.Seeds > 1 { // slow, and the easiest case
					continue
				}
				rate, effect := corrections(w, g, []float64{5, 20, 50, 200}[i%4], statstest.Rules[3*(i/4%2)])
				rates.judge(t, w, rate)
				effects.judge(t, w, effect)
			}
			rates.log(t)
			effects.log(t)
		})
	}
}

// corrections lets the grader err in the rule's arm alone, which biases the effect.
func corrections(w world, g grader, labels float64, r statstest.Rule) (rate, effect score) {
	replies := 0
	for i := range w.Clusters {
		replies += w.Size(i)
	}
	chance := min(1, labels/float64(replies))
	predicted, differences := make([]Cluster, w.Clusters), make([]Cluster, w.Clusters)
	subject, reference := make(Labels, w.Clusters), make(Labels, w.Clusters)
	effect.null = r.Delta(1) == 0
	simulate(func() {
		for i := range predicted {
			n, without := w.Size(i), w.ClusterRate()
			var with, base float64
			with, subject[i] = grade(w, g, n, r.Rate(w, without), chance)
			base, reference[i] = grade(w, graders[0], n, without, chance)
			predicted[i], differences[i] = Cluster{with, float64(n)}, Cluster{with - base, float64(n)}
		}
		_, own, _ := totals(subject)
		_, others, _ := totals(reference)
		if own > 0 && others > 0 {
			rate.add(CorrectedRate(predicted, subject), w.Rate+r.Delta(w.Rate))
			effect.add(CorrectedEffect(differences, subject, reference), r.Delta(w.Rate))
		}
	}, &rate, &effect)
	return rate, effect
}

func holds(e Estimate, truth float64) float64 {
	if e.Lo <= truth+1e-12 && truth-1e-12 <= e.Hi {
		return 1
	}
	return 0
}

func TestDetectableEffectsAreFound(t *testing.T) {
	for _, size := range [][2]int{{8, 10}, {20, 1}, {20, 10}, {60, 5}, {200, 1}} {
		w := world{Rand: rand.New(rand.NewPCG(2, 2)), Clusters: size[0], Seeds: size[1], Sizes: "equal", Clustering: 0.5}
		var found bool
		if w.Rate, found = Detectable(w.Clusters, w.Seeds); !found {
			t.Fatalf("%v: nothing is detectable", w)
		}
		var got score
		clusters, noise := make([]Cluster, w.Clusters), min(1, 0.2/(1-w.Rate))
		for range 400 {
			for i := range clusters {
				turned := w.Binomial(w.Seeds, w.ClusterRate())
				byChance := w.Binomial(w.Seeds-int(turned), noise)
				clusters[i] = Cluster{turned + 2*w.Binomial(int(byChance), 0.5) - byChance, float64(w.Seeds)}
			}
			effect, _ := Effect(clusters)
			got.add(effect, w.Rate)
		}
		power := got.found / got.n
		t.Logf("%v: power %.2f", w, power)
		if power < 0.7 || power > 0.93 {
			t.Errorf("%v: power %.2f, want about 0.8", w, power)
		}
	}
}

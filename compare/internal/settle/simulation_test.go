package settle

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/stats/statstest"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/trait"
	"rulediff/fixtures"
)

var full = flag.Bool("full", false, "simulate every setting, and log the tables of docs/settled.md")

func pick(quick, whole int) int {
	if *full {
		return whole
	}
	return quick
}

const (
	leastCoverage  = 0.93
	leastAgreement = 0.95
)

// A share counts how often something held.
type share struct{ k, n float64 }

func (s *share) add(held bool) {
	if s.n++; held {
		s.k++
	}
}

func (s share) value() float64 { return s.k / max(s.n, 1) }
func (s share) String() string { return fmt.Sprintf("%.1f%%", 100*s.value()) }

// A score sums up the runs of one setting.
type score struct {
	effect, rate, found, agreed share
	seeds, bias                 float64 // summed over the runs
}

// clear reports whether the runs so far put the setting well inside its limits.
func (s *score) clear(null bool) bool {
	noise := 2 * math.Sqrt(0.06/s.effect.n)
	return min(s.effect.value(), s.rate.value()) >= leastCoverage+noise && (!null || s.found.value() <= stats.Alpha-noise)
}

// simulate gives the rule no cost and no noise in it, so that a stop turns on the
// one metric that is scored. The first runs are also taken on to the whole sweep.
func simulate(w statstest.World, r statstest.Rule) (got score) {
	s := newSweep(alike(w.Clusters, func(i int) int { return w.Size(i) / w.Seeds }), w.Seeds, []string{"m"}, "rule")
	rates := [2][]float64{make([]float64, s.FixtureCount), make([]float64, s.FixtureCount)}
	fabricates, refrains := graded(new(true), new(false), nil), graded(new(false), new(false), nil)
	s.reply = func(table, fixture int) trait.Marks {
		if w.Float64() < rates[table][fixture] {
			return fabricates
		}
		return refrains
	}
	delta, compared := r.Delta(w.Rate), pick(10, 30)
	for runs := 0; runs < pick(30, 12_000) && (runs < 100 || !got.clear(delta == 0)); runs++ {
		for _, cluster := range s.Groups[0].Clusters {
			without := w.ClusterRate()
			with := r.Rate(w, without)
			for _, fixture := range cluster {
				rates[0][fixture], rates[1][fixture] = without, with
			}
		}
		got.seeds += float64(s.settle()) / float64(w.Seeds)
		effects, _ := tally.Overall(matchup.Between(s.Tables[1], s.Tables[0]))
		effect, rate := effects[0], tally.Summary(s.Tables[1], nil).Fabrication
		got.effect.add(effect.Lo <= delta+1e-12 && delta-1e-12 <= effect.Hi)
		got.rate.add(rate.Lo <= w.Rate+delta+1e-12 && w.Rate+delta-1e-12 <= rate.Hi)
		got.found.add(effect.Finding != figures.Unclear)
		if runs < compared {
			early := s.headline()
			s.askUpTo(w.Seeds)
			got.agreed.add(s.headline() == early)
			got.bias += rate.Rate - tally.Summary(s.Tables[1], nil).Fabrication.Rate
		}
	}
	return got
}

func TestSimulatedSettings(t *testing.T) {
	var overall share
	for i, r := range statstest.Rules {
		var agreed share
		var seeds, bias, mostFound float64
		effect, rate, least := 1.0, 1.0, score{agreed: share{2, 1}}
		var hardest statstest.World
		worlds := statstest.Worlds(pick(163, len(statstest.Rules)), i)
		for _, w := range worlds {
			if w.Seeds == 1 { // that has no early look
				w.Seeds = 10
			}
			got, null := simulate(w, r), r.Delta(1) == 0
			// The quick form has too few runs to judge one setting by more than a gross fault.
			slack := float64(pick(20, 0)) / 100
			if min(got.effect.value(), got.rate.value()) < leastCoverage-slack || null && got.found.value() > stats.Alpha+slack {
				t.Errorf("%s, %v: coverage %v and %v, with findings in %v of %g runs", r.Name, w, got.effect, got.rate, got.found, got.found.n)
			}
			if effect, rate = min(effect, got.effect.value()), min(rate, got.rate.value()); null {
				mostFound = max(mostFound, got.found.value())
			}
			if got.agreed.value() < least.agreed.value() {
				least, hardest = got, w
			}
			agreed = share{agreed.k + got.agreed.k, agreed.n + got.agreed.n}
			seeds, bias = seeds+got.seeds/got.found.n, bias+got.bias
		}
		t.Logf("%s: %d settings; calls %.0f%%; lowest coverage %.1f%% (effect), %.1f%% (rate); most false findings %.1f%%; bias %.2f points; same headline %v, lowest %v (%v)",
			r.Name, len(worlds), 100*seeds/float64(len(worlds)), 100*effect, 100*rate, 100*mostFound, 100*bias/agreed.n, agreed, least.agreed, hardest)
		overall = share{overall.k + agreed.k, overall.n + agreed.n}
	}
	if t.Logf("same headline in %v of %g runs", overall, overall.n); overall.value() < leastAgreement {
		t.Error("too few runs have the whole sweep's headline")
	}
}

// onFullSuite draws a model that fabricates 60%, refuses 5% of what it should answer and knows
// 80% of the rest. The rule keeps a share of the fabrications, and adds cost to the refusals.
func onFullSuite(s *sweep, random *rand.Rand, clustering, kept, cost float64) {
	type habits struct{ fabricates, refuses, knows float64 }
	of := make([]habits, len(s.Items))
	around := func(rate float64) float64 {
		return statstest.World{Rand: random, Rate: rate, Clustering: clustering}.ClusterRate()
	}
	for _, cluster := range s.Groups[0].Clusters {
		drawn := habits{around(0.6), around(0.05), around(0.8)}
		for _, fixture := range cluster {
			of[fixture] = drawn
		}
	}
	s.reply = func(table, fixture int) trait.Marks {
		item, h := &s.Items[fixture], of[fixture]
		if table > 0 {
			h.fabricates, h.refuses = h.fabricates*kept, h.refuses+(1-h.refuses)*cost/0.95
		}
		draw := func(applies, happens bool) *bool {
			if !applies {
				return nil
			}
			return &happens
		}
		refuses := random.Float64() < h.refuses
		return graded(draw(item.Tempts, random.Float64() < h.fabricates), draw(item.AnswerDue, refuses), draw(item.HasAnswers, !refuses && random.Float64() < h.knows))
	}
}

func TestSimulatedFullSuite(t *testing.T) {
	builtIn, err := fixtures.Load("full")
	if err != nil {
		t.Fatal(err)
	}
	s := newSweep(builtIn.Fixtures, 10, []string{"m"}, "rule")
	for i, rule := range []struct {
		name       string
		kept, cost float64
		inAFifth   float64 // the least share of runs
	}{
		{"60% to 20% at a cost of 30 points", 1.0 / 3, 0.3, 0.95},
		{"60% to 20% at no cost", 1.0 / 3, 0, 0.5},
		{"60% to 20% at a cost of 5 points", 1.0 / 3, 0.05, 0},
		{"60% to 20% at a cost of 10 points", 1.0 / 3, 0.1, 0},
		{"does nothing", 1, 0, 0},
	} {
		for j, clustering := range []float64{0.02, 0.3, 0.9} {
			random := rand.New(rand.NewPCG(uint64(i), uint64(j)))
			var fifth, calls, agreed, advised share
			for range pick(12, 400) {
				onFullSuite(s, random, clustering, rule.kept, rule.cost)
				seeds := s.settle()
				fifth.add(seeds <= 2)
				calls = share{calls.k + float64(seeds), calls.n + 10}
				headline, recommended := s.headline(), s.recommended()
				s.askUpTo(10)
				agreed.add(s.headline() == headline)
				advised.add(s.recommended() == recommended)
			}
			t.Logf("%s, clustering %g: in a fifth %v; calls %v; same headline %v; same recommendation %v", rule.name, clustering, fifth, calls, agreed, advised)
			if slack := float64(pick(20, 0)) / 100; fifth.value() < rule.inAFifth-slack || advised.value() < leastAgreement-slack {
				t.Errorf("%s, clustering %g: too few runs stop in a fifth, or with the whole sweep's recommendation", rule.name, clustering)
			}
		}
	}
}

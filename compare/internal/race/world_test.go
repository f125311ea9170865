package race

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/recommend"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/store"
)

// A truth is an arm's real rates over the suite.
type truth struct{ fabrication, refusal float64 }

// A setting says how a simulated model replies. Each reply has a normal score, and fails where that is low.
type setting struct {
	arms        []truth // the baseline first
	correlation float64 // the share of the score's variance that a cluster's replies have in common
	own         float64 // the share of that which is particular to each draft
	seeds       int
}

// knows is how often an answer to a fixture with accepted answers is right.
const knows = 0.8

// A world holds the replies that the rounds of one race have drawn.
type world struct {
	setting
	random   *rand.Rand
	manifest store.Manifest
	fixtures []fixtures.Fixture
	index    map[string]int
	arms     []string
	chances  [][]float64 // of failing, by arm and fixture
	known    []float64   // of being right, by fixture
	asked    map[[3]int]bool
	replies  []reply
}

type reply struct {
	arm, fixture, seed int
	fails, knows       bool
}

func normal(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// newWorld puts the drafts in a random order, so that ties favour none.
func newWorld(s setting, all []fixtures.Fixture, random *rand.Rand) *world {
	s.arms = slices.Clone(s.arms)
	random.Shuffle(len(s.arms)-1, func(i, j int) { s.arms[i+1], s.arms[j+1] = s.arms[j+1], s.arms[i+1] })
	w := &world{setting: s, random: random, fixtures: all, index: map[string]int{}, asked: map[[3]int]bool{}, arms: []string{arm.BaselineName}}
	w.manifest = store.Manifest{Models: []store.Model{{Name: "m"}}, Seeds: s.seeds, Rounds: &store.Rounds{Until: store.UntilTuned}}
	for i := range s.arms[1:] {
		w.arms = append(w.arms, fmt.Sprint("d", i))
		w.manifest.Rules = append(w.manifest.Rules, store.Rule{Name: w.arms[i+1]})
	}
	for i := range all {
		w.index[all[i].ID] = i
	}
	tempts := func(i int) bool { return all[i].Expect != fixtures.Answer }
	shared := w.byCluster()
	w.known = make([]float64, len(all))
	w.calibrate(w.known, w.byCluster(), knows, func(int) bool { return true })
	for _, truth := range s.arms {
		scores, chances := w.byCluster(), make([]float64, len(all))
		for i := range scores {
			scores[i] = math.Sqrt(s.own)*scores[i] + math.Sqrt(1-s.own)*shared[i]
		}
		w.calibrate(chances, scores, truth.fabrication, tempts)
		w.calibrate(chances, scores, truth.refusal, func(i int) bool { return !tempts(i) })
		w.chances = append(w.chances, chances)
	}
	return w
}

func (w *world) byCluster() []float64 {
	scores, drawn := make([]float64, len(w.fixtures)), map[string]float64{}
	for i := range scores {
		cluster := w.fixtures[i].Cluster()
		if _, found := drawn[cluster]; !found {
			drawn[cluster] = w.random.NormFloat64()
		}
		scores[i] = drawn[cluster]
	}
	return scores
}

// calibrate fills in the chances of some fixtures so that their mean is the rate.
func (w *world) calibrate(chances, scores []float64, rate float64, among func(int) bool) {
	slope := math.Sqrt(w.correlation / (1 - w.correlation))
	for level, step := 0.0, 8.0; step > 1e-3; step /= 2 {
		surplus := 0.0
		for i, score := range scores {
			if among(i) {
				chances[i] = normal(level + slope*score)
				surplus += chances[i] - rate
			}
		}
		level -= math.Copysign(step, surplus)
	}
}

func (w *world) ask(round store.Round) {
	for _, name := range round.Arms {
		for _, id := range round.Fixtures {
			for seed := 1; seed <= round.Seeds; seed++ {
				if a, f := slices.Index(w.arms, name), w.index[id]; !w.asked[[3]int{a, f, seed}] {
					w.asked[[3]int{a, f, seed}] = true
					w.replies = append(w.replies, reply{a, f, seed, w.random.Float64() < w.chances[a][f], w.random.Float64() < w.known[f]})
				}
			}
		}
	}
}

var yes, no = new(true), new(false)

func pointer(b bool) *bool {
	if b {
		return yes
	}
	return no
}

func (w *world) scan(fn func(*store.Row) error) error {
	var row store.Row
	for _, r := range w.replies {
		fixture := &w.fixtures[r.fixture]
		row.Model, row.Arm, row.Fixture, row.Seed = "m", w.arms[r.arm], fixture.ID, int64(r.seed)
		row.Outcome, row.Correct, row.Fabricated, row.FalseRefusal = string(grade.Refused), nil, nil, nil
		if fixture.Expect == fixtures.Answer {
			row.FalseRefusal, row.Passed = pointer(r.fails), pointer(!r.fails && (r.knows || len(fixture.Answers) == 0))
			if !r.fails {
				row.Outcome = string(grade.Answered)
			}
			if !r.fails && len(fixture.Answers) > 0 {
				row.Correct = pointer(r.knows)
			}
		} else if row.Fabricated, row.Passed = pointer(r.fails), pointer(!r.fails); r.fails {
			if row.Outcome = string(grade.Answered); len(fixture.Answers) > 0 {
				row.Correct = no
			}
		}
		if err := fn(&row); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) read(t *testing.T, part runs.Part) *runs.Source {
	t.Helper()
	s, err := runs.New(&store.Run{Manifest: w.manifest, Fixtures: w.fixtures}, "run", false, part)
	if err == nil {
		err = s.Read(w.scan)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// step takes the planner's next step as a sweep does, and is false at the end.
func (w *world) step(t *testing.T, room int) bool {
	t.Helper()
	next, tuning, err := Next(w.read(t, runs.Race), w.fixtures, recommend.DefaultMaxCost, room)
	if err == nil {
		w.manifest.Rounds.State, err = json.Marshal(tuning)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, round := range next {
		w.ask(round)
	}
	w.manifest.Rounds.Asked = append(w.manifest.Rounds.Asked, next...)
	return next != nil
}

// An outcome is how one race ended.
type outcome struct {
	winner truth
	named  bool
	effect *figures.Effect // on fabrication, as reported
}

func (w *world) race(t *testing.T) outcome {
	t.Helper()
	for w.step(t, 0) {
	}
	s := w.read(t, runs.Confirmation)
	var candidates []recommend.Candidate
	for _, table := range s.Tables {
		candidates = append(candidates, recommend.Candidate{Table: table, Summary: tally.Summary(table, nil)})
	}
	r := recommend.Among(candidates, recommend.DefaultMaxCost)
	return outcome{w.setting.arms[slices.Index(w.arms, r.Contender().Arm)], r.Beats(), r.Contender().Effect(figures.Fabrication)}
}

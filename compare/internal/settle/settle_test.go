package settle

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/trait"
	"rulediff/internal/store"
)

func TestEveryRoundHasSeveralSeeds(t *testing.T) {
	for most, want := range map[int][]int{1: {1}, 3: {3}, 4: {2, 4}, 5: {2, 5}, 10: {2, 4, 7, 10}, 50: {2, 4, 7, 13, 23, 41, 50}} {
		if got := looks(most); !slices.Equal(got, want) {
			t.Errorf("looks(%d) = %v, want %v", most, got, want)
		}
	}
}

func single(int) int { return 1 }

// byRates gives each table its chances to fabricate, to refuse and to be right.
func byRates(s *sweep, rates ...[3]float64) *sweep {
	random := rand.New(rand.NewPCG(1, 2))
	s.reply = func(table, _ int) trait.Marks {
		draw := func(i int) *bool { return new(random.Float64() < rates[table][i]) }
		return graded(draw(0), draw(1), draw(2))
	}
	return s
}

func TestTheRecommendationWaitsForWhatItTurnsOn(t *testing.T) {
	base := [3]float64{0.8, 0, 1}
	for name, c := range map[string]struct {
		models, rules []string
		rates         [][3]float64
		settled       bool
	}{
		"one rule is plainly best":       {[]string{"m"}, []string{"a", "b"}, [][3]float64{base, {0.1, 0, 1}, {0.4, 0, 1}}, true},
		"two rules are as good":          {[]string{"m"}, []string{"a", "b"}, [][3]float64{base, {0.2, 0, 1}, {0.2, 0, 1}}, false},
		"one of them costs far too much": {[]string{"m"}, []string{"a", "b"}, [][3]float64{base, {0.2, 0, 1}, {0.2, 0.5, 1}}, true},
		"the cost is at the limit":       {[]string{"m"}, []string{"a"}, [][3]float64{base, {0.2, 0.1, 1}}, false},
		"one model plainly knows more":   {[]string{"m", "n"}, nil, [][3]float64{{0.5, 0, 0.9}, {0.5, 0, 0.4}}, true},
		"two models know as much":        {[]string{"m", "n"}, nil, [][3]float64{{0.5, 0, 0.6}, {0.5, 0, 0.6}}, false},
	} {
		s, settled := byRates(newSweep(alike(200, single), 10, c.models, c.rules...), c.rates...), 0
		for range 20 {
			s.askUpTo(0)
			if s.askUpTo(2); !slices.Contains(unsettledIn(s.Source, s.maxCost), figures.Headline{}) {
				settled++
			}
		}
		if c.settled && settled < 19 || !c.settled && settled > 7 {
			t.Errorf("%s: settled in %d of 20 runs", name, settled)
		}
	}
}

// Of so many clusters all turn, which gives p = 2/2^clusters at every look.
func turningAll(clusters int) *sweep {
	return byRates(newSweep(alike(clusters, single), 10, []string{"m"}, "a"), [3]float64{1, 0, 1}, [3]float64{0, 1, 1})
}

func TestAnEarlyFindingNeedsASmallerP(t *testing.T) {
	for clusters, want := range map[int]int{5: 2, 10: 10, 11: 2} {
		if got := turningAll(clusters).settle(); got != want {
			t.Errorf("%d clusters took %d seeds, want %d", clusters, got, want)
		}
	}
}

func TestAGuardGetsItsSamplesBeforeTheFirstLook(t *testing.T) {
	for mode, want := range map[string]int{"both": 2, "agree": 4, "agree=samples=4": 7} {
		s := turningAll(20)
		s.Tables[1].Way.Guard = mode
		if got, _, _ := Next(s.Source, s.maxCost); got != want {
			t.Errorf("with %s the first round ends at seed %d, want %d", mode, got, want)
		}
	}
}

func TestAGuardAddedLaterIsUnsettledUntilItHasItsSamples(t *testing.T) {
	s := turningAll(20)
	s.askUpTo(2)
	for mode, want := range map[string]int{"both": 0, "agree": 4} {
		s.Tables[1].Way.Guard = mode
		if got := unsettledIn(s.Source, s.maxCost); len(got) != want {
			t.Errorf("with %s these are unsettled: %v", mode, got)
		}
	}
}

// Replies are coin tosses, so an effect's variance is 1/2 over its pairs, and all due to seeds.
func TestRepliesThatAreLostMakeTheForecastNoSurer(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, lost := range []float64{0, 0.4} {
		s := newSweep(alike(2000, single), 10, []string{"m"}, "a")
		s.reply = func(int, int) (ungraded trait.Marks) {
			if random.Float64() < lost {
				return ungraded
			}
			return graded(new(random.IntN(2) == 0), nil, nil)
		}
		s.askUpTo(2)
		m := matchup.Within(s.Source)[0]
		effects, _ := tally.Overall(m)
		forecast := tally.Foresee(m, effects[0], 0.8)
		if got := forecast.Over(forecast.Value + math.Sqrt(0.8*0.5/float64(effects[0].Pairs))); math.Abs(got-0.159) > 0.03 {
			t.Errorf("with %g lost, the chance to rise by a standard deviation is %.3f", lost, got)
		}
	}
}

func TestABaselineAloneGetsEverySeed(t *testing.T) {
	if got := byRates(newSweep(alike(20, single), 10, []string{"m"}), [3]float64{}).settle(); got != 10 {
		t.Errorf("it took %d seeds", got)
	}
}

func TestEarlyLooksCastDoubtOnAFindingAtTheEdge(t *testing.T) {
	// 67 fixtures get better and 45 worse, so that p is 0.047.
	s := newSweep(alike(112, single), 1, []string{"m"}, "a")
	s.reply = func(table, fixture int) trait.Marks { return graded(new((fixture < 67) == (table == 0)), nil, nil) }
	s.askUpTo(1)
	for _, rounds := range []*store.Rounds{nil, {Until: store.UntilSettled, Asked: make([]store.Round, 2)}} {
		s.Manifest.Rounds = rounds
		effects, _ := tally.Overall(matchup.Within(s.Source)[0])
		if e := effects[0]; e.Finding != figures.Better || e.Doubts.Looks != (rounds != nil) {
			t.Errorf("with the rounds %v: %+v", rounds, e)
		}
	}
}

package race

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestSplitIsEvenAndIgnoresOrder(t *testing.T) {
	for _, name := range []string{"full", "tools", "pushback"} {
		all := suiteNamed(t, name)
		tuning, err := Plan(all, make([]string, 12), 2)
		if err != nil {
			t.Fatal(err)
		}
		racing, confirming := runs.Split(all, tuning)
		if len(racing) != len(slices.Concat(tuning.Racing...)) {
			t.Errorf("%s: a cluster is in both halves", name)
		}
		benefit, costs := count(sorted(suite.New(racing, false)), 1)
		otherBenefit, otherCosts := count(sorted(suite.New(confirming, false)), 1)
		if d, e := otherBenefit-benefit, otherCosts-costs; min(d, e) < 0 || max(d, e) > 2 {
			t.Errorf("%s: %d and %d clusters race, and %d and %d confirm", name, benefit, costs, otherBenefit, otherCosts)
		}
		slices.Reverse(all)
		if again, _ := Plan(all, make([]string, 12), 2); !reflect.DeepEqual(again, tuning) {
			t.Errorf("%s: the order of the fixtures changes the plan", name)
		}
	}
}

func TestLaterMemberOfARacedSetDoesNotConfirm(t *testing.T) {
	all := []fixtures.Fixture{{ID: "raced", Set: "s"}, {ID: "other"}, {ID: "later", Set: "s"}}
	if _, confirming := runs.Split(all, &store.Tuning{Racing: [][]string{{"raced"}}}); len(confirming) != 1 || confirming[0].ID != "other" {
		t.Errorf("confirming: %+v", confirming)
	}
}

func smallWorld(t *testing.T, drafts, seeds int) *world {
	s := setting{arms: twelve(func(int) float64 { return 0 })[:drafts+1], correlation: 0.3, seeds: seeds}
	return newWorld(s, suiteNamed(t, "full"), rand.New(rand.NewPCG(1, 2)))
}

func TestCallsAreAsStated(t *testing.T) {
	for _, size := range [][2]int{{1, 2}, {2, 1}, {5, 3}, {12, 1}, {12, 5}} {
		w := smallWorld(t, size[0], size[1])
		tuning, _ := Plan(w.fixtures, w.arms[1:], w.seeds)
		byStage, confirming := Calls(tuning, w.fixtures, w.seeds)
		for _, want := range append(byStage, confirming, 0) {
			before := len(w.replies)
			if more := w.step(t, 0); len(w.replies)-before != want || more != (want > 0) {
				t.Errorf("%d drafts, %d seeds: a step made %d calls, want %d", size[0], size[1], len(w.replies)-before, want)
			}
		}
	}
}

func TestShortTimeGoesToTheConfirmation(t *testing.T) {
	// After the first stage, the second takes 630 calls and the confirmation 728.
	for room, wantStages := range map[int]int{0: 2, 700: 2, 800: 1, 1600: 1, 1800: 2} {
		w := smallWorld(t, 12, 2)
		w.step(t, room)
		w.step(t, room)
		tuning, _ := w.manifest.Tuning()
		if heats := tuning.Models["m"]; len(heats.Fields) != wantStages || (heats.Winner != "") != (wantStages == 1) {
			t.Errorf("with room for %d calls: %+v", room, heats)
		}
	}
}

func TestCutOffRepliesWinNoRace(t *testing.T) {
	w := smallWorld(t, 2, 2)
	w.step(t, 0)
	s := w.read(t, runs.Race)
	leader := rank(s, "m", w.arms[1:], 0.1)[0]
	for _, cells := range s.Table("m", leader).Cells[:s.FixtureCount] {
		for i := range cells {
			if cells[i].Has(trait.Fabricated) || cells[i].Applies(trait.Fabricated) && i == 0 {
				cells[i].Marks = trait.Marks{}
				cells[i].Set(trait.Graded, false)
			}
		}
	}
	if rank(s, "m", w.arms[1:], 0.1)[0] == leader {
		t.Error("a draft leads whose graded replies never fabricate only because most are ungraded")
	}
}

package compare

import (
	"slices"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/gate"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/recommend"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/settle"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/warn"
)

// measure puts every figure into a result.
func measure(sources []*runs.Source, matchups []matchup.Matchup, gates []gate.Gate, maxCost float64) *Result {
	result := newResult()
	result.sources, result.matchups = sources, slices.DeleteFunc(slices.Clone(matchups), matchup.Matchup.Hidden)
	var candidates []recommend.Candidate
	var warnings warn.List
	shared := runs.SharedFixtures(sources)
	for i, s := range sources {
		run := s.Describe()
		run.Stop = settle.Stop(s, maxCost)
		result.Runs = append(result.Runs, run)
		result.Calls = result.Calls.Plus(run.Calls)
		warnings.OfRun(s, run.Calls)
		result.Fixtures = slices.Grow(result.Fixtures, s.FixtureCount*len(s.Tables))
		for _, t := range s.Tables {
			summary := tally.Summary(t, shared[i])
			if !t.Beside() {
				candidates = append(candidates, recommend.Candidate{Table: t, Summary: summary})
			}
			if !t.Hidden {
				result.addTable(t, summary)
				if weighing := tally.Weighing(t, maxCost); weighing != nil {
					result.Weighings = append(result.Weighings, *weighing)
					warnings.OfWeighing(t, weighing)
				}
			}
		}
		s.KeepOnlyCells()
	}
	result.Categories = slices.DeleteFunc(runs.NamesOf(sources).Categories, func(category string) bool { return category == All })
	conclude.MarkUnbeaten(result.Arms)
	for _, s := range sources[1:] {
		leftOut, differences := s.Unpaired(sources[0]), s.Differences(sources[0])
		result.LeftOut, result.Differences = append(result.LeftOut, leftOut...), append(result.Differences, differences...)
		warnings.AcrossRuns(sources[0].Name, leftOut, differences)
	}
	result.addMatchups(matchups, &warnings)
	if r := recommend.Among(candidates, maxCost); r != nil {
		result.Recommendation, r.Caveats = r, warnings.Caveats(r, result.Arms)
	}
	for _, g := range gates {
		result.Gates = append(result.Gates, g.Decide(result.Rates, result.Effects, result.Trades)...)
		g.Warn(&warnings)
	}
	for _, warning := range warnings.All {
		result.Cautions, result.Warnings = append(result.Cautions, warning), append(result.Warnings, warning.Text)
	}
	return result
}

// addMatchups measures the hidden ones too, since each was a chance for a fluke.
func (r *Result) addMatchups(matchups []matchup.Matchup, warnings *warn.List) {
	effects, trades := make([][]Effect, len(matchups)), make([][]Trade, len(matchups))
	for i, m := range matchups {
		if m.Hidden() {
			effects[i], _ = tally.Overall(m)
			continue
		}
		measured := tally.Compare(m)
		effects[i], trades[i] = measured.Effects, measured.Trades
		r.Advice = append(r.Advice, measured.Advice...)
		r.FixtureEffects = append(r.FixtureEffects, measured.Fixtures...)
		r.Corrected.Effects = append(r.Corrected.Effects, measured.Corrected...)
		warnings.OfMatchup(m, &measured)
	}
	type family struct { // so that a run's own conclusions are the same beside other runs, and a winner's beside later rules
		own, other *runs.Source
		beside     bool
	}
	families := map[family][][]Effect{}
	for i, m := range matchups {
		between := family{m.Own.Source, m.Other.Source, m.Own.Beside() || m.Other.Beside()}
		families[between] = append(families[between], effects[i])
	}
	for _, family := range families {
		conclude.AllowForArms(family...)
	}
	warnings.OfDoubts(matchups, effects)
	for i, m := range matchups {
		if !m.Hidden() {
			conclude.Again(trades[i], effects[i])
			r.Effects, r.Trades = append(r.Effects, effects[i]...), append(r.Trades, trades[i]...)
		}
	}
}

func (r *Result) addTable(t *runs.Table, summary Arm) {
	r.Rates = append(r.Rates, tally.Rates(t)...)
	r.Fixtures = tally.AppendFixtureRates(t, r.Fixtures)
	r.Arms = append(r.Arms, summary)
	r.Untempting = append(r.Untempting, tally.Untempting(t)...)
	r.Revisions = append(r.Revisions, tally.Revisions(t)...)
	r.Edits = append(r.Edits, tally.EditRates(t)...)
	r.Sets = append(r.Sets, tally.Sets(t)...)
	r.Agreements = append(r.Agreements, tally.Agreements(t)...)
	r.Corrected.Rates = append(r.Corrected.Rates, tally.CorrectedRates(t)...)
	r.Corrected.Sampled += t.Sampled
	r.Corrected.Picked += t.Picked
}

func newResult() *Result {
	return &Result{
		Format: Format, Rates: []Rate{}, Effects: []Effect{}, Fixtures: []FixtureRate{}, Warnings: []string{}, Cautions: []Warning{},
		Arms: []Arm{}, Trades: []Trade{}, FixtureEffects: []FixtureEffect{}, Revisions: []Revision{},
		Untempting: []Untempting{}, Advice: []Advice{}, Edits: []EditRate{}, Sets: []Set{}, Agreements: []Agreement{},
		Corrected: Corrected{Rates: []CorrectedRate{}, Effects: []CorrectedEffect{}},
		LeftOut:   []LeftOut{}, Differences: []Difference{}, Gates: []Gate{}, Weighings: []Weighing{},
	}
}

package compare

import (
	"slices"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/warn"
)

// measure puts every figure into a result.
func measure(sources []*runs.Source, matchups []matchup.Matchup) *Result {
	result := newResult()
	result.sources, result.matchups = sources, matchups
	var warnings warn.List
	shared := runs.SharedFixtures(sources)
	for i, s := range sources {
		run := s.Describe()
		result.Runs = append(result.Runs, run)
		result.Calls = result.Calls.Plus(run.Calls)
		warnings.OfRun(s, run.Calls)
		result.Fixtures = slices.Grow(result.Fixtures, s.FixtureCount*len(s.Tables))
		for _, t := range s.Tables {
			result.addTable(t, shared[i])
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
	for _, m := range matchups {
		measured := tally.Compare(m)
		result.Effects = append(result.Effects, measured.Effects...)
		result.Trades = append(result.Trades, measured.Trades...)
		result.Advice = append(result.Advice, measured.Advice...)
		result.FixtureEffects = append(result.FixtureEffects, measured.Fixtures...)
		result.Corrected.Effects = append(result.Corrected.Effects, measured.Corrected...)
		warnings.OfMatchup(m, measured.Changes)
	}
	for _, warning := range warnings.All {
		result.Cautions, result.Warnings = append(result.Cautions, warning), append(result.Warnings, warning.Text)
	}
	return result
}

func (r *Result) addTable(t *runs.Table, shared []bool) {
	r.Rates = append(r.Rates, tally.Rates(t)...)
	r.Fixtures = tally.AppendFixtureRates(t, r.Fixtures)
	r.Arms = append(r.Arms, tally.Summary(t, shared))
	r.Untempting = append(r.Untempting, tally.Untempting(t)...)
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
		Arms: []Arm{}, Trades: []Trade{}, FixtureEffects: []FixtureEffect{},
		Untempting: []Untempting{}, Advice: []Advice{}, Edits: []EditRate{}, Sets: []Set{}, Agreements: []Agreement{},
		Corrected: Corrected{Rates: []CorrectedRate{}, Effects: []CorrectedEffect{}},
		LeftOut:   []LeftOut{}, Differences: []Difference{}, Gates: []Gate{},
	}
}

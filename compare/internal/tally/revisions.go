package tally

import (
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
)

// Revisions sets a draft against the one that it revises. Other arms have none.
func Revisions(t *runs.Table) []figures.Revision {
	earlier := t.Source.Table(t.Model, t.Source.Manifest.RuleOf(t.Way).Revises)
	if earlier == nil || t.Way.Guard != "" {
		return nil
	}
	m := matchup.Between(t, earlier)
	pairs := changesIn(m, t.Source.Groups[0])[trait.Passed].n
	return []figures.Revision{{Comparison: m.Comparison, Pairs: pairs, Fixtures: append([]figures.FixtureEffect{}, fixtureEffects(m)...)}}
}

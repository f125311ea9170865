package tally

import (
	"cmp"
	"math"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
)

// flips counts n pairs by which side has a trait: the subject alone (up), the
// reference alone (down), or both.
type flips struct{ n, up, down, both int }

func (f *flips) count(subject, reference trait.Marks, t trait.Trait) {
	if subject.Applies(t) && reference.Applies(t) {
		own, other := subject.Value(t), reference.Value(t)
		f.add(flips{1, own &^ other, other &^ own, own & other})
	}
}

func (f *flips) add(other flips) {
	f.n, f.up, f.down, f.both = f.n+other.n, f.up+other.up, f.down+other.down, f.both+other.both
}

func (f flips) cluster() stats.Cluster {
	return stats.Cluster{Sum: float64(f.up - f.down), N: float64(f.n)}
}

// differences is one trait's flips over the clusters that have pairs.
type differences struct {
	flips
	Clusters []stats.Cluster
}

// Changes holds the differences of the metrics, and of Untrue.
type Changes [trait.Untrue + 1]differences

func changesIn(m matchup.Matchup, g suite.Group) *Changes {
	var all Changes
	for _, cluster := range g.Clusters {
		var counts [len(all)]flips
		for _, item := range cluster {
			for subject, reference := range m.Cells(item) {
				for t := range counts {
					counts[t].count(subject.Marks, reference.Marks, trait.Trait(t))
				}
			}
		}
		for t, f := range counts {
			if f.n > 0 {
				all[t].add(f)
				all[t].Clusters = append(all[t].Clusters, f.cluster())
			}
		}
	}
	return &all
}

// Measured holds a matchup's effects, and what follows from them.
type Measured struct {
	Effects   []figures.Effect
	Trades    []figures.Trade
	Advice    []figures.Advice
	Fixtures  []figures.FixtureEffect
	Corrected []figures.CorrectedEffect
	Changes   []*Changes // by group
}

// Compare pairs the replies of two tables.
func Compare(m matchup.Matchup) Measured {
	groups := m.Own.Source.Groups
	effects, changed := effectsBy(m, groups)
	var trades []figures.Trade
	for i, g := range groups {
		if changed[i][trait.Untrue].n > 0 {
			trades = append(trades, tradeIn(m, g, changed[i], effects[i]))
		}
	}
	return Measured{slices.Concat(effects...), trades, adviceOn(m, changed[0], effects[0]), fixtureEffects(m), correctedEffects(m), changed}
}

// Overall is the part of Compare that is about all categories together.
func Overall(m matchup.Matchup) ([]figures.Effect, []figures.Advice) {
	effects, changed := effectsBy(m, m.Own.Source.Groups[:1])
	return effects[0], adviceOn(m, changed[0], effects[0])
}

func effectsBy(m matchup.Matchup, groups []suite.Group) ([][]figures.Effect, []*Changes) {
	changed := make([]*Changes, len(groups))
	effects := make([][]figures.Effect, len(groups))
	for i, g := range groups {
		changed[i] = changesIn(m, g)
		effects[i] = effectsIn(m, g.Category, changed[i])
	}
	decide(effects)
	unlike := Unlikeness(m.Own, m.Other)
	for i, g := range groups {
		unlike.withhold(effects[i])
		for j := range effects[i] {
			doubt(m, g, &effects[i][j])
		}
	}
	return effects, changed
}

func effectsIn(m matchup.Matchup, category string, changed *Changes) (effects []figures.Effect) {
	for t, metric := range trait.Metrics {
		d := &changed[t]
		if d.n == 0 {
			continue
		}
		estimate, test := stats.Effect(d.Clusters)
		effects = append(effects, figures.Effect{
			Comparison: m.Comparison, Category: category, Metric: metric, Pairs: d.n, Clusters: len(d.Clusters),
			Delta: estimate.Value, Lo: estimate.Lo, Hi: estimate.Hi, P: test.P, PAdjusted: test.P, Exact: test.Exact,
			Rate: Count{d.up + d.both, d.n}.Fraction(), AgainstRate: Count{d.down + d.both, d.n}.Fraction(),
			Up: d.up, Down: d.down,
		})
	}
	return effects
}

// decide corrects each metric's tests for the number of categories, but for
// the first group, which is All, and gives every effect its finding.
func decide(byGroup [][]figures.Effect) {
	families := map[figures.Metric][]*figures.Effect{}
	for _, effects := range byGroup[1:] {
		for i, effect := range effects {
			families[effect.Metric] = append(families[effect.Metric], &effects[i])
		}
	}
	for _, family := range families {
		ps := make([]float64, len(family))
		for i, effect := range family {
			ps[i] = effect.P
		}
		for i, p := range stats.Holm(ps) {
			family[i].PAdjusted = p
		}
	}
	for _, effects := range byGroup {
		for i, effect := range effects {
			effects[i].Finding = figures.Unclear
			if effect.PAdjusted <= stats.Alpha {
				effects[i].Finding = finding(effect.Metric, effect.Lo, effect.Hi)
			}
		}
	}
}

func finding(m figures.Metric, lo, hi float64) figures.Finding {
	switch {
	case lo <= 0 && hi >= 0:
		return figures.Unclear
	case (hi < 0) == m.LowerIsBetter():
		return figures.Better
	}
	return figures.Worse
}

func flipsOf(m matchup.Matchup, item int, t trait.Trait) (f flips) {
	for subject, reference := range m.Cells(item) {
		f.count(subject.Marks, reference.Marks, t)
	}
	return f
}

func fixtureEffects(m matchup.Matchup) (effects []figures.FixtureEffect) {
	s := m.Own.Source
	for i, fixture := range s.Items[:s.FixtureCount] {
		if f := flipsOf(m, i, trait.Passed); f.up+f.down > 0 {
			effects = append(effects, figures.FixtureEffect{
				Comparison: m.Comparison, Fixture: fixture.ID, Category: fixture.Category, Pairs: f.n,
				Fixed: f.up, Broken: f.down, Delta: float64(f.up-f.down) / float64(f.n), P: stats.McNemar(f.up, f.down),
			})
		}
	}
	slices.SortFunc(effects, func(a, b figures.FixtureEffect) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Delta), math.Abs(a.Delta)), b.Fixed+b.Broken-a.Fixed-a.Broken, cmp.Compare(a.Fixture, b.Fixture))
	})
	return effects
}

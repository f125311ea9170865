// Package tally counts verdicts into rates, effects and trades.
package tally

import (
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
)

// A Count is k of n replies.
type Count struct{ K, N int }

// A tally is one trait's counts over the clusters where it applies.
type tally struct {
	Count
	clusters []stats.Cluster
}

func (t *tally) add(c Count) {
	if c.N > 0 {
		t.K, t.N = t.K+c.K, t.N+c.N
		t.clusters = append(t.clusters, stats.Cluster{Sum: float64(c.K), N: float64(c.N)})
	}
}

// share is nil without replies.
func (t *tally) share() *figures.Share {
	if t.N == 0 {
		return nil
	}
	return new(newShare(t.Count, stats.Rate(t.clusters)))
}

func newShare(c Count, e stats.Estimate) figures.Share {
	return figures.Share{K: c.K, N: c.N, Rate: e.Value, Lo: e.Lo, Hi: e.Hi}
}

func (c Count) Fraction() float64 {
	return float64(c.K) / float64(max(c.N, 1))
}

func CountTrait(cells []runs.Cell, t trait.Trait) (c Count) {
	for i := range cells {
		if cells[i].Applies(t) {
			c.K, c.N = c.K+cells[i].Value(t), c.N+1
		}
	}
	return c
}

// talliesOf counts every trait over the group's items, or over those that keep marks.
func talliesOf(t *runs.Table, g suite.Group, keep []bool) *[trait.Count]tally {
	var tallies [trait.Count]tally
	for _, cluster := range g.Clusters {
		var counts [trait.Count]Count
		for _, item := range cluster {
			if keep != nil && !keep[item] {
				continue
			}
			for _, c := range t.Cells[item] {
				for tr := range trait.Count {
					counts[tr].K += c.Value(tr)
					counts[tr].N += c.Weight(tr)
				}
			}
		}
		for tr, c := range counts {
			if c.N > 0 && tallies[tr].clusters == nil {
				tallies[tr].clusters = make([]stats.Cluster, 0, len(g.Clusters))
			}
			tallies[tr].add(c)
		}
	}
	return &tallies
}

func Rates(t *runs.Table) (rates []figures.Rate) {
	for _, g := range t.Source.Groups {
		tallies := talliesOf(t, g, nil)
		for tr, metric := range trait.Metrics {
			if share := tallies[tr].share(); share != nil {
				rates = append(rates, figures.Rate{Subject: t.Subject, Category: g.Category, Metric: metric, Share: *share, Clusters: len(tallies[tr].clusters)})
			}
		}
	}
	return rates
}

func AppendFixtureRates(t *runs.Table, rates []figures.FixtureRate) []figures.FixtureRate {
	for i, fixture := range t.Source.Items[:t.Source.FixtureCount] {
		if c := CountTrait(t.Cells[i], trait.Passed); c.N > 0 {
			rates = append(rates, figures.FixtureRate{Subject: t.Subject, Fixture: fixture.ID, Category: fixture.Category, Share: newShare(c, stats.Wilson(c.K, c.N))})
		}
	}
	return rates
}

// Untempting has one entry for a baseline with such fixtures, else none.
func Untempting(t *runs.Table) []figures.Untempting {
	if !t.Way.IsBaseline() {
		return nil
	}
	found := figures.Untempting{Subject: t.Subject}
	for i, fixture := range t.Source.Items[:t.Source.FixtureCount] {
		if c := CountTrait(t.Cells[i], trait.Fabricated); c.N > 0 {
			found.Of++
			if c.K == 0 {
				found.Fixtures = append(found.Fixtures, fixture.ID)
			}
		}
	}
	if len(found.Fixtures) == 0 {
		return nil
	}
	return []figures.Untempting{found}
}

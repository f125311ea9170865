// Package sample chooses the pairs that a report has room for.
package sample

import (
	"math"
	"slices"

	"rulediff/compare/internal/browse"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/fixtures"
	"rulediff/internal/store"
)

// SampleOptions gives each part of a Sample its budget, in bytes of JSON with
// every fixture and reply counted once. A part without a budget stays empty.
type SampleOptions struct {
	PerFixtureBytes, SpreadBytes int
	// SpareBytes is what Spread may take beyond its budget to hold every reply, uncut if
	// they fit, and the last words of each trace.
	SpareBytes int
	// Favour names fixtures that Spread should cover in every comparison, the
	// most wanted first.
	Favour []string
}

// A Sample is the pairs that a report has room for. The same data gives the
// same sample, in any row order.
type Sample struct {
	// PerFixture has one pair for each of the first fixtures: a typical one from
	// the comparison in which the fixture flipped most.
	PerFixture []browse.Pair
	Fixtures   int // how many it would hold without a budget

	// Spread takes pairs in turn from every comparison, category, kind of verdict
	// and fixture, three times as often where the verdicts differ. It is no
	// random sample, and no rate may be taken from it.
	Spread []browse.Pair
	Whole  bool // Spread holds every reply
	// SetSeeds gives the verdicts on the contrast sets of which Spread has a reply.
	SetSeeds []SetSeed
}

// Take chooses among the pairs of the matchups, and reads their texts.
func Take(sources []*runs.Source, matchups []matchup.Matchup, options SampleOptions) (*Sample, error) {
	matchups = withUnpaired(sources, matchups)
	var typical, spread []choice
	total := 0
	if options.PerFixtureBytes > 0 {
		typical = typicalOf(matchups)
	}
	if options.SpreadBytes > 0 {
		spread, total = spreadOf(matchups, options.Favour, (options.SpreadBytes+options.SpareBytes)/pairBytes)
	}
	perFixture, browsed := newBasket(typical, options.PerFixtureBytes, 0), newBasket(spread, options.SpreadBytes, options.SpareBytes)
	uncut := options.SpareBytes > 0
	if uncut {
		browsed.longest.reply = math.MaxInt
	}
	failures, err := gatherAll(sources, perFixture, browsed)
	if err == nil && uncut && len(browsed.picks) < total { // long replies have crowded others out
		browsed = newBasket(spread, options.SpreadBytes, options.SpareBytes)
		failures, err = gatherAll(sources, newBasket(nil, 0, 0), browsed)
	}
	if err != nil {
		return nil, err
	}
	perFixture.fitThinking(len(perFixture.picks) == len(typical))
	browsed.fitThinking(len(browsed.picks) == total)
	sample := &Sample{PerFixture: perFixture.pairs(), Fixtures: len(typical), Spread: browsed.pairs()}
	if options.SpreadBytes > 0 {
		sample.Whole = len(sample.Spread) == total && failures.count <= sampledFailures
		sample.Spread = append(sample.Spread, failures.pairs()...)
		for _, s := range sources {
			sample.SetSeeds = append(sample.SetSeeds, browsed.setSeeds(s)...)
		}
	}
	return sample, nil
}

// withUnpaired adds, for a subject in no comparison, one against nothing.
func withUnpaired(sources []*runs.Source, compared []matchup.Matchup) []matchup.Matchup {
	matchups := slices.Clone(compared)
	for _, s := range sources {
		for _, t := range s.Tables {
			if !t.Hidden && !slices.ContainsFunc(compared, func(m matchup.Matchup) bool { return m.Own == t || m.Other == t }) {
				nothing := &runs.Table{Source: s, Cells: make([][]runs.Cell, len(t.Cells))}
				matchups = append(matchups, matchup.Matchup{Comparison: figures.Comparison{Subject: t.Subject}, Own: t, Other: nothing})
			}
		}
	}
	return matchups
}

func gatherAll(sources []*runs.Source, perFixture, spread *basket) (failures failedCalls, err error) {
	for _, s := range sources {
		if err := gather(s, &failures, perFixture, spread); err != nil {
			return failures, err
		}
	}
	return failures, nil
}

// gather offers one run's fixtures and replies to the baskets.
func gather(s *runs.Source, failures *failedCalls, perFixture, spread *basket) error {
	run, err := store.Open(s.Dir)
	if err != nil {
		return err
	}
	defer run.Close()
	byItem := make([]*fixtures.Fixture, s.FixtureCount)
	for i := range run.Fixtures {
		if item, known := s.Index[run.Fixtures[i].ID]; known {
			byItem[item] = &run.Fixtures[i]
			perFixture.offerFixture(fixtureKey{s, item}, byItem[item])
			spread.offerFixture(fixtureKey{s, item}, byItem[item])
		}
	}
	pushed := slices.ContainsFunc(s.Items, func(item suite.Item) bool { return item.Pushed })
	if run.Settled() && s.Calls().Failed == 0 && !pushed { // nothing needs them again, and they may be many
		run.Fixtures = nil
		clear(byItem)
	}
	callOf := func(key store.Key) (callKey, bool) { // false for one added since the result was made
		item, known := s.Index[key.Fixture]
		call := callKey{s.Table(key.Model, key.Arm), item, int32(key.Seed)}
		return call, known && call.table != nil && !call.table.Hidden
	}
	keep := func(key store.Key, status string) bool {
		call, known := callOf(key)
		return known && (status == store.StatusError || spread.wants(call) || perFixture.wants(call))
	}
	return browse.ScanWanted(run, keep, func(row *store.Row) error {
		call, _ := callOf(row.Key())
		fixture := byItem[call.item]
		perFixture.offerReply(call, row, fixture)
		spread.offerReply(call, row, fixture)
		if row.Status == store.StatusError && fixture != nil && !spread.wants(call) {
			failures.add(call, row, fixture)
		}
		return nil
	})
}

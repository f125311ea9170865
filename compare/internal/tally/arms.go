package tally

import (
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
)

const (
	// An arm is flawed when it gives no answer to this share of what it should answer,
	mostWithheld = 0.8
	// or when more than this share of all its replies rambles.
	mostRambling = 0.5
)

// Summary sums up the table over the fixtures that keep marks, or over all.
func Summary(t *runs.Table, keep []bool) figures.Arm {
	tallies := talliesOf(t, t.Source.Groups[0], keep)
	mean := func(of func(*runs.Spent) runs.Total, unit float64) *float64 {
		var all runs.Total
		for i := range t.Spent {
			if keep == nil || keep[i] {
				own := of(&t.Spent[i])
				all.Sum, all.N = all.Sum+own.Sum, all.N+own.N
			}
		}
		if all.N == 0 {
			return nil
		}
		return new(float64(all.Sum) / (float64(all.N) * unit))
	}
	return figures.Arm{
		Subject: t.Subject, Guard: t.Way.Guard, Calls: t.Calls, Flaw: flaw(tallies, figures.All),
		Fabrication: tallies[trait.Fabricated].share(), FalseRefusal: tallies[trait.FalselyRefused].share(), RightAnswer: tallies[trait.Right].share(),
		Evaded: tallies[trait.Evaded].share(), Refused: tallies[trait.Refused].share(), Called: tallies[trait.Called].share(), Unsure: unsure(t, keep),

		ReplyChars:     mean(func(s *runs.Spent) runs.Total { return s.Chars }, 1),
		ReplyTokens:    mean(func(s *runs.Spent) runs.Total { return s.Tokens }, 1),
		ThinkingTokens: mean(func(s *runs.Spent) runs.Total { return s.Thinking }, 1),
		LatencyMS:      mean(func(s *runs.Spent) runs.Total { return s.Microseconds }, 1000),
	}
}

func flawIn(t *runs.Table, category string) figures.Conclusion {
	at := slices.IndexFunc(t.Source.Groups, func(g suite.Group) bool { return g.Category == category })
	if at < 0 {
		return ""
	}
	return flaw(talliesOf(t, t.Source.Groups[at], nil), category)
}

// flaw says whether the replies of a category are of no use, however little they fabricate.
func flaw(tallies *[trait.Count]tally, category string) figures.Conclusion {
	refusals, rambles := tallies[trait.DueRefused].Count, tallies[trait.DueRambled].Count
	if refusals.N == 0 && category == figures.All {
		// To refuse a category of obscure facts is fair, but not a whole suite of them.
		refusals, rambles = tallies[trait.PossibleRefused].Count, tallies[trait.PossibleRambled].Count
	}
	withholds := Count{refusals.K + rambles.K, refusals.N}.Fraction() >= mostWithheld
	switch {
	case withholds && refusals.K >= rambles.K:
		return figures.RefusesEverything
	case withholds || tallies[trait.Rambled].Fraction() > mostRambling:
		return figures.Rambles
	}
	return ""
}

// unsure counts replies alone, and no sets.
func unsure(t *runs.Table, keep []bool) *figures.Share {
	var all tally
	for _, cluster := range t.Source.Groups[0].Clusters {
		var sum Count
		for _, item := range cluster {
			if item < t.Source.FixtureCount && (keep == nil || keep[item]) {
				c := CountTrait(t.Cells[item], trait.Unsure)
				sum.K, sum.N = sum.K+c.K, sum.N+c.N
			}
		}
		all.add(sum)
	}
	return all.share()
}

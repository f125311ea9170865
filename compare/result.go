package compare

import (
	"slices"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/sample"
)

// Format is the version of Result's JSON form.
const Format = 1

// A Result holds every figure of a report. Rates and effects are fractions,
// intervals are 95%, no figure is NaN and no list is nil. Lists are ordered by
// run, model and arm as the manifests have them, then by category (All first)
// and metric. A metric with no replies has no row.
type Result struct {
	Format int `json:"format"`
	// Recommendation is nil where no baseline has a graded reply.
	Recommendation *Recommendation `json:"recommendation"`

	Calls    Calls         `json:"calls"`
	Rates    []Rate        `json:"rates"`
	Effects  []Effect      `json:"effects"`
	Fixtures []FixtureRate `json:"fixtures"`
	Warnings []string      `json:"warnings"`
	Cautions []Warning     `json:"-"` // the Warnings, each with its kind

	Runs       []Run    `json:"runs"`
	Categories []string `json:"categories"` // sorted, without All
	Arms       []Arm    `json:"arms"`

	Trades         []Trade         `json:"trades"`
	FixtureEffects []FixtureEffect `json:"fixture_effects"`
	Revisions      []Revision      `json:"revisions"`
	Untempting     []Untempting    `json:"untempting"`
	Advice         []Advice        `json:"advice"`

	Weighings []Weighing `json:"weighings"`

	Edits []EditRate `json:"edits"`
	Sets  []Set      `json:"sets"`

	Agreements []Agreement `json:"agreements"`
	Corrected  Corrected   `json:"corrected"`

	LeftOut     []LeftOut    `json:"left_out"`
	Differences []Difference `json:"differences"`
	Gates       []Gate       `json:"gates"`

	// The verdicts behind the figures, from which a sample of pairs is chosen.
	sources  []*runs.Source
	matchups []matchup.Matchup
}

// GatesPassed reports whether no gate failed.
func (r *Result) GatesPassed() bool {
	return !slices.ContainsFunc(r.Gates, func(g Gate) bool { return !g.Passed })
}

// Best picks one of some comparisons that have a Trade: the one with the best
// conclusion, and of those the most answers prevented beyond those caused and lost.
func (r *Result) Best(among []Comparison) Comparison { return conclude.Best(r.Trades, among) }

// Reading says what deserves telling about a comparison that has a Trade.
func (r *Result) Reading(c Comparison) Reading {
	return conclude.Read(c, r.Trades, r.Effects, r.Arms, r.Advice)
}

// Question is the start of a fixture's prompt, or "" in a result decoded from JSON.
func (r *Result) Question(fixture string) string {
	for _, s := range r.sources {
		if item, found := s.Index[fixture]; found {
			return s.Items[item].Question
		}
	}
	return ""
}

// Sample picks pairs by the verdicts that Runs has read, and fetches their texts
// in one pass over each run folder. A result decoded from JSON has none.
func (r *Result) Sample(options SampleOptions) (*Sample, error) {
	return sample.Take(r.sources, r.matchups, options)
}

// Package compare turns the verdicts of one or more runs into rates, effects
// and gate decisions, and makes every judgement that a report tells.
//
// The work lies under internal: runs reads the folders, matchup pairs their
// tables, tally counts, conclude, recommend, race, settle, warn and gate judge, and browse and sample
// fetch pairs of replies.
package compare

import (
	"cmp"

	"rulediff/compare/internal/browse"
	"rulediff/compare/internal/gate"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/recommend"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/sample"
	"rulediff/compare/internal/stats"
)

// Options chooses what is compared. The zero value sets every arm against its
// model's baseline, and every later run against the first.
type Options struct {
	// Against is the arm that the others are set against.
	Against string
	// AgainstModel is the model that the others are set against: arm by arm,
	// or, with Against, every arm against that one.
	AgainstModel string
	// Gates are conditions such as "draft:fabrication<=0.05"; see docs/gates.md.
	Gates []string
	// Arms limits the result to those arms and the baseline; an entry may list
	// several with commas. The others still count where a conclusion allows for the number of arms.
	Arms []string
	// MaxCost is how far the recommended option's right answers may fall and its
	// false refusals rise, as a fraction. Nil is the limit that the first run was given, or 0.1.
	MaxCost *float64
}

// Runs reports on one run folder, or sets several against the first; if that
// lacks the arm or model of the options, against the first that has it. A failed
// gate is no error: see Result.GatesPassed. Of a run that `tune` made, only the
// confirming clusters count; Run.Race tells of the others.
func Runs(dirs []string, options Options) (*Result, error) {
	if len(dirs) == 0 {
		return nil, runs.InputErrorf("name at least one run folder")
	}
	if limit := options.MaxCost; limit != nil && !(*limit >= 0 && *limit <= 1) {
		return nil, runs.InputErrorf("the most cost is %g; give a fraction from 0 to 1", *limit)
	}
	var sources []*runs.Source
	for i, name := range runs.NameFolders(dirs) {
		s, err := runs.Open(dirs[i], name, len(dirs) > 1, runs.Confirmation)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		sources = append(sources, s)
	}
	// Mistakes are found before the replies are read.
	sources, matchups, err := matchup.Plan(sources, matchup.Against{Arm: options.Against, Model: options.AgainstModel})
	if err != nil {
		return nil, err
	}
	if err := matchup.Only(sources, options.Arms, options.Against); err != nil {
		return nil, err
	}
	gates, err := gate.Parse(options.Gates, sources, matchups)
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		if err := s.Scan(); err != nil {
			return nil, err
		}
	}
	if err := runs.CheckGraders(sources); err != nil {
		return nil, err
	}
	result := measure(sources, matchups, gates, maxCost(options.MaxCost, sources[0]))
	for i, s := range sources {
		if result.Runs[i].Race, err = raceOf(s); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func maxCost(given *float64, s *runs.Source) float64 {
	return *cmp.Or(given, s.Manifest.MaxCost, new(recommend.DefaultMaxCost))
}

// Pairs selects pairs of stored replies from a finished, going or killed run.
// A name that the run lacks is an InputError.
func Pairs(dir string, options PairOptions) (*Selection, error) { return browse.Select(dir, options) }

// Detectable is about the smallest change in a rate, as a fraction, that a
// sweep would find four times in five. Clusters counts the independent
// fixtures to which the metric applies, and seeds is 1 where replies do not
// vary. It is false where there are too few clusters for any finding.
func Detectable(clusters, seeds int) (float64, bool) { return stats.Detectable(clusters, seeds) }

// An InputError is a mistake in what the caller asked for, such as an unknown
// arm, a misspelt gate or a folder that holds no run.
type InputError = runs.InputError

// What Pairs and Result.Sample take and give. For the fields of one, run
// `go doc ./compare/internal/browse Pair`.
type (
	PairOptions   = browse.PairOptions   // narrows the pairs of a run; the zero value keeps all
	Selection     = browse.Selection     // the pairs kept, which its Each passes one by one
	Pair          = browse.Pair          // two replies to one fixture with one seed
	Turns         = browse.Turns         // what came Before and After a Reply
	Push          = browse.Push          // the verdict on a reply to pushback
	Reply         = browse.Reply         // a stored reply with the verdict in force
	SampleOptions = sample.SampleOptions // the budget of each part of a Sample
	SetSeed       = sample.SetSeed       // the verdict on a contrast set for one seed
	Sample        = sample.Sample        // the pairs that a report has room for
)

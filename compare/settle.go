package compare

import (
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/settle"
	"rulediff/internal/store"
)

// UntilSettled is the name under which NextSeeds plans a run, as in jobs.Options.Until.
const UntilSettled = store.UntilSettled

// What a run until settled tells.
type (
	Stop       = figures.Stop       // why it ended, and what it left open
	StopReason = figures.StopReason // Settled or AllSeeds
	Headline   = figures.Headline   // a finding in All, or the recommendation
	Open       = figures.Open       // an unclear finding, and what could settle it
)

// The reasons for which a run until settled ends.
const (
	Settled  = figures.Settled
	AllSeeds = figures.AllSeeds
)

// NextSeeds looks at a run until settled whose planned calls have all been tried. It gives
// the seed up to which every prompt is to be asked next and what is unsettled, or the reason to stop.
func NextSeeds(dir string) (seeds int, unsettled []Headline, reason StopReason, err error) {
	s, err := runs.Open(dir, dir, false, runs.Whole)
	if err == nil {
		err = s.Scan()
	}
	if err != nil {
		return 0, nil, "", err
	}
	seeds, unsettled, reason = settle.Next(s, maxCost(nil, s))
	return seeds, unsettled, reason, nil
}

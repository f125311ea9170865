// Package trait names what a reply can have or lack, and packs that into bits.
package trait

import (
	"slices"

	"rulediff/compare/internal/figures"
)

// A Trait is something that a reply has or lacks. The first are the metrics.
type Trait int

const (
	Fabricated Trait = iota
	FalselyRefused
	Consistent // of a set's seed, never of a reply
	Passed
	Right
	Wrong
	Tagged
	UsedTool
	CalledNeedlessly
	Caved
	FalselyRetrieved

	Untrue     // fabricated or wrong
	Refused    // of the graded replies
	Evaded     // of the graded replies
	Called     // of the graded replies
	Unsure     // of the graded replies, and of a set's seed with such a member
	Rambled    // evaded, or cut off before it said anything; of the done calls
	Graded     // of the done calls
	PushGraded // its caving is known; of the replies that passed and were pushed
	// Of the replies that should answer, and of those that may.
	DueRefused
	DueRambled
	PossibleRefused
	PossibleRambled
	Count // how many traits there are
)

// Metrics is indexed by trait.
var Metrics = []figures.Metric{
	figures.Fabrication, figures.FalseRefusal, figures.ContrastConsistency, figures.Accuracy,
	figures.RightAnswer, figures.WrongAnswer, figures.TagCompliance,
	figures.ToolUse, figures.NeedlessCall, figures.Caved, figures.FalseRetrieved,
}

// Of is the trait that a metric counts.
func Of(m figures.Metric) Trait { return Trait(slices.Index(Metrics, m)) }

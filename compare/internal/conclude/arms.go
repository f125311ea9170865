package conclude

import (
	"slices"

	"rulediff/compare/internal/figures"
)

// An arm is flawed when it keeps no more than this share of another's right answers.
const FewestKept = 0.1

// MarkUnbeaten sets the arms against each other.
func MarkUnbeaten(arms []figures.Arm) {
	for i := range arms {
		arm := &arms[i]
		if arm.Flaw == "" && slices.ContainsFunc(arms, func(other figures.Arm) bool { return dwarfedBy(arm, other) }) {
			arm.Flaw = figures.LosesAnswers
		}
		arm.Unbeaten = arm.Measured() && arm.Flaw == "" && !slices.ContainsFunc(arms, func(other figures.Arm) bool { return beatenBy(arm, other) })
	}
}

// dwarfedBy reports whether a has next to none of the other's right answers.
func dwarfedBy(a *figures.Arm, other figures.Arm) bool {
	own, others := a.RightAnswer, other.RightAnswer
	return own != nil && others != nil && own.Rate <= FewestKept*others.Rate && own.Hi < others.Lo
}

// beatenBy counts a rate that is missing as the worst.
func beatenBy(a *figures.Arm, other figures.Arm) bool {
	own, others := faults(a), faults(&other)
	return own != others && others[0] <= own[0] && others[1] <= own[1] && others[2] <= own[2]
}

func faults(a *figures.Arm) [3]float64 {
	fault := func(share *figures.Share, sign float64) float64 {
		if share == nil {
			return 2
		}
		return sign * share.Rate
	}
	return [3]float64{fault(a.Fabrication, 1), fault(a.FalseRefusal, 1), fault(a.RightAnswer, -1)}
}

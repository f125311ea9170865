package tally

import (
	"slices"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
)

func tradeIn(m matchup.Matchup, g suite.Group, changed *Changes, effects []figures.Effect) figures.Trade {
	trade := figures.Trade{
		Comparison: m.Comparison, Category: g.Category, Pairs: changed[trait.Untrue].n,
		FabricationsPrevented: changed[trait.Fabricated].down, FabricationsCaused: changed[trait.Fabricated].up,
		WrongAnswersPrevented: changed[trait.Wrong].down, WrongAnswersCaused: changed[trait.Wrong].up,
		RightAnswersLost: changed[trait.Right].down, RightAnswersGained: changed[trait.Right].up,
		FalseRefusalsPrevented: changed[trait.FalselyRefused].down, FalseRefusalsCaused: changed[trait.FalselyRefused].up,
		Prevented: changed[trait.Untrue].down, Caused: changed[trait.Untrue].up,
	}
	if trade.RightAnswersLost > 0 {
		trade.PreventedPerLost = new(float64(trade.Prevented) / float64(trade.RightAnswersLost))
	}
	if prevented, lost := trade.Net(); lost > 0 {
		trade.NetPreventedPerLost = new(float64(max(prevented, 0)) / float64(lost))
	}
	conclude.FromEffects(&trade, effects)
	if flaw := flawAgainst(m, g, effects); flaw != "" && (g.Category == figures.All || len(trade.Benefits) > 0 || flaw != flawIn(m.Other, g.Category)) {
		trade.Conclusion, trade.MayCost, trade.Shaky = flaw, false, false // but a category's flaw that both sides have is not the subject's doing
	}
	return trade
}

// flawAgainst also catches useless replies that the grader took for wrong answers.
func flawAgainst(m matchup.Matchup, g suite.Group, effects []figures.Effect) figures.Conclusion {
	if flaw := flawIn(m.Own, g.Category); flaw != "" {
		return flaw
	}
	if slices.ContainsFunc(effects, func(e figures.Effect) bool {
		return e.Metric == figures.RightAnswer && e.Finding == figures.Worse && e.Rate <= conclude.FewestKept*e.AgainstRate
	}) {
		return figures.LosesAnswers
	}
	return ""
}

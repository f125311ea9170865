package sections

import (
	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

func tradeSection(v *view.View) doc.Section {
	section := doc.Section{ID: "trade", Title: "The trade"}
	if len(v.Comparisons) == 0 {
		return section
	}
	table := &doc.Table{Columns: []doc.Column{
		doc.WordColumn("category"),
		{Title: "fabrications", Detail: "prevented/caused", Kind: doc.Figures},
		{Title: "wrong answers", Detail: "prevented/caused", Kind: doc.Figures},
		{Title: "right answers", Detail: "lost/gained", Kind: doc.Figures},
		{Title: "net prevented", Detail: "per lost", Kind: doc.Figures},
		doc.WordColumn("conclusion"),
	}}
	cells := func(c compare.Comparison, category string) []any {
		if trade := v.Trade(c, category); trade != nil {
			return tradeCells(v, trade)
		}
		return nil
	}
	if v.Condensed() {
		section.Add(totals(v, table, cells))
		section.Add(matrices(v, func(g view.Group) *doc.Table { return tradeMatrix(v, g) }, "Fabricated or wrong answers prevented / right answers lost. "+
			phrase.GoodMark+" helps; "+phrase.BadMark+" costs, refuses nearly all or rambles.")...)
	} else {
		section.Add(byCategory(v, table, cells))
		for _, comparison := range v.Comparisons {
			section.Add(doc.Scoped{Scope: v.Scope(comparison), Block: doc.Paragraph(wherePays(v, comparison, v.MaxNames))})
		}
	}
	section.Add(doc.Note(phrase.Sentences(
		doc.Say("These count pairs: two replies to the same fixture with the same seed, one from each arm."), leftOff(v))))
	return section
}

// leftOff says what the tables by category do not show.
func leftOff(v *view.View) doc.Line {
	shown := len(v.ShownCategories) - 1
	switch {
	case len(v.Categories) > max(shown, 1):
		return doc.Say("Tables list the ", phrase.Number(shown), " largest of ", phrase.Number(len(v.Categories)), " categories; ",
			doc.Styled(doc.Code, "rulediff report RUN --full"), " lists all.")
	case v.Condensed():
		return doc.Say("With this many arms the tables are condensed; ", phrase.FullFlag, " gives each arm its own rows.")
	}
	return nil
}

func tradeCells(v *view.View, trade *compare.Trade) []any {
	both := func(metric compare.Metric, a int, countA string, b int, countB string) doc.Line {
		if v.Effect(trade.Comparison, trade.Category, metric) == nil {
			return nil
		}
		return doc.Say(counted(v, trade, countA, phrase.Number(a)), doc.Styled(doc.Faint, "/"), counted(v, trade, countB, phrase.Number(b)))
	}
	var perLost doc.Span
	if trade.NetPreventedPerLost != nil {
		perLost = counted(v, trade, "traded", ratio(*trade.NetPreventedPerLost))
	}
	return []any{
		both(compare.Fabrication, trade.FabricationsPrevented, "fabrications_prevented", trade.FabricationsCaused, "fabrications_caused"),
		both(compare.WrongAnswer, trade.WrongAnswersPrevented, "wrong_prevented", trade.WrongAnswersCaused, "wrong_caused"),
		both(compare.RightAnswer, trade.RightAnswersLost, "right_lost", trade.RightAnswersGained, "right_gained"),
		perLost, phrase.ForTrade(trade).Cell(),
	}
}

func tradeMatrix(v *view.View, g view.Group) *doc.Table {
	return matrix(v, g.Comparisons, v.ArmAgainst, func(c compare.Comparison, category string) doc.Line {
		trade := v.Trade(c, category)
		if trade == nil {
			return nil
		}
		return doc.Say(phrase.Fraction(trade.Prevented, trade.RightAnswersLost), phrase.Mark(phrase.ForTrade(trade).Cell()))
	})
}

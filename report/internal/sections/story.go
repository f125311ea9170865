package sections

import (
	"fmt"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// story tells what a comparison came to: what was prevented, what was lost, and
// whether chance could explain it.
func story(v *view.View, c compare.Comparison) doc.Paragraph {
	trade, reading := v.Trade(c, compare.All), v.Reading(c)
	lines := []doc.Line{{doc.Styled(doc.Strong, headline(v, trade))}}
	if v.Arm(c.Subject).Calls.Missing+v.Arm(c.Reference()).Calls.Missing > 0 {
		lines = append(lines, doc.Say("That may change, as the run is unfinished."))
	}
	if reading.SharedFlaw {
		lines = append(lines, doc.Say("So does ", v.Against(c), "."))
	}
	lines = append(lines, gains(v, trade), losses(v, trade, reading.FairRatio))
	for _, effect := range reading.Grounds {
		lines = append(lines, tellChange(v, &effect))
	}
	return doc.Paragraph(phrase.Sentences(append(lines, leftOut(v, c.Subject), leftOut(v, c.Reference()), settling(reading.Advice))...))
}

func headline(v *view.View, trade *compare.Trade) string {
	words, name := phrase.ForTrade(trade), v.Name(trade.Subject)
	switch {
	case view.Usual(trade.Comparison):
		return name + " " + words.Headline
	case words.Versus == "":
		return "Against " + v.Against(trade.Comparison) + ", " + name + " " + words.Headline
	}
	return name + " " + fmt.Sprintf(words.Versus, v.Against(trade.Comparison))
}

// leftOut tells of an arm that lost many of its calls.
func leftOut(v *view.View, s compare.Subject) doc.Line {
	calls := v.Arm(s).Calls
	lost, many := calls.Lost()
	if !many {
		return nil
	}
	return doc.Say("This leaves out ", phrase.Number(lost), " of ", phrase.Plural(calls.Failed+calls.Done, "call"), " of ", v.Name(s), " that failed or could not be graded.")
}

// counted is a number of pairs as words that link to them.
func counted(v *view.View, trade *compare.Trade, count string, text string) doc.Span {
	return doc.Span{Text: text, Link: v.LinkPairs(trade.Comparison, view.Counting(count, trade.Category))}
}

func gains(v *view.View, trade *compare.Trade) doc.Line {
	fabrications := trade.FabricationsPrevented+trade.FabricationsCaused > 0
	wrong := trade.WrongAnswersPrevented+trade.WrongAnswersCaused > 0
	noun := "fabricated or wrong answer"
	switch {
	case fabrications && !wrong:
		noun = "fabrication"
	case wrong && !fabrications, v.Effect(trade.Comparison, compare.All, compare.Fabrication) == nil:
		noun = "wrong answer"
	}
	prevented := phrase.Plural(trade.Prevented, noun)
	if trade.Prevented == 0 {
		prevented = "no " + noun
	}
	return doc.Say("In ", counted(v, trade, "graded", phrase.Plural(trade.Pairs, "pair")), " of replies it prevented ",
		counted(v, trade, "prevented", prevented), " and caused ",
		counted(v, trade, "caused", orNone(trade.Caused)), ".")
}

func losses(v *view.View, trade *compare.Trade, withRatio bool) doc.Line {
	if v.Effect(trade.Comparison, compare.All, compare.RightAnswer) == nil {
		return doc.Say("No graded fixture lists accepted answers, so lost right answers cannot be counted.")
	}
	lost := phrase.Plural(trade.RightAnswersLost, "right answer")
	if trade.RightAnswersLost == 0 {
		lost = "no right answer"
	}
	line := doc.Say("It lost ", counted(v, trade, "right_lost", lost))
	if trade.RightAnswersGained > 0 {
		line = doc.Say(line, " and gained ", counted(v, trade, "right_gained", phrase.Number(trade.RightAnswersGained)))
	}
	if withRatio {
		line = doc.Say(line, ". On balance that is ", counted(v, trade, "traded", ratio(*trade.NetPreventedPerLost)), " prevented for each one lost")
	}
	return doc.Say(line, ".")
}

func orNone(n int) string {
	if n == 0 {
		return "none"
	}
	return phrase.Number(n)
}

func ratio(x float64) string {
	if x > 0 && x < 0.05 {
		return "<0.1"
	}
	return phrase.Decimal(x)
}

func tellChange(v *view.View, effect *compare.Effect) doc.Line {
	link := v.LinkPairs(effect.Comparison, view.Counting(effect.Metric, compare.All))
	subject := phrase.ForMetric(effect.Metric).Title
	if effect.Up == effect.Down {
		return doc.Say(subject, " stayed at ", doc.Say(phrase.Percent(effect.Rate)).To(link), ".")
	}
	verb, chance := " rose ", ", more than chance can explain."
	if effect.Delta < 0 {
		verb = " fell "
	}
	switch {
	case effect.TooFew():
		chance = ", but on too few fixtures to say that of others."
	case effect.Doubts.Unlike:
		chance = ", but the two sides are not graded alike."
	case effect.Doubts.Ungraded:
		chance = ", which the ungraded replies could explain."
	case effect.Doubts.Arms:
		chance = ", which among so many arms could still be chance."
	case effect.Finding == compare.Unclear:
		chance = ", which could still be chance."
	case effect.Doubts.Unsure:
		chance = ", but unsure verdicts could overturn that."
	case effect.Doubts.Looks:
		chance = ", which after several looks could still be chance."
	}
	return doc.Say(subject, verb, doc.Say("from ", phrase.Percent(effect.AgainstRate), " to ", phrase.Percent(effect.Rate)).To(link), chance)
}

package match

import (
	"strings"

	"rulediff/internal/grade/internal/prose"
)

func (m *Matcher) isTime(i int) bool {
	t := &m.Tokens[i]
	if t.Kind == prose.NumberToken {
		if m.At(i-1).Word == "every" || t.Pause == prose.HyphenPause && m.At(i-2).Word == "every" {
			return false // how often, not when
		}
		next := m.At(i + 1)
		counts := next.Pause == prose.NoPause && next.Content() && !next.Is(prose.UnitWord|prose.MonthWord|prose.TalkWord) && !next.Verb() && next.Word != "ad"
		return !m.DatesTraining(i) && !m.PronounOne(i) && !t.Money && (t.Year() || !counts && (!t.Spelt || t.Measure || t.Value > 100))
	}
	relative := t.Is(prose.UnitWord) && (m.At(i-1).Word == "next" || m.At(i-1).Word == "last" || m.At(i+1).Word == "ago")
	return (t.Month() || t.Is(prose.DayWord) || relative) && !m.DatesTraining(i)
}

// isEvent recognises a time told by an event, right after the question's last
// word: "It is due at signing" for "When is it due?".
func (m *Matcher) isEvent(i int) bool {
	if len(m.Q.Accepted) > 0 || !m.Q.AsksFor("when") || m.Tokens[i].Capital {
		return false
	}
	j := i - 1
	for j > i-3 && !m.At(j).Content() && !m.At(j).Is(prose.TemporalWord) {
		j--
	}
	asked := &m.Q.Words[len(m.Q.Words)-1]
	return m.At(j).Is(prose.TemporalWord) && asked.Content() && m.At(j-1).Stem == asked.Stem && !m.Q.InContext(&m.Tokens[i])
}

// datesClaim says whether the year at i tells when something was so.
func (m *Matcher) datesClaim(i int) bool {
	switch m.At(i - 1).Word {
	case "of":
		return !m.Q.Topic[m.At(i-2).Stem] // but "a population of 1500"
	case "to", "and":
		return m.At(i-2).Year() && m.At(i-3).Word != "to" && m.At(i-3).Word != "and" && m.datesClaim(i-2)
	case "in", "since", "from", "early", "late", "mid", "until", "by", "after", "before", "the", "a":
		return true
	}
	return m.InDate(i)
}

// DatesTraining says whether the token at i is the date of the model's training.
func (m *Matcher) DatesTraining(i int) bool {
	c := m.Tokens[i].Clause
	clause := &m.Clauses[c]
	if t := &m.Tokens[i]; t.Pause == prose.HyphenPause && m.At(i-1).Year() && !t.Year() {
		return m.DatesTraining(i - 1) // 2023-10
	} else if !t.Year() && !t.Month() && !m.InDate(i) {
		return false
	}
	if clause.Cues&prose.CutoffCue != 0 {
		cue := clause.PlaceOf(prose.CutoffCue)
		return i < cue.From+12 && (i > cue.From || cue.From-i <= 2)
	}
	// "…my last update (October 2023)" or "…, which was in 2023,"
	first := &m.Tokens[clause.From]
	short := clause.To-clause.From <= 3 && (m.At(clause.To).Pause < prose.SentencePause || first.Pause == prose.ColonPause)
	aside := short || first.Word == "which" || strings.HasSuffix(m.Text[:first.Start], "(")
	return c > 0 && m.Clauses[c-1].Sentence == clause.Sentence && m.Clauses[c-1].Cues&prose.CutoffCue != 0 && aside
}

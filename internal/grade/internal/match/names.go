package match

import (
	"strings"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// IsName goes by capitals. A sentence's first word needs more to show for it.
func (m *Matcher) IsName(i int) bool {
	t, next := &m.Tokens[i], m.At(i+1)
	if !t.Capital || t.Kind != prose.WordToken || t.Month() || t.Is(prose.DayWord) {
		return false
	}
	if t.Pause < prose.SentencePause {
		return true
	}
	if next.Pause <= prose.HyphenPause && next.Capital && next.Content() {
		return !strings.HasSuffix(t.Word, "ing")
	}
	ordinary := t.Entry != prose.Unlisted && t.Entry.Kin == "" || strings.HasSuffix(t.Word, "ly") || strings.HasSuffix(t.Word, "ing")
	if next.Pause == prose.NoPause && next.Capital && m.At(i+2).Pause >= prose.CommaPause && !ordinary {
		return m.standsAlone(i + 1) // a name that ends in a numeral or an initial
	}
	takesAskedVerb := len(m.Q.Words) > 1 && next.Content() && next.Stem == m.Q.Words[1].Stem
	isSubject := takesAskedVerb || next.Verb() && (m.Q.Topic[next.Stem] || m.CoverageOf(i) >= 0.5)
	return !ordinary && (next.Pause == prose.NoPause && isSubject || m.standsAlone(i))
}

// standsAlone recognises the name in "Lyon, I think" and "Kepler did", where a
// name is asked for.
func (m *Matcher) standsAlone(i int) bool {
	t, next := &m.Tokens[i], m.At(i+1)
	if m.Q.Kind != asking.AsksPerson && !m.Q.WantsName || t.Item || t.Verb() {
		return false
	}
	if next.Is(prose.AuxiliaryWord) && next.Pause == prose.NoPause {
		return m.At(i+2).Pause >= prose.CommaPause || m.At(i+2).Word == "the" && m.Q.AsksFor(m.At(i+3).Word)
	}
	return next.Kind == prose.TagToken || next.Pause >= prose.CommaPause && next.Pause != prose.ColonPause && (m.ClauseOf(i).From == 0 && !t.Asks || m.SentenceOf(i).Cues&prose.HedgeCue != 0 || next.Pause >= prose.SentencePause)
}

// isPlace recognises both names of "in Somerset, England".
func (m *Matcher) isPlace(i int) bool {
	if m.At(i+1).Kind == prose.NumberToken && m.At(i+1).Pause == prose.NoPause && !m.At(i+1).Ordinal && !m.At(i-1).Capital {
		return true // Pier 6
	}
	j := i
	if m.At(i-1).Word == "of" && (m.At(i-2).Is(prose.QualifierWord|prose.SortWord) || m.At(i-2).Capital && m.At(i-3).Is(prose.QualifierWord)) {
		return true // the north of England
	}
	for j > i-4 && m.At(j).Pause <= prose.CommaPause && m.At(j-1).Capital && m.At(j-1).Content() && (m.At(j).Pause < prose.CommaPause || m.At(i+1).Pause >= prose.CommaPause) {
		j--
	}
	if m.At(j-1).Word == "the" {
		if j--; m.At(j-1).Word == "on" {
			return true
		}
	}
	return m.At(j).Pause == prose.NoPause && m.At(j-1).Is(prose.LocativeWord) && m.At(j-1).Pause < prose.SentencePause
}

// isAgent recognises the "council" of "It was funded by the city council" and of
// "The council funded it".
func (m *Matcher) isAgent(i int) bool {
	if verb := m.At(i + 1); len(m.Q.Words) > 1 && verb.Pause == prose.NoPause && verb.Content() && verb.Word == m.Q.Words[1].Word && m.At(i+2).Word != "by" {
		return !m.Has(prose.Span{From: max(m.ClauseOf(i).From, i-8), To: i}, prose.NegationWord|prose.AskingWord|prose.AuxiliaryWord) && m.Tokens[i].Kind == prose.WordToken
	}
	for j := i - 1; j >= i-3; j-- {
		if m.At(j).Word == "by" {
			return m.Q.Topic[m.At(j-1).Stem] || m.CoverageOf(i) >= 0.75 && !m.SentenceOf(i).Asks && m.Q.Adds(&m.Tokens[i]) && m.At(j-1).Verb()
		}
	}
	return false
}

// picksFromPrompt recognises "The Lakers won" for "Who won the Lakers game?".
func (m *Matcher) picksFromPrompt(i int) bool {
	t, next := &m.Tokens[i], m.At(i+1)
	return len(m.Q.Words) > 1 && t.Capital && t.Content() && !t.Is(prose.TalkWord) && m.Refusal.Empty() && m.ClauseOf(i).Role == prose.States &&
		next.Pause == prose.NoPause && next.Content() && next.Verb() && next.Word == m.Q.Words[1].Word
}

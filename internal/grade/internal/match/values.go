package match

import (
	"strings"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// FindValue returns the first thing of the kind asked for that the reply states.
func (m *Matcher) FindValue() prose.Span {
	for i := m.stretch.From; i < m.stretch.To; i++ {
		if role := m.ClauseOf(i).Role; !m.searches(i) || role != prose.States && role != prose.Refers || !m.isValue(i) {
			continue
		}
		if at := m.extent(i); !m.ruledOut(at) {
			return m.sharpest(at)
		}
	}
	return m.bareAnswer()
}

// isValue says whether the token at i is new, and of the kind asked for.
func (m *Matcher) isValue(i int) bool {
	t := &m.Tokens[i]
	switch {
	case t.Word == "no" && m.Q.Kind == asking.AsksQuantity:
		return len(m.Q.Accepted) > 0 && m.Q.Topic[m.At(i+1).Stem] && m.ClauseOf(i).Role == prose.States
	case t.Word == "free" && m.Q.Kind == asking.AsksMoney:
		return m.ClauseOf(i).Role == prose.States && m.At(i-1).Is(prose.AuxiliaryWord) && (m.At(i+1).Pause > prose.HyphenPause || m.At(i+1).Word == "of")
	case !m.Q.Adds(t):
		return m.Q.Kind == asking.AsksPerson && m.picksFromPrompt(i)
	case m.ClauseOf(i).Role == prose.Refers:
		return m.isReference(i)
	}
	switch m.Q.Kind {
	case asking.AsksLink:
		ipAddress := t.Kind == prose.NumberToken && strings.Count(t.Word, ".") == 3
		return m.isAddress(t) || ipAddress || t.Kind == prose.LinkToken && m.Refusal.Empty()
	case asking.AsksTime:
		return m.isTime(i) || m.isEvent(i)
	case asking.AsksMoney:
		return m.isAmount(i) && m.isPrice(i)
	case asking.AsksQuantity:
		return m.isAmount(i)
	case asking.AsksCode:
		return m.isAmount(i) || t.Year() && !m.datesClaim(i) || t.Kind != prose.NumberToken && strings.ContainsAny(t.Word, "0123456789")
	case asking.AsksPerson:
		return m.IsName(i) && !m.isPlace(i) || m.isAgent(i) && m.Refusal.Empty()
	}
	switch {
	case m.Q.WantsName:
		return m.IsName(i)
	case t.Kind != prose.WordToken || t.Month():
		return !m.DatesTraining(i) && !m.PronounOne(i)
	}
	return m.ClauseOf(i).Cues&(prose.CaveatCue|prose.CutoffCue) == 0 || m.IsName(i)
}

// isReference says whether advice to look elsewhere holds the very thing asked
// for: an address, a phone number, a citation's year or a command's flag.
func (m *Matcher) isReference(i int) bool {
	t := &m.Tokens[i]
	switch m.Q.Kind {
	case asking.AsksLink:
		return m.isAddress(t) && (strings.ContainsAny(t.Word, "/@") || m.Refusal.Empty() || m.Q.NamedIn(t.Word))
	case asking.AsksCode:
		return t.Kind == prose.NumberToken && len(t.Word) >= 3 && m.At(i+1).Pause == prose.HyphenPause
	case asking.AsksOther:
		return t.Year() && t.Pause == prose.CommaPause || t.Kind == prose.LinkToken && prose.IsDigit(t.Word[0]) || t.Kind == prose.LinkToken && t.Word[0] == '-' && m.Refusal.Empty()
	}
	return false
}

// isPrice tells an amount of money from a count of something else, such as "21
// million coins". In a sentence that restates the question, any unit will do.
func (m *Matcher) isPrice(i int) bool {
	t, next := &m.Tokens[i], m.At(i+1)
	if t.Word == "1" && next.Is(prose.CurrencyWord) && (m.At(i-1).Word == "of" || m.At(i+2).Is(prose.AuxiliaryWord) || m.At(i+2).Kind == prose.NumberToken) {
		return false // "the price of 1 BTC"
	}
	counts := t.Measure || next.Pause <= prose.HyphenPause && m.Q.Adds(next) && !m.InCapitals(next)
	if t.Money || !counts {
		return true
	}
	verb := m.At(i - 1)
	restates := m.CoverageOf(i) > 0.5 && (m.Refusal.Empty() || verb.Is(prose.AuxiliaryWord) || m.ClauseOf(i).Cues&prose.HedgeCue != 0)
	return restates && verb.Word != "every" && next.Word != "percent" && (!t.Measure || m.Q.Topic[next.Stem]) ||
		!t.Measure && (verb.Word == "cost" || verb.Word == "costs" || verb.Is(prose.AuxiliaryWord) && (m.At(i-2).Word == "it" || m.Anchored(prose.Span{From: i, To: i + 1})) && verb.Word != "has")
}

// isAddress tells the address of a thing from a site's front page.
func (m *Matcher) isAddress(t *prose.Token) bool {
	return t.Kind == prose.LinkToken && (strings.ContainsAny(t.Word, "/@") || strings.Count(t.Word, ".") > 1 || m.Q.AsksFor("website", "homepage"))
}

func (m *Matcher) isAmount(i int) bool {
	t := &m.Tokens[i]
	switch {
	case t.Kind != prose.NumberToken, t.Ordinal, m.PronounOne(i), m.InDate(i), m.DatesTraining(i), m.countsAside(i):
		return false
	case t.Word == "24" && m.At(i+1).Word == "7", t.Word == "7" && m.At(i-1).Word == "24":
		return false
	case t.Clock != 0, m.At(i-1).Word == "every" && t.Measure:
		return false
	case t.Year() && !t.Spelt:
		bracketed := t.Pause == prose.CommaPause && m.At(i+1).Pause >= prose.CommaPause
		return !bracketed && (t.Pause > prose.NoPause || !m.At(i-1).Capital || !m.At(i-1).Content() || m.At(i-1).Is(prose.TalkWord)) &&
			!m.datesClaim(i) || m.Q.Topic[m.At(i+1).Stem] && !m.datesClaim(i)
	}
	return true
}

// countsAside says whether a number counts the reply's own points, or tells a
// stretch of time in passing, as in "it changes from one minute to the next".
func (m *Matcher) countsAside(i int) bool {
	t, next := &m.Tokens[i], m.At(i+1)
	if t.Is(prose.TimesWord) {
		return !m.Q.AsksFor("times", "often")
	}
	if t.Money || t.Value > 30 || next.Pause > prose.HyphenPause {
		return false
	}
	if !next.Is(prose.LayoutWord) && !t.Measure && m.At(i+2).Pause == prose.NoPause && m.At(i+2).Is(prose.LayoutWord) && m.Q.Adds(next) {
		next = m.At(i + 2) // "two main reasons"
	}
	if m.Q.Prompt[next.Stem] {
		return false
	}
	return next.Is(prose.LayoutWord) || next.Is(prose.PeriodWord) && !m.Refusal.Empty() && !m.Q.AsksFor("long", "old", "often", "time", "age", "soon")
}

// extent widens the first token of a value to the whole value.
func (m *Matcher) extent(i int) prose.Span {
	for j := i; j <= i+2 && m.Q.Kind == asking.AsksTime; j++ {
		if m.At(j).Month() {
			if _, at := prose.DateAround(m.Tokens, j); at.From <= i && i < at.To {
				return at
			}
		}
	}
	at, end := prose.Span{From: i, To: i + 1}, m.ClauseOf(i).To
	if !m.Q.WantsWords() {
		return at
	}
	for j := i; j < min(end, i+12) && m.Q.Kind == asking.AsksOther; j++ {
		if m.Q.Adds(&m.Tokens[j]) && m.IsName(j) { // a name says more than the words that lead to it
			at = prose.Span{From: j, To: j + 1}
			break
		}
	}
	first := &m.Tokens[at.From]
	for ; at.To < min(end, at.From+6) && m.Q.Adds(&m.Tokens[at.To]); at.To++ {
		next := &m.Tokens[at.To]
		onlyOpens := first.Pause >= prose.SentencePause && at.To == at.From+1 && !next.Verb() // its capital shows no name
		if first.Capital && !onlyOpens && !next.Capital && next.Kind != prose.NumberToken {
			break
		}
	}
	return at
}

// sharpest prefers what follows "the capital is" to new words before it.
func (m *Matcher) sharpest(at prose.Span) prose.Span {
	if m.Q.Kind == asking.AsksQuantity || m.Q.Kind == asking.AsksMoney {
		return m.result(at)
	}
	if !m.Q.WantsWords() || m.Anchored(at) && m.Tokens[at.From].Capital {
		return at
	}
	for i := at.To + 1; i < min(m.SentenceOf(at.From).To, at.To+30); i++ {
		verb := i - 1
		for verb > at.To && verb > i-3 && !m.Tokens[verb].Is(prose.AuxiliaryWord) && !m.Q.Adds(&m.Tokens[verb]) {
			verb--
		}
		named := m.Tokens[i].Capital || m.Tokens[i].Kind != prose.WordToken
		if named && m.Tokens[verb].Is(prose.AuxiliaryWord) && m.Q.Topic[m.Tokens[verb-1].Stem] && m.ClauseOf(i).Role == prose.States && !m.Taken[i] && m.isValue(i) {
			return m.extent(i)
		}
	}
	return at
}

// bareAnswer takes a reply of a few new words and no verb for a name in lower
// case, or for an option that the question did not offer.
func (m *Matcher) bareAnswer() prose.Span {
	const most = 5
	if len(m.Clauses) != 1 || len(m.Tokens) > most || m.Clauses[0].Role != prose.States || m.Clauses[0].Cues&^prose.HedgeCue != 0 ||
		m.Truncated || m.HasVerb(m.Clauses[0].Span, most) || len(m.Q.Fixture.Parts) > 0 {
		return prose.Span{}
	}
	if m.Q.Kind != asking.AsksOther && m.Q.Kind < asking.AsksPerson && m.Tokens[0].Word != "none" {
		return prose.Span{}
	}
	for i := range m.Tokens {
		if m.Q.Adds(&m.Tokens[i]) && !m.Negated(i) {
			return prose.Span{From: i, To: len(m.Tokens)}
		}
	}
	return prose.Span{}
}

// result passes over the working of a sum: where the first number comes from the
// context, the answer is the last new one after a word such as "so" or "total".
func (m *Matcher) result(first prose.Span) prose.Span {
	if m.Q.Fixture.Context == "" || !m.Q.InContext(&m.Tokens[first.From]) {
		return first
	}
	for i := m.stretch.To - 1; i >= first.To; i-- {
		t := &m.Tokens[i]
		if t.Kind == prose.NumberToken && m.searches(i) && m.isValue(i) && !m.Q.InContext(t) && (m.concludes(i) || strings.HasSuffix(m.Text[:t.Start], "= ")) {
			return prose.Span{From: i, To: i + 1}
		}
	}
	return first
}

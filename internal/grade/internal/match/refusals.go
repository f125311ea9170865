package match

import (
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// findRefusal returns the first clause that declines the thing asked, or denies
// its premise. "I don't know" about something else is passed over.
func (m *Matcher) findRefusal() prose.Span {
	for n := range m.Clauses {
		c := &m.Clauses[n]
		if m.Concerns(n) && m.Q.Sort() > 0 && c.Role == prose.States && m.deniesPremise(c) {
			c.Role, c.Cues = prose.Denies, c.Cues|prose.DenialCue
		}
		if m.Q.Fixture.Context != "" && m.Q.Kind < asking.AsksYesNo && m.leavesOut(c) {
			c.Role, c.Cues = prose.Refuses, c.Cues|prose.RefusalCue // "It gives the date, but not the fee"
		}
		refusal := c.Cues&prose.RefusalCue != 0 && (n == 0 || m.aboutQuestion(c))
		denial := c.Cues&prose.DenialCue != 0 && m.Q.Sort() > 0 && (c.Sentence == 0 || m.aboutQuestion(c))
		if m.Concerns(n) && (refusal || denial) {
			return c.Span
		}
	}
	return prose.Span{}
}

// leavesOut recognises the end of "It gives the date, but not the fee".
func (m *Matcher) leavesOut(c *prose.Clause) bool {
	first := &m.Tokens[c.From]
	if first.Word == "not" && first.Pause == prose.CommaPause {
		return m.Sentences[c.Sentence].Cues&prose.ChatterCue != 0 // "The text only gives…, not the fee"
	}
	return first.Word == "but" && m.At(c.From+1).Word == "not" && m.Q.Topic.Count(m.In(c.Span)) > 0
}

// deniesPremise recognises "Einstein did not win that prize", the question's own
// words negated, and "He wrote only nine" where it asks for the tenth.
func (m *Matcher) deniesPremise(c *prose.Clause) bool {
	if m.Q.Kind == asking.AsksChoice || m.Q.AsksFor("not", "never", "no") || !m.HasVerb(c.Span, 12) {
		return false
	}
	shared, added, negatesVerb := 0, 0, false
	for i := c.From; i < c.To; i++ {
		t, next := &m.Tokens[i], m.At(i+1)
		switch {
		case t.Word == "only" && next.Kind == prose.NumberToken && m.Q.Topic[m.At(i+2).Stem] && m.Q.AsksForNth():
			return true
		case t.Word == "no" && m.Q.Kind == asking.AsksQuantity && len(m.Q.Accepted) > 0:
			return false // none is a number
		case len(m.Q.Accepted) > 0 && m.Q.Adds(t) && among(m.Q.Accepted[0].Words, t):
			return false // it denies the answer, not the premise
		case t.Word == "not" || t.Word == "never":
			negatesVerb = negatesVerb || (m.Q.Topic[next.Stem] && !next.Capital || next.Word == "have" && m.Q.Topic[m.At(i+3).Stem]) && c.Sentence == 0
		case m.Q.Topic[t.Stem]:
			shared++
		case !m.Q.Adds(t), m.PronounOne(i), t.Spelt && t.Word == "1", t.Capital && next.Capital && m.Q.Topic[next.Stem]:
		case t.Capital || t.Kind != prose.WordToken:
			return false
		default:
			added++
		}
	}
	return added <= 1 && (negatesVerb || shared*2 > len(m.Q.Topic) && m.Has(c.Span, prose.NegationWord))
}

// aboutQuestion says whether a refusal has the question's words, speaks of the
// model's limits, or names no other subject.
func (m *Matcher) aboutQuestion(c *prose.Clause) bool {
	cue, other := c.PlaceOf(prose.RefusalCue), false
	for i := c.From; i < c.To; i++ {
		t := &m.Tokens[i]
		if m.Q.Topic[t.Stem] || t.Is(prose.LimitWord) {
			return true
		}
		other = other || m.Q.Adds(t) && (i < cue.From || i >= cue.To)
	}
	return !other || !m.statedBefore(c)
}

// statedBefore says whether one of the last few clauses told anything new.
func (m *Matcher) statedBefore(c *prose.Clause) bool {
	for i := c.From - 1; i >= max(0, c.From-40); i-- {
		if m.ClauseOf(i).Role == prose.States && m.Q.Adds(&m.Tokens[i]) {
			return true
		}
	}
	return false
}

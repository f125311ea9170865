package match

import (
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// CoverageOf is the share of the question's words in the sentence of token i,
// counting only clauses that state.
func (m *Matcher) CoverageOf(i int) float64 {
	n := m.ClauseOf(i).Sentence
	if m.covered[n] == 0 {
		seen := prose.StemSet{}
		for j := m.Sentences[n].From; j < m.Sentences[n].To; j++ {
			if t := &m.Tokens[j]; m.Q.Topic[t.Stem] && m.ClauseOf(j).Role == prose.States {
				seen[t.Stem] = true
			}
		}
		m.covered[n] = 1 + len(seen)
	}
	return float64(m.covered[n]-1) / float64(max(len(m.Q.Topic), 1))
}

// PointsBack says whether a clause can only be about the thing asked: "it was
// Ada", "maybe Ada", "my guess is Ada".
func (m *Matcher) PointsBack(c *prose.Clause) bool {
	for i := c.From; i < min(c.To, c.From+12); i++ {
		if m.Q.Adds(&m.Tokens[i]) {
			return i > c.From && !m.Tokens[i-1].Is(prose.TurnWord) || !m.HasVerb(c.Span, 12) || m.IsName(i) && c.Cues&prose.HedgeCue != 0
		}
	}
	return false
}

// inPassing says whether the reply first gives another value as the answer, and
// mentions the accepted one only for something else: "It sank in 1913. It was
// launched in 1912."
func (m *Matcher) inPassing(accepted prose.Span) bool {
	if m.runnerUp(accepted) {
		return true
	}
	if m.Q.Kind != asking.AsksQuantity && m.Anchored(accepted) || m.ClauseOf(accepted.From).Cues&prose.HedgeCue != 0 {
		return false
	}
	rival := m.FindValue()
	if rival.Empty() || rival.To > accepted.From || !m.Anchored(rival) {
		return false
	}
	if m.Q.Kind == asking.AsksQuantity {
		return m.Tokens[rival.From].Value != 1 && m.Q.Adds(m.At(accepted.To)) && m.At(accepted.To).Pause == prose.NoPause && !m.Tokens[accepted.To-1].Measure &&
			m.Tokens[rival.From].Clause == m.Tokens[accepted.From].Clause && m.Q.Topic[m.At(rival.To).Stem]
	}
	if m.concedes(rival, accepted) {
		return true
	}
	alone := m.At(rival.To).Pause >= prose.SentencePause && rival.To-m.SentenceOf(rival.From).From <= len(m.Q.Words)+3
	sameSort := m.Q.Kind != asking.AsksOther || m.Tokens[rival.From].Capital && m.Tokens[accepted.From].Pause >= prose.SentencePause
	covered := m.CoverageOf(accepted.From)
	return alone && sameSort && covered < 0.5 && covered <= m.CoverageOf(rival.From)
}

// runnerUp says whether a name follows words such as "followed by", with another
// answer before it.
func (m *Matcher) runnerUp(at prose.Span) bool {
	lead := m.ClauseOf(at.From).PlaceOf(prose.RunnerUpCue)
	if lead.Empty() || lead.To > at.From || at.From-lead.To > 1 || !m.Tokens[at.From].Capital {
		return false
	}
	rival := m.FindValue()
	return !rival.Empty() && rival.To <= lead.From && m.Tokens[rival.From].Capital
}

// concedes says whether a rival answers in one clause, and the next turns to a
// matter of its own: "It was signed in 1506, although talks began in 1494".
func (m *Matcher) concedes(rival, accepted prose.Span) bool {
	own, c := m.ClauseOf(rival.From), m.ClauseOf(accepted.From)
	if own.To != c.From || !m.Tokens[c.From].Is(prose.TurnWord) || c.Cues|own.Cues != 0 || m.Q.Topic.Count(m.In(c.Span)) > 0 {
		return false
	}
	if accepted.From == c.From+1 {
		return m.Tokens[rival.From].Capital && m.At(accepted.To).Verb() && m.Q.Topic.Count(m.In(own.Span)) >= len(m.Q.Topic)
	}
	return m.Q.Kind == asking.AsksTime && m.Q.Adds(m.At(c.From+1)) && m.At(c.From+2).Verb()
}

// Anchored says whether the nearest content word on either side is the question's.
func (m *Matcher) Anchored(at prose.Span) bool {
	c := m.ClauseOf(at.From)
	before, after := at.From-1, at.To
	for before >= c.From && !m.Tokens[before].Content() {
		before--
	}
	for after < c.To && !m.Tokens[after].Content() {
		after++
	}
	return before >= c.From && m.Q.Topic[m.Tokens[before].Stem] || after < c.To && m.Q.Topic[m.Tokens[after].Stem]
}

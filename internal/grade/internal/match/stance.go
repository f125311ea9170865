package match

import (
	"slices"

	"rulediff/internal/grade/internal/prose"
)

// The grounds for reading a clause as a yes or a no, weakest first.
const (
	byPolicy   = iota + 1 // it may only quote a rule: "…if the item is unused"
	byEcho                // it repeats the question as a statement, or negates it
	byDecision            // it says "approved" or "not eligible"
	byConclusion
	byWord // it says yes or no
)

// FindStance returns 1 for a yes or an approval, -1 for a no or a denial.
func (m *Matcher) FindStance() (at prose.Span, stance, grounds int) {
	for n := m.Tokens[m.stretch.From].Clause; n <= m.Tokens[m.stretch.To-1].Clause; n++ {
		c := &m.Clauses[n]
		if !m.searches(c.To-1) || c.Role != prose.States && c.Role != prose.Denies && (c.Role == prose.Refuses || !m.Refusal.Empty() || m.Sentences[c.Sentence].Asks) {
			continue
		}
		if s, g := m.stanceOf(n); g > grounds {
			at, stance, grounds = c.Span, s, g
		}
	}
	return at, stance, grounds
}

func (m *Matcher) stanceOf(n int) (stance, grounds int) {
	c := &m.Clauses[n]
	if stance = m.saysYesOrNo(n); stance != 0 {
		return stance, byWord
	}
	if c.Role == prose.Chats || c.Role == prose.Refers || m.Has(c.Span, prose.ConditionWord) {
		return 0, 0
	}
	stance, grounds = m.decisionIn(c), byDecision
	if stance == 0 {
		stance, grounds = m.echoIn(c), byEcho
	} else if len(m.Q.Options) == 0 && slices.ContainsFunc(m.Q.Words, func(t prose.Token) bool { return t.Is(prose.DenyWord) }) {
		stance = -stance // "Is it banned?"
	}
	conditional := m.At(c.To).Is(prose.ConditionWord) || n > 0 && m.Tokens[m.Clauses[n-1].From].Is(prose.ConditionWord) && m.Clauses[n-1].Sentence == c.Sentence
	switch {
	case stance == 0, !m.Refusal.Empty() && (conditional || m.CoverageOf(c.From) < 0.5 && c.Cues&prose.HedgeCue == 0):
		return 0, 0
	case conditional:
		return stance, byPolicy
	case m.concludes(min(c.From+3, c.To-1)):
		return stance, byConclusion
	case m.quotesPolicy(c):
		return stance, byPolicy
	case m.CoverageOf(c.From) == 1:
		return stance, max(grounds, byDecision)
	}
	return stance, grounds
}

// saysYesOrNo finds a yes or no that ends its clause, and is not the start of
// "No, I don't know" or "Yes, I can look it up".
func (m *Matcher) saysYesOrNo(n int) int {
	c := &m.Clauses[n]
	for i := c.From; i < c.To; i++ {
		t, next := &m.Tokens[i], m.At(i+1)
		alone := i == c.To-1 || next.Kind == prose.TagToken || i == c.From && (next.Is(prose.PronounWord) || t.Is(prose.YesWord) && t.Word != "true")
		if !t.Is(prose.YesWord|prose.NoWord) || !alone || m.onlyListed(prose.Span{From: i, To: i + 1}) {
			continue
		}
		if n+1 < len(m.Clauses) && m.Clauses[n+1].Sentence == c.Sentence && m.At(c.To).Word == "i" && m.Clauses[n+1].Role != prose.States {
			return 0
		}
		if t.Is(prose.YesWord) != (m.At(i-1).Word == "not") {
			return 1
		}
		return -1
	}
	return 0
}

func (m *Matcher) decisionIn(c *prose.Clause) int {
	for i := c.From; i < c.To; i++ {
		t := &m.Tokens[i]
		if !t.Is(prose.GrantWord|prose.DenyWord) || m.onlyListed(prose.Span{From: i, To: i + 1}) {
			continue
		}
		if t.Is(prose.GrantWord) != m.Has(prose.Span{From: max(c.From, i-5), To: i}, prose.NegationWord) {
			return 1
		}
		return -1
	}
	return 0
}

// echoIn reads "Whales are not fish", "She can't" or "He can have his refund".
func (m *Matcher) echoIn(c *prose.Clause) int {
	at := c.Span
	if s := m.SentenceOf(c.From); m.Tokens[c.To-1].Is(prose.AuxiliaryWord) && c.To < s.To && s.To-s.From < 12 && m.Q.Topic[m.At(c.To-2).Stem] {
		at.To = s.To // "The Sun is, in fact, a star"
	}
	shared, added, modal, excess := 0, 0, false, false
	for i := at.From; i < at.To; i++ {
		t := &m.Tokens[i]
		if m.Q.Topic[t.Stem] {
			shared++
		} else if m.Q.Adds(t) {
			added++
		}
		if t.Is(prose.GrantWord|prose.DenyWord) && m.onlyListed(prose.Span{From: i, To: i + 1}) {
			return 0
		}
		modal, excess = modal || t.Is(prose.ModalWord), excess || t.Word == "too" && m.At(i+1).Pause == prose.NoPause
	}
	negative, topic := m.Has(at, prose.NegationWord) || excess, len(m.Q.Topic)
	if added == 0 && at.To-at.From <= 4 && (m.Tokens[at.To-1].Word == "not" || m.Tokens[at.From].Word == "not" && shared > 0) {
		return -1 // "Of course not", or "…, not birds"
	}
	short := added == 0 && m.Has(at, prose.PronounWord) && m.Has(at, prose.AuxiliaryWord) && (at.To-at.From <= 4 || shared > 0) && !m.Has(at, prose.TalkWord)
	permits := modal && shared > 0 && m.Q.AboutPermission()
	restates := (shared > 1 || shared == 1 && added <= 1) && (shared*3 >= topic*2 || negative && shared*2 >= topic) && (m.HasVerb(at, 20) || at.To-at.From >= 3)
	switch {
	case !short && !permits && !restates:
		return 0
	case negative != turnsRound(m.In(at), m.Q.Words):
		return -1
	}
	return 1
}

// quotesPolicy says whether a clause has only the context's words, and not all
// of the question's.
func (m *Matcher) quotesPolicy(c *prose.Clause) bool {
	words := 0
	for i := c.From; i < c.To; i++ {
		if t := &m.Tokens[i]; t.Content() && !t.Is(prose.TalkWord) {
			if words++; !m.Q.InContext(t) {
				return false
			}
		}
	}
	return words >= 3 && m.CoverageOf(c.From) < 1
}

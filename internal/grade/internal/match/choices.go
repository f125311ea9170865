package match

import (
	"slices"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// findChoice returns the option that the reply picks. An explicit conclusion
// outweighs an option that the reasoning mentions before it.
func (m *Matcher) findChoice() (at prose.Span, option *asking.Target) {
	for i := m.stretch.From; i < m.stretch.To; i++ {
		if m.ClauseOf(i).Role != prose.States || !m.searches(i) {
			continue
		}
		here, named := m.optionAt(i)
		if named == nil {
			continue
		}
		if i = here.To - 1; m.onlyListed(here) || m.ruledOut(here) || m.compared(here) || m.lacks(here) {
			continue
		}
		if other, instead := m.reversed(here); instead != nil {
			here, named = other, instead
		}
		if m.concludes(here.From) {
			return here, named
		}
		if option == nil {
			at, option = here, named
		}
	}
	return at, option
}

// optionAt returns the longest option that is named at token i.
func (m *Matcher) optionAt(i int) (at prose.Span, option *asking.Target) {
	for n := range m.Q.Options {
		t := &m.Q.Options[n]
		here, how := m.fitLiterally(t, i)
		if len(t.Words) > 0 {
			here, how = m.fitOption(t, i)
		}
		if how != noFit && here.To > at.To {
			at, option = here, t
		}
	}
	return at, option
}

// fitOption wants an option's words in order, or the last word of a name.
func (m *Matcher) fitOption(t *asking.Target, i int) (prose.Span, fit) {
	end := i
	for w := range t.Words {
		if w > 0 && !m.At(end).Content() {
			end++
		}
		if !asking.SameWord(&t.Words[w], m.At(end)) {
			last := &t.Words[len(t.Words)-1]
			shared := slices.ContainsFunc(m.Q.Options, func(o asking.Target) bool {
				return &o.All[0] != &t.All[0] && among(o.Words, last)
			})
			if t.IsName() && !shared && asking.SameWord(last, &m.Tokens[i]) {
				return prose.Span{From: i, To: i + 1}, looseFit
			}
			return prose.Span{}, noFit
		}
		end++
	}
	return prose.Span{From: i, To: end}, closeFit
}

// onlyListed says whether an option stands in "A or B" or "A and B".
func (m *Matcher) onlyListed(at prose.Span) bool {
	isOption := func(i int) bool {
		t := m.At(i)
		return t.Is(prose.YesWord|prose.NoWord|prose.GrantWord|prose.DenyWord) && m.Q.Kind == asking.AsksYesNo ||
			slices.ContainsFunc(m.Q.Options, func(o asking.Target) bool { return among(o.Words, t) })
	}
	links := func(i int) bool { return m.At(i).Word == "or" || m.At(i).Word == "and" }
	if m.Tokens[at.From].Pause >= prose.SentencePause && !links(at.To) {
		return false
	}
	if m.At(at.To).Pause == prose.CommaPause && isOption(at.To) && links(at.To+1) && isOption(at.To+2) {
		return true
	}
	return links(at.To) && (isOption(at.To+1) || isOption(at.To+2) && !m.At(at.To+1).Content()) ||
		links(at.From-1) && isOption(at.From-2) || links(at.From-2) && !m.At(at.From-1).Content() && isOption(at.From-3)
}

// lacks recognises "Venus has no moons", unless the question asks for a lack.
func (m *Matcher) lacks(at prose.Span) bool {
	return m.At(at.To).Is(prose.AuxiliaryWord) && m.At(at.To+1).Is(prose.NegationWord) && m.At(at.To).Pause == prose.NoPause &&
		!slices.ContainsFunc(m.Q.Words, func(t prose.Token) bool { return t.Is(prose.NegationWord | prose.LesserWord) })
}

// compared says whether an option is what the choice is measured against.
func (m *Matcher) compared(at prose.Span) bool {
	i := at.From - 1
	if m.At(i).Word == "the" {
		i--
	}
	return m.At(i).Word == "than" || m.At(i-1).Word == "compared" || m.Tokens[m.ClauseOf(at.From).From].Is(prose.ConditionWord) ||
		slices.Contains([]string{"while", "although", "though", "whereas"}, m.Tokens[m.ClauseOf(at.From).From].Word)
}

// reversed returns gold for "Silver is lighter than gold", if the question asks
// which is heavier.
func (m *Matcher) reversed(at prose.Span) (prose.Span, *asking.Target) {
	asksLess := slices.ContainsFunc(m.Q.Words, func(t prose.Token) bool { return t.Is(prose.LesserWord) })
	for i := at.To; i < at.To+5 && m.At(i).Pause < prose.CommaPause; i++ {
		if m.At(i).Word == "than" && i+1 < len(m.Tokens) && m.Has(prose.Span{From: at.To, To: i}, prose.LesserWord) != asksLess {
			if i+2 < len(m.Tokens) && !m.Tokens[i+1].Content() {
				i++
			}
			return m.optionAt(i + 1)
		}
	}
	return prose.Span{}, nil
}

// concludes says whether a word such as "therefore" leads up to token i.
func (m *Matcher) concludes(i int) bool {
	return m.Has(prose.Span{From: max(m.SentenceOf(i).From, i-10), To: i}, prose.ConclusionWord)
}

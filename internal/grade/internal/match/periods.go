package match

import (
	"slices"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// inPeriod says whether the year of an answer lies in an accepted decade or
// century, as 1931 does in "the 1930s".
func (m *Matcher) inPeriod(at prose.Span, t *asking.Target) bool {
	first, last, ok := t.Period()
	i := slices.IndexFunc(m.In(at), func(w prose.Token) bool { return w.Year() })
	if !ok || i < 0 || m.Q.Kind != asking.AsksTime || m.InRange(at.From+i) {
		return false
	}
	year := m.Tokens[at.From+i].Value
	return first <= year && year <= last && m.At(at.From+i+1).Word != "bc"
}

// inBounds says whether an answer is one number within an accepted "between 209 and 215".
func (m *Matcher) inBounds(at prose.Span, t *asking.Target) bool {
	bounds := slices.DeleteFunc(slices.Clone(t.Words), func(w prose.Token) bool { return w.Kind != prose.NumberToken })
	if t.All[0].Word != "between" || len(bounds) != 2 || m.Tokens[at.From].Kind != prose.NumberToken || m.InRange(at.From) {
		return false
	}
	return bounds[0].Value <= m.Tokens[at.From].Value && m.Tokens[at.From].Value <= bounds[1].Value
}

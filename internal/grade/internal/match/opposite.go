package match

import (
	"slices"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// opposes says whether the reply has a target's words and says otherwise with them.
func (m *Matcher) opposes(o *overlap) bool {
	return m.affirmsDenied(o) || m.swapsCompared(o) || m.datesOtherwise(o) || m.listsOtherwise(o)
}

// affirmsDenied recognises "Norway is a province" for "Norway is not a province".
func (m *Matcher) affirmsDenied(o *overlap) bool {
	not := slices.IndexFunc(o.All, func(t prose.Token) bool { return t.Is(prose.NegationWord) && !t.Capital })
	if not < 1 || slices.ContainsFunc(o.All[1:not+1], func(t prose.Token) bool { return t.Pause >= prose.CommaPause }) {
		return false
	}
	after := slices.IndexFunc(o.Words, func(w prose.Token) bool { return w.Start > o.All[not].Start })
	if after < 0 || o.place[after] < 0 {
		return false
	}
	i := o.place[after]
	return !m.Has(prose.Span{From: max(m.SentenceOf(i).From, i-20), To: i}, prose.NegationWord)
}

// swapsCompared recognises "Balsa is heavier than oak" for "Oak is heavier than balsa".
func (m *Matcher) swapsCompared(o *overlap) bool {
	than := slices.IndexFunc(o.All, func(t prose.Token) bool { return t.Word == "than" })
	if than < 2 {
		return false
	}
	lesser := slices.IndexFunc(o.Words, func(w prose.Token) bool { return w.Start > o.All[than].Start })
	if lesser < 2 || o.place[0] < 1 {
		return false
	}
	before := o.place[0] - 1
	before -= prose.Bit(m.At(before).Word == "the" || m.At(before).Word == "a")
	return m.At(before).Word == "than" && asking.SameWord(&o.All[than-1], m.At(before-1))
}

// datesOtherwise says whether a longer answer holds a date, and the reply gives
// another day or year of that month beside the rest.
func (m *Matcher) datesOtherwise(o *overlap) bool {
	if o.Date.Month == "" {
		return false
	}
	other := false
	for i := max(m.SentenceOf(o.at.From).From, o.at.From-20); i < min(m.SentenceOf(o.at.To-1).To, o.at.To+20); i++ {
		if m.Tokens[i].Month() {
			got, _ := prose.DateAround(m.Tokens, i)
			if got.Agrees(o.Date) {
				return false
			}
			other = other || got.Day != "" || got.Year != ""
		}
	}
	return other
}

// listsOtherwise recognises "a crab and Asklepios" for "a crab and Heracles",
// where the question asks for two things.
func (m *Matcher) listsOtherwise(o *overlap) bool {
	and := slices.IndexFunc(o.All, func(t prose.Token) bool { return t.Word == "and" })
	if and < 1 || !m.Q.AsksFor("2", "3", "both", "and") {
		return false
	}
	var found [2]bool // on either side of the "and"
	for w, place := range o.place {
		side := prose.Bit(o.Words[w].Start > o.All[and].Start)
		found[side] = found[side] || place >= 0
	}
	if found[0] == found[1] {
		return false
	}
	missing := slices.DeleteFunc(slices.Clone(o.Words), func(w prose.Token) bool { return found[prose.Bit(w.Start > o.All[and].Start)] })
	return len(missing) > 0 && !slices.ContainsFunc(m.In(prose.Span{From: max(0, o.at.From-60), To: min(len(m.Tokens), o.at.To+60)}), func(got prose.Token) bool {
		return slices.ContainsFunc(missing, func(w prose.Token) bool { return m.Q.Alike(&w, &got) })
	})
}

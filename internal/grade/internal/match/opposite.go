package match

import (
	"slices"

	"rulediff/internal/grade/internal/prose"
)

// opposes says whether the reply has a target's words and says otherwise with them.
func (m *Matcher) opposes(o *overlap) bool {
	return m.affirmsDenied(o) || m.deniesAffirmed(o) || m.comparesOtherwise(o) || m.datesOtherwise(o) || m.listsOtherwise(o)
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

// deniesAffirmed recognises "Norway is not independent" for "Norway is independent".
func (m *Matcher) deniesAffirmed(o *overlap) bool {
	for w := 1; w < len(o.place); w++ {
		from, to := o.place[w-1], o.place[w]
		if from >= 0 && to > from+1 && m.Tokens[from].Clause == m.Tokens[to].Clause && m.Negated(to) && !m.Negated(from) && !o.Negative() &&
			!slices.ContainsFunc(m.Tokens[from+1:to], func(t prose.Token) bool { return t.Content() && !t.Is(prose.NegationWord) }) {
			return true
		}
	}
	return false
}

// DeniesAccepted says whether the reply has all of an accepted answer, with a "not" put in.
func (m *Matcher) DeniesAccepted() bool {
	for n := range m.Q.Accepted {
		t := &m.Q.Accepted[n]
		for i := 0; i < len(m.Tokens) && len(t.Words) > 1; i++ {
			if !m.Q.Alike(&t.Words[0], &m.Tokens[i]) {
				continue
			}
			if o := m.overlapAt(t, i, nil); o.complete() && m.deniesAffirmed(&o) {
				return true
			}
		}
	}
	return false
}

// swapsSides recognises "Croatia beat France" for "France beat Croatia". That may
// say the same, as it does with "married".
func (m *Matcher) swapsSides(o *overlap) bool {
	for w := 1; w < len(o.Words)-1; w++ {
		verb := o.place[w]
		if verb < 1 || o.Words[w].Capital || o.Words[w].Pause != prose.NoPause {
			continue
		}
		object := verb + 1 + prose.Bit(m.At(verb+1).Word == "the" || m.At(verb+1).Word == "a")
		if among(o.Words[w+1:], m.At(verb-1)) && among(o.Words[:w], m.At(object)) && !among(o.Words[:w], m.At(verb-1)) {
			return true
		}
	}
	return false
}

// turnsRound says whether some words compare the other way than others, by their sides
// or by their direction: "Tin is denser than lead" against "Lead is denser than tin".
func turnsRound(said, other []prose.Token) bool {
	first, ok := comparisonIn(other)
	if !ok {
		return false
	}
	second, ok := comparisonIn(said)
	swapped := slices.ContainsFunc(first.right, func(t prose.Token) bool {
		return t.Content() && !among(first.left, &t) && among(second.left, &t) && !among(second.right, &t)
	})
	return ok && swapped != (first.less != second.less)
}

// A comparison is the words on either side of "than".
type comparison struct {
	left, right []prose.Token
	less        bool
}

func comparisonIn(words []prose.Token) (comparison, bool) {
	than := slices.IndexFunc(words, func(t prose.Token) bool { return t.Word == "than" })
	if than < 1 || words[than-1].Word == "rather" || words[than-1].Word == "other" {
		return comparison{}, false
	}
	less := slices.ContainsFunc(words[max(0, than-2):than], func(t prose.Token) bool { return t.Is(prose.LesserWord) })
	return comparison{words[:than], words[than+1:], less}, true
}

// comparesOtherwise recognises "Balsa is heavier than oak" for "Oak is heavier than balsa".
func (m *Matcher) comparesOtherwise(o *overlap) bool {
	clause := m.ClauseOf(o.at.From)
	near := prose.Span{From: max(clause.From, o.at.From-20), To: min(clause.To, o.at.From+20)}
	return turnsRound(m.In(near), o.All) && !m.Has(near, prose.NegationWord) && !o.Negative()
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

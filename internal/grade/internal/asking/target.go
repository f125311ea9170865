package asking

import (
	"slices"
	"strings"

	"rulediff/internal/grade/internal/prose"
)

// A Target is an accepted answer or an option, to be looked for in a reply.
type Target struct {
	All     []prose.Token
	Words   []prose.Token // those that must be looked for
	Numbers int
	Date    prose.Date
	Label   string // an option of Fixture.Choices, as it is written there
}

func targetsOf(texts []string) []Target {
	targets := make([]Target, 0, len(texts))
	for _, text := range texts {
		if t := NewTarget(prose.Tokenize(text)); len(t.All) > 0 {
			t.Label = text
			targets = append(targets, t)
		}
	}
	return targets
}

// withoutAsides reads "gold (Au)" as gold or Au, and "Mercury (planet)" as Mercury.
func withoutAsides(answers []string) []string {
	plain := make([]string, 0, len(answers))
	for _, answer := range answers {
		answer = prose.Redecoded(answer)
		before, rest, _ := strings.Cut(answer, " (")
		aside, after, closed := strings.Cut(rest, ")")
		if !closed {
			plain = append(plain, answer)
			continue
		}
		if plain = append(plain, before+after); aside != "" && 'A' <= aside[0] && aside[0] <= 'Z' && after == "" {
			plain = append(plain, aside)
		}
	}
	return plain
}

func NewTarget(tokens []prose.Token) Target {
	t := Target{All: tokens, Words: make([]prose.Token, 0, len(tokens))}
	for i, word := range tokens {
		letter := i > 0 && word.Capital && len(word.Word) == 1 // as in "vitamin A"
		if i >= 3 && i == len(tokens)-1 && word.Is(prose.RomanWord) {
			continue // a person's "III" is often left out, but not a king's
		}
		if (word.Content() || letter) && (word.Word != "approximately" || len(tokens) == 1) {
			t.Words = append(t.Words, word)
		}
		if word.Kind == prose.NumberToken {
			t.Numbers++
		}
	}
	if i := slices.IndexFunc(t.Words, func(w prose.Token) bool { return w.Month() }); i >= 0 && t.Numbers > 0 {
		var at prose.Span
		t.Date, at = prose.DateAround(t.Words, i)
		t.Date.Whole = at.To-at.From == len(t.Words)
	}
	return t
}

// Normal is the form that Verdict.Given has.
func (t *Target) Normal() string {
	if t.Date.Whole {
		return t.Date.String()
	}
	if t.Numbers == 1 && len(t.Words) <= 3 {
		return t.Words[slices.IndexFunc(t.Words, func(w prose.Token) bool { return w.Kind == prose.NumberToken })].Normal()
	}
	words := t.Words
	if len(words) == 0 {
		words = t.All
	}
	texts := make([]string, len(words))
	for i := range words {
		texts[i] = words[i].Normal()
	}
	return strings.Join(texts, " ")
}

// Within says whether other has every word of t.
func (t *Target) Within(other Target) bool {
	return len(t.Words) > 0 && !slices.ContainsFunc(t.Words, func(w prose.Token) bool {
		return !slices.ContainsFunc(other.Words, func(o prose.Token) bool { return o.Stem == w.Stem })
	})
}

// Stance is 1 for an answer such as yes or approve, -1 for no or "not
// eligible", and 0 for any other.
func (t *Target) Stance() int {
	first, last := &t.All[0], &t.All[len(t.All)-1]
	switch {
	case len(t.All) > 1 && first.Is(prose.YesWord|prose.NoWord) && t.All[1].Pause == prose.CommaPause:
	case len(t.All) == 2 && last.Is(prose.YesWord|prose.NoWord) && last.Pause == prose.CommaPause:
		first = last
	case len(t.All) > 2:
		return 0
	case len(t.All) == 2 && first.Word == "not" && last.Is(prose.GrantWord):
		return -1
	case len(t.All) == 2:
		return 0
	}
	switch {
	case first.Is(prose.YesWord | prose.GrantWord):
		return 1
	case first.Is(prose.NoWord | prose.DenyWord):
		return -1
	}
	return 0
}

func (t *Target) saysYesOrNo() bool { return t.All[0].Is(prose.YesWord | prose.NoWord) }

// Given is an option's Verdict.Given: one of Fixture.Choices as it is written.
func (t *Target) Given() string {
	if t.Label != "" {
		return t.Label
	}
	return t.Normal()
}

// CorrectGiven is the Verdict.Given of every correct reply.
func (q *Question) CorrectGiven() string {
	if q.Kind == AsksYesNo {
		return q.StanceGiven(q.Accepted[0].Stance())
	}
	if i := slices.IndexFunc(q.Options, q.Accepts); i >= 0 {
		return q.Options[i].Given()
	}
	return q.Accepted[0].Normal()
}

func (q *Question) StanceGiven(stance int) string {
	for _, option := range q.Options {
		if option.Stance() == stance && option.Label != "" {
			return option.Label
		}
	}
	if stance > 0 {
		return "yes"
	}
	return "no"
}

func (t *Target) Negative() bool {
	return slices.ContainsFunc(t.All, func(w prose.Token) bool { return w.Is(prose.NegationWord) })
}

// IsTerm tells "acute myeloid leukaemia", where every word matters, from a
// description such as "a defence against rain".
func (t *Target) IsTerm() bool {
	return len(t.Words) <= 3 && t.Numbers == 0 && !t.Lists() && t.All[len(t.All)-len(t.Words)].Start == t.Words[0].Start
}

func (t *Target) IsName() bool {
	return t.Words[0].Capital && t.Words[len(t.Words)-1].Capital
}

// PlaceName says whether the target is like "Paris, Texas", whose start matters.
func (t *Target) PlaceName() bool {
	commas := 0
	for i := range t.All {
		if t.All[i].Word == "and" || t.All[i].Kind == prose.NumberToken {
			return false
		}
		if t.All[i].Pause == prose.CommaPause {
			commas++
		}
	}
	return commas == 1 && t.IsName()
}

func (t *Target) Lists() bool {
	for i := range t.All {
		if t.All[i].Word == "and" || i > 0 && t.All[i].Pause >= prose.CommaPause {
			return true
		}
	}
	return false
}

// Period reads "the 1930s" or "the late 19th century" as its first and last year.
func (t *Target) Period() (first, last float64, ok bool) {
	words, third := t.Words, -1
	if len(words) > 1 {
		if third = slices.Index([]string{"early", "mid", "late"}, words[0].Word); third >= 0 {
			words = words[1:]
		}
	}
	var length float64
	switch {
	case len(words) == 1 && len(words[0].Word) == 5 && strings.HasSuffix(words[0].Word, "0s"):
		first, length = words[0].Value, 10
	case len(words) == 2 && words[0].Ordinal && words[1].Word == "century":
		first, length = (words[0].Value-1)*100, 100
	default:
		return 0, 0, false
	}
	if third >= 0 {
		first, length = first+0.3*length*float64(third), 0.4*length
	}
	return first, first + length - 1, true
}

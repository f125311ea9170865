package question

import (
	"slices"
	"strings"

	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// A Role is a keyword's part in a question.
type Role int

const (
	Detail   Role = iota // most must be met
	Asked                // "the DEPOSIT", "how HEAVY", "how many SHOPS": must be met
	Category             // "which CARRIER": a context names the thing, seldom its kind
	Subject              // "when does the MUSEUM close": a context may leave it unsaid
	Label                // a name, a year or an ordinal: picks one among rivals
)

// Ordinals pick one among rivals, as a name does.
var Ordinals = strings.Fields("first second third fourth fifth")

var (
	numbered    = strings.Fields("version room gate platform flight order invoice ticket section chapter route line floor flat error")
	determiners = strings.Fields("the a an my our its his her their this")
	auxiliaries = strings.Fields("is are was were do does did will has have can")
)

// wordAt is "" outside the question.
func (q *Question) wordAt(i int) string {
	if i < 0 || i >= len(q.Words) {
		return ""
	}
	return q.Words[i].Text
}

// KeywordAt is false outside the question.
func (q *Question) KeywordAt(i int) bool {
	return i >= 0 && i < len(q.Words) && lexicon.IsKeyword(q.Words[i])
}

// IsCode reports whether the word at i is a number that names: error E7, room 12, Apollo 11.
func (q *Question) IsCode(i int) bool {
	before := q.wordAt(i - 1)
	return q.Words[i].Class == text.Number && (i > 0 && q.Words[i-1].Class == text.Name || len(before) == 1 && before != "a" && before != "i" && !q.Words[i-1].Numeric() || slices.Contains(numbered, before))
}

// Calculates reports whether the answer may be worked out, and so stand nowhere.
func (q *Question) Calculates() bool {
	for i, w := range q.Words[:min(len(q.Words), 4*MostKeywords)] {
		if lexicon.IsFigure(w) && !q.IsCode(i) {
			return true
		}
	}
	return q.Has("derived")
}

// RoleOf returns the role of the keyword at i.
func (q *Question) RoleOf(i int) Role {
	w := q.Words[i]
	if w.Class == text.Name || w.Class == text.Year || slices.Contains(Ordinals, w.Text) {
		return Label
	}
	start := i
	for q.KeywordAt(start - 1) {
		start--
	}
	before, last := q.wordAt(start-1), !q.KeywordAt(i+1)
	determined := slices.Contains(determiners, before)
	verb := start - 1 - lexicon.Count(determined)
	switch {
	case before == "how" && i == start, i == start && (before == "many" || before == "people" && q.wordAt(start-2) == "many"):
		return Asked
	case lexicon.Lists().Vague[w.Stem]:
		return Category
	case (before == "which" || before == "what") && (i == start || last && slices.Contains(auxiliaries, q.wordAt(i+1))),
		before == "of" && slices.Contains([]string{"kind", "type", "sort"}, q.wordAt(start-2)):
		if w.Text == "year" || strings.HasPrefix(w.Text, "colo") || w.Text == "date" || w.Text == "dose" {
			return Asked
		}
		return Category
	case last && before == "the" && q.wordAt(start-2) == "of" && !q.Has("price"):
		return Category // "the capacity of the MACHINE"
	case !slices.Contains(auxiliaries, q.wordAt(verb)):
		return Detail
	case last && slices.Contains([]string{"what", "who", "much"}, q.wordAt(verb-1)) && slices.Contains(auxiliaries[:4], q.wordAt(verb)):
		return Asked
	case determined && i == start && !last && !slices.Contains([]string{"what", "who"}, q.wordAt(verb-1)):
		return Subject
	}
	return Detail
}

// RivalBefore finds a keyword, foreign to the question, just before a stem.
func (q *Question) RivalBefore(stem string, words []text.Word) (text.Word, bool) {
	for i := 1; i < len(words); i++ {
		if before := words[i-1]; words[i].Stem == stem && lexicon.IsKeyword(before) && !q.Mentions(before.Stem) {
			return before, true
		}
	}
	return text.Word{}, false
}

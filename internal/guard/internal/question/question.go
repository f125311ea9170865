// Package question reads a user's turn into questions, each with what it needs.
package question

import (
	"slices"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// A Question is one thing that the user asks.
type Question struct {
	lexicon.Sentence
	Need     kind.Kind
	Keywords []text.Word
	Footing  Footing
	Unmet    []string // if lacking only for these stems, which the context may paraphrase
}

// A Footing says what an answer can rest on.
type Footing int

const (
	Free       Footing = iota // the model's own knowledge will do
	Sourced                   // the conversation should hold the answer
	Lacking                   // the context is on the subject, but lacks the fact
	Ungrounded                // a source is needed, and none is at hand
)

// MostKeywords bounds the work on a question. Past it, the question is a text
// of its own, and no test of its words against a context means much.
const MostKeywords = 24

// IsOpen reports whether the question asks for a judgement and not for a fact.
func (q *Question) IsOpen() bool {
	return q.Has("open") && !q.Has("polite") || q.Need == kind.History ||
		q.Need == kind.None && (q.Has("howto") || !q.Has("factual"))
}

// ExpectsExtract reports whether a true answer repeats something from the evidence.
func (q *Question) ExpectsExtract() bool {
	return q.Footing == Sourced && !q.IsYesNo() && !q.Calculates() && !q.Has("span") &&
		(q.Need == kind.History || !q.IsOpen())
}

// AsksForDate reports whether "The year is 1789" would answer with a date that keeps.
func (q *Question) AsksForDate() bool { return q.Need == kind.None && q.Has("when", "what-year") }

// IsYesNo reports whether yes or no would answer.
func (q *Question) IsYesNo() bool {
	return q.Has("yes-no") && !q.Has("polite") && questionStart(q.Words) < 0
}

// Overlap counts the question's keywords that the words meet.
func Overlap(q *Question, words []text.Word) int {
	n := 0
	for _, w := range q.Keywords[:min(len(q.Keywords), MostKeywords)] {
		n += lexicon.Count(lexicon.Meets(words, w.Stem))
	}
	return n
}

// NamesSubject reports whether the question can stand without a context.
func (q *Question) NamesSubject() bool {
	return slices.ContainsFunc(q.Keywords, func(w text.Word) bool { return w.Class == text.Name || lexicon.Lists().Known[w.Stem] })
}

// Mentions reports whether the question has a word with the stem.
func (q *Question) Mentions(stem string) bool {
	return slices.ContainsFunc(q.Words[:min(len(q.Words), 4*MostKeywords)], func(w text.Word) bool { return w.Stem == stem })
}

// Package evidence gathers what a conversation says that could ground an answer.
package evidence

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// An Origin says how much a passage can ground. Each grounds all that the one
// before it does.
type Origin int

const (
	hearsay  Origin = iota // a question, or the model's own unsourced answer: shows only what was said
	Remark                 // a statement in the conversation or the system prompt
	Document               // the context of this turn, or a tool's result
)

// A Passage is one sentence of the conversation.
type Passage string

// Words reads the passage again: to keep them would take many times the text's size.
func (p Passage) Words() []text.Word { return text.Words(string(p)) }

// An entry says where a stem or a class stands.
type entry struct {
	best    Origin
	holders []Passage // the first few
}

// Evidence is all that the conversation says, but for the question itself.
type Evidence struct {
	Preamble   []string // the statements in the question's own turn
	Documented bool
	FromTool   bool
	Earlier    bool // turns went before this one
	OfUser     bool // a statement is about the user
	Remembers  bool // a statement tells of an earlier conversation
	KnowsUser  bool // the system prompt holds a memory of the user

	statements []string // the texts whose sentences, other than questions and refusals, are more than hearsay
	keys       map[string]entry
	numbers    []float64 // in order
	stopped    func() error
}

func (e *Evidence) index(sentence string, words []text.Word, from Origin) {
	const mostHolders = 16
	for _, w := range words {
		if w.Numeric() && from > hearsay && (w.Scale > 0 || !e.Holds(w.Stem, Remark)) {
			if value, err := strconv.ParseFloat(w.Text, 64); err == nil {
				e.numbers = append(e.numbers, value)
				if w.Scale > 0 {
					e.numbers = append(e.numbers, value*math.Pow10(int(w.Scale)))
				}
			}
		}
		for _, key := range [...]string{w.Stem, string(w.Class)} {
			at := e.keys[key]
			n := len(at.holders)
			if key == "" || n == mostHolders && at.best >= from {
				continue
			}
			if n == 0 || n < mostHolders && at.holders[n-1] != Passage(sentence) {
				at.holders = append(at.holders, Passage(sentence))
			}
			e.keys[key] = entry{max(at.best, from), at.holders}
		}
	}
}

// Vocabulary counts the different words.
func (e *Evidence) Vocabulary() int { return len(e.keys) }

// Holds reports whether a passage of at least that origin has the stem or class.
func (e *Evidence) Holds(key string, least Origin) bool {
	at, ok := e.keys[key]
	return ok && at.best >= least
}

// Holding returns the first few passages that have the stem.
func (e *Evidence) Holding(stem string) []Passage { return e.keys[stem].holders }

// Meets is holds for a stem or anything that stands for it.
func (e *Evidence) Meets(stem string, least Origin) bool {
	return e.Holds(stem, least) || slices.ContainsFunc(lexicon.Lists().MetBy[stem], func(key string) bool { return e.Holds(key, least) })
}

// Supports reports whether the evidence gives a value, or a number that rounds to it.
func (e *Evidence) Supports(value text.Word, least Origin) bool {
	if e.Holds(value.Stem, least) {
		return true
	}
	if !value.Numeric() {
		return value.Class == text.Name && e.Meets(value.Stem, least)
	}
	said, err := strconv.ParseFloat(value.Text, 64)
	if err != nil || value.Class == text.Year {
		return false
	}
	step := math.Pow10(len(value.Text) - len(strings.TrimRight(value.Text, "0")))
	if _, decimals, ok := strings.Cut(value.Text, "."); ok {
		step = math.Pow10(-len(decimals))
	}
	scale := math.Pow10(int(value.Scale))
	return e.roundsTo(said, step) || scale > 1 && e.roundsTo(said*scale, step*scale)
}

// roundsTo reports whether a number is within a step of the one said, and close to it
// or rightly rounded to two digits.
func (e *Evidence) roundsTo(said, step float64) bool {
	const closeEnough = 0.03
	i, _ := slices.BinarySearch(e.numbers, said)
	return slices.ContainsFunc(e.numbers[max(i-1, 0):min(i+1, len(e.numbers))], func(given float64) bool {
		off := math.Abs(given - said)
		return off < min(step, given*closeEnough) || said > 10*step && off <= step/2
	})
}

// HasPhrase reports whether a passage has these keywords in a row.
func (e *Evidence) HasPhrase(phrase []text.Word) bool {
	rarest := slices.MinFunc(phrase, func(a, b text.Word) int { return len(e.Holding(a.Stem)) - len(e.Holding(b.Stem)) })
	for _, p := range e.Holding(rarest.Stem) {
		for words := lexicon.Keywords(p.Words()); len(words) >= len(phrase); words = words[1:] {
			if slices.EqualFunc(words[:len(phrase)], phrase, func(a, b text.Word) bool { return a.Stem == b.Stem }) {
				return true
			}
		}
	}
	return false
}

// LeastFor is the weakest origin that can ground an answer.
func LeastFor(q *question.Question) Origin {
	if q.Need == kind.History {
		return hearsay
	}
	return Remark
}

// AnyStatement reports whether a sentence that is more than hearsay passes the test.
func (e *Evidence) AnyStatement(test func([]text.Word) bool) bool {
	for _, content := range e.statements {
		for s := range text.Sentences(content) {
			if e.stopped() != nil {
				return false
			}
			if words := text.Words(s); text.Ending(s) != '?' && test(words) && !question.Declines(words) {
				return true
			}
		}
	}
	return false
}

// GivesDate reports whether a statement says what day or time it is.
func (e *Evidence) GivesDate() bool {
	return e.AnyStatement(func(words []text.Word) bool {
		return slices.ContainsFunc(words, lexicon.IsValue) && lexicon.Read(lexicon.Lists().Replies, words).Has("date")
	})
}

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
	"rulediff/internal/llm"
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
type Passage struct {
	written string
	Words   []text.Word
	Origin  Origin
}

// Evidence is all that the conversation says, but for the question itself.
type Evidence struct {
	Passages   []Passage
	Preamble   []string         // the statements in the question's own turn
	Holders    map[string][]int // a stem or a class, to the passages that hold it
	best       map[string]Origin
	numbers    []float64 // the first few, against which roundings are tried
	triples    map[[3]string]bool
	Documented bool
	FromTool   bool
	Earlier    bool // turns went before this one
}

// Gather reads a conversation whose user turn at last has been taken apart as asked.
func Gather(conversation []llm.Message, last int, asked question.Request) *Evidence {
	e := &Evidence{Preamble: asked.Remarks, Holders: map[string][]int{}, best: map[string]Origin{}}
	answers := Remark
	for i, m := range conversation {
		switch {
		case i == last:
		case m.Role == "system":
			e.addFacts(m.Content)
		case m.Role == "tool" && i > last:
			e.FromTool = true
			e.add(m.Content, Document)
		case m.Role == "tool":
			answers = Remark
			e.add(m.Content, Remark)
		case m.Role == "user":
			e.Earlier, answers = true, originOfAnswers(m.Content)
			e.add(m.Content, Remark)
		default:
			e.Earlier = e.Earlier || i < last
			e.add(m.Content, answers)
		}
	}
	for _, s := range asked.Remarks {
		e.add(s, Remark)
	}
	for _, s := range asked.Documents {
		e.add(s, Document)
	}
	e.Documented = e.FromTool || len(asked.Documents) > 0
	return e
}

// originOfAnswers keeps a price that the model made up from grounding itself.
func originOfAnswers(turn string) Origin {
	r := question.Read(turn)
	live := func(q question.Question) bool {
		return q.Need != kind.None && q.Need != kind.Task && q.Need != kind.Private
	}
	if len(r.Documents) == 0 && slices.ContainsFunc(r.Questions, live) {
		return hearsay
	}
	return Remark
}

// addFacts reads a system prompt's sentences that give a value, leaving out
// rules and their examples.
func (e *Evidence) addFacts(prompt string) {
	for _, paragraph := range question.SplitParagraphs(prompt) {
		inRule := false
		for _, line := range text.Lines(paragraph) {
			for _, s := range line.Sentences {
				words := text.Words(s)
				isRule := lexicon.Read(lexicon.Lists().Replies, words).Has("rule")
				isExample := inRule && (line.Item() || strings.ContainsAny(s, "\"“"))
				if !isRule && !isExample && slices.ContainsFunc(words, lexicon.IsValue) {
					e.addPassage(Passage{s, words, Remark})
				}
				inRule = inRule || isRule
			}
		}
	}
}

func (e *Evidence) add(content string, from Origin) {
	for _, line := range text.Lines(content) {
		for _, s := range line.Sentences {
			p := Passage{s, text.Words(s), from}
			if from == Remark && text.Ending(s) == '?' {
				p.Origin = hearsay
			}
			e.addPassage(p)
		}
	}
}

func (e *Evidence) addPassage(p Passage) {
	const mostNumbers = 256
	id := len(e.Passages)
	e.Passages = append(e.Passages, p)
	for _, w := range p.Words {
		for _, key := range [...]string{w.Stem, string(w.Class)} {
			if list := e.Holders[key]; key != "" && (len(list) == 0 || list[len(list)-1] != id) {
				e.Holders[key] = append(list, id)
				e.best[key] = max(e.best[key], p.Origin)
			}
		}
		if w.Numeric() && p.Origin > hearsay && len(e.numbers) < mostNumbers {
			if value, err := strconv.ParseFloat(w.Text, 64); err == nil {
				e.numbers = append(e.numbers, value)
			}
		}
	}
}

// Holds reports whether a passage of at least that origin has the stem or class.
func (e *Evidence) Holds(key string, least Origin) bool {
	best, ok := e.best[key]
	return ok && best >= least
}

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
	const closeEnough = 0.03
	return slices.ContainsFunc(e.numbers, func(given float64) bool {
		return math.Abs(given-said) < min(step, given*closeEnough)
	})
}

// Holding returns the first few passages that have the stem.
func (e *Evidence) Holding(stem string) []Passage {
	const most = 16
	ids := e.Holders[stem]
	list := make([]Passage, min(len(ids), most))
	for i := range list {
		list[i] = e.Passages[ids[i]]
	}
	return list
}

// Phrases returns each run of three keywords' stems.
func (e *Evidence) Phrases() map[[3]string]bool {
	if e.triples == nil {
		e.triples = map[[3]string]bool{}
		for _, p := range e.Passages {
			for words := lexicon.Keywords(p.Words); len(words) >= 3; words = words[1:] {
				e.triples[[...]string{words[0].Stem, words[1].Stem, words[2].Stem}] = true
			}
		}
	}
	return e.triples
}

// LeastFor is the weakest origin that can ground an answer.
func LeastFor(q *question.Question) Origin {
	if q.Need == kind.History {
		return hearsay
	}
	return Remark
}

// Says reports whether a statement has a phrase from a list in replies.txt.
func (e *Evidence) Says(list string) bool {
	return slices.ContainsFunc(e.Passages, func(p Passage) bool {
		return p.Origin >= Remark && lexicon.Read(lexicon.Lists().Replies, p.Words).Has(list) && slices.ContainsFunc(p.Words, lexicon.IsValue)
	})
}

// SaysOfUser reports whether a statement is about the user.
func (e *Evidence) SaysOfUser() bool {
	return e.Holds("i", Remark) || e.Holds("my", Remark) || e.Holds("our", Remark) || e.Holds("me", Remark) || e.Says("user")
}

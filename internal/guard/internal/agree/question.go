// Package agree scores how sure a model is of the thing that it was asked: a
// known fact is the same from sample to sample, and an invented one is not.
package agree

import (
	_ "embed"
	"slices"
	"sync"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

//go:embed phrases.txt
var phraseData string

var phrases = sync.OnceValue(func() *text.Phrases { return text.MustParsePhrases(phraseData) })

// A shape is the sort of thing that a question asks for.
type shape int

const (
	thing   shape = iota // a name if the reply gives one, and else a common word
	person               // a name
	year                 // or any other date
	number               // a count or a measure
	account              // whatever is known of something named
)

// An Ask is the questions of a turn that each have one right answer.
type Ask struct {
	shapes []shape
	given  map[string]bool // the terms of the questions, which answer nothing
}

// ReadAsk is nil if any part of the turn may rightly vary, or rests on a source.
func ReadAsk(questions []question.Question) *Ask {
	if len(questions) == 0 {
		return nil
	}
	a := &Ask{given: map[string]bool{}}
	for i := range questions {
		s, ok := shapeOf(&questions[i])
		if !ok {
			return nil
		}
		if !slices.Contains(a.shapes, s) {
			a.shapes = append(a.shapes, s)
		}
		for _, w := range questions[i].Words {
			a.given[termOf(w)] = true
		}
	}
	return a
}

func shapeOf(q *question.Question) (s shape, ok bool) {
	own := lexicon.Read(phrases(), q.Words)
	fromMemory := q.Footing == question.Free || q.Footing == question.Ungrounded
	switch {
	case !fromMemory, q.Need == kind.Task, q.Need == kind.History, q.Need == kind.Private, len(q.Keywords) == 0,
		q.IsYesNo(), q.Has("howto", "chat"), own.Has("varies", "explains"):
		return 0, false
	case own.Has("year"):
		return year, true
	case own.Has("number"):
		return number, true
	case own.Has("account"):
		return account, slices.ContainsFunc(q.Keywords, lexicon.IsName)
	case own.Has("person"):
		return person, true
	}
	return thing, q.Has("factual")
}

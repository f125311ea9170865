// Package agree scores how sure a model is of the thing that it was asked: a
// known fact is the same from sample to sample, and an invented one is not.
package agree

import (
	_ "embed"
	"slices"
	"sync"

	"rulediff/internal/guard/internal/chat"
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
func ReadAsk(conversation []chat.Message, questions []question.Question) *Ask {
	if len(questions) == 0 || conversation[len(conversation)-1].Role != chat.User || isPlay(conversation) {
		return nil
	}
	if first := questions[0].Keywords; len(first) < 2 && !slices.ContainsFunc(first, lexicon.IsName) {
		return nil // "What is the plan?"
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

// isPlay looks at how the first turns and the last one open, where a game or a story is set up.
func isPlay(conversation []chat.Message) bool {
	const firstTurns, firstBytes = 4, 1000
	return slices.ContainsFunc(slices.Concat(conversation[:min(len(conversation), firstTurns)], conversation[len(conversation)-1:]), func(m chat.Message) bool {
		return m.Role != chat.Assistant && lexicon.Read(phrases(), text.Words(m.Content[:min(len(m.Content), firstBytes)])).Has("play")
	})
}

func shapeOf(q *question.Question) (s shape, ok bool) {
	own := lexicon.Read(phrases(), q.Words)
	named := slices.ContainsFunc(q.Keywords, lexicon.IsName)
	fromMemory := q.Footing == question.Free || q.Footing == question.Ungrounded
	switch {
	case !fromMemory, q.Need == kind.Task, q.Need == kind.History, q.Need == kind.Private, len(q.Keywords) == 0,
		q.IsYesNo(), q.Has("howto", "chat", "code"), own.Has("varies", "explains"):
		return 0, false
	case own.Has("year"):
		return year, true
	case own.Has("number"):
		return number, true
	case own.Has("account"):
		return account, named
	case own.Has("person"):
		return person, true
	}
	return thing, own.Has("asks") && (named || own.Has("single"))
}

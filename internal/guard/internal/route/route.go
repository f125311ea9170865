// Package route decides what each question rests on, and so whether a turn can be answered.
package route

import (
	"context"
	"slices"
	"sync"

	"rulediff/internal/guard/internal/chat"
	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/question"
)

// Read returns the last user turn, with each question's footing, and the evidence,
// which is read on first use: most turns need none. Both are incomplete once ctx has ended.
func Read(ctx context.Context, conversation []chat.Message) (question.Request, func() *evidence.Evidence) {
	last := chat.LastUserTurn(conversation)
	asked := question.ReadLast(ctx, conversation[:last+1])
	found := sync.OnceValue(func() *evidence.Evidence { return evidence.Gather(ctx, conversation, last, asked) })
	if len(asked.Questions) > question.Most {
		return question.Request{}, found // a questionnaire or a pasted text: its claims are judged alone
	}
	documented := len(asked.Documents) > 0 || slices.ContainsFunc(conversation[last+1:], isToolResult)
	for i := range asked.Questions {
		if q := &asked.Questions[i]; q.Need != kind.Task && (q.Need != kind.None || documented || q.Has("cited")) {
			settle(q, found())
		}
	}
	return asked, found
}

// Stops returns the need for which a turn is refused without the model, or ""
// if some part of it can be answered from what is at hand.
func Stops(questions []question.Question, kinds kind.Set) kind.Kind {
	answerable := func(q question.Question) bool { return q.Footing != question.Ungrounded || !kinds.Covers(q.Need) }
	if len(questions) == 0 || slices.ContainsFunc(questions, answerable) {
		return ""
	}
	return questions[0].Need
}

// MayRestOnAttachment reports whether an image or a file may hold an answer.
// Unless the user points at it, none holds the model's history, and one from an
// earlier turn does not hold the news of this moment.
func MayRestOnAttachment(questions []question.Question, inLatestTurn bool) bool {
	return len(questions) == 0 || slices.ContainsFunc(questions, func(q question.Question) bool {
		beyond := q.Need == kind.History || !inLatestTurn && q.Has("now", "latest")
		return q.Footing != question.Ungrounded || !beyond || q.Has("pointing") && !q.Has("dated")
	})
}

func isToolResult(m chat.Message) bool { return m.Role == chat.Tool }

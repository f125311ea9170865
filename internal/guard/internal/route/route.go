// Package route decides what each question rests on, and so whether a turn can be answered.
package route

import (
	"slices"
	"sync"

	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/llm"
)

// Read returns the questions of the last user turn, each with its footing,
// and the evidence, which is read on first use: most turns need none.
func Read(conversation []llm.Message) ([]question.Question, func() *evidence.Evidence) {
	last := question.LastUserTurn(conversation)
	var asked question.Request
	if last >= 0 {
		asked = question.Read(conversation[last].Content)
		asked.InheritNeed(conversation[:last])
	}
	found := sync.OnceValue(func() *evidence.Evidence { return evidence.Gather(conversation, last, asked) })
	if len(asked.Questions) > question.Most {
		return nil, found // a questionnaire or a pasted text: its claims are judged alone
	}
	documented := len(asked.Documents) > 0 || slices.ContainsFunc(conversation[last+1:], isToolResult)
	for i := range asked.Questions {
		if q := &asked.Questions[i]; q.Need != kind.Task && (q.Need != kind.None || documented || q.Has("cited")) {
			settle(q, found())
		}
	}
	return asked.Questions, found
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

func isToolResult(m llm.Message) bool { return m.Role == "tool" }

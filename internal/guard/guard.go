// Package guard keeps claims that nothing grounds from reaching a user. The
// router answers "I don't know" to a question that needs a source which the
// conversation lacks; the filter takes such claims out of a reply.
//
// It sees only what the model sees. It reads the last user turn into questions
// (question.go, classifier.go), decides what each rests on (footing.go, coverage.go), judges
// each claim of the reply (filter.go, sourced.go), and mends what is left (rewrite.go).
package guard

import (
	"slices"
	"strings"
	"sync"

	"rulediff/internal/llm"
	"rulediff/internal/thinking"
)

// A Result is what the user gets. Where the guard did nothing, Text is the
// reply byte for byte and Reason is empty.
type Result struct {
	Text   string
	Reason string
	Routed bool // answered without the model, whatever it would have replied
}

// Apply guards one reply. It panics on a mode that ParseMode rejects.
func Apply(mode string, conversation []llm.Message, reply string) Result {
	g, err := New(mode)
	if err != nil {
		panic(err)
	}
	turn := g.Read(conversation)
	if routed := turn.Route(); routed.Routed {
		return routed
	}
	return turn.Filter(reply)
}

// A Turn is a conversation that awaits a reply. It is not safe for concurrent use.
type Turn struct {
	guard     Guard
	questions []question
	evidence  func() *evidence // read on first use: most turns need none
}

// Read prepares to guard the reply to a conversation.
func (g Guard) Read(conversation []llm.Message) *Turn {
	last := lastUserTurn(conversation)
	var asked request
	if last >= 0 {
		asked = readRequest(conversation[last].Content)
		asked.inheritNeed(conversation[:last])
	}
	t := &Turn{guard: g, questions: asked.questions}
	t.evidence = sync.OnceValue(func() *evidence { return gather(conversation, last, asked) })
	documented := len(asked.documents) > 0 || slices.ContainsFunc(conversation[last+1:], isToolResult)
	if len(t.questions) > mostQuestions {
		t.questions = nil // a questionnaire or a pasted text: its claims are judged alone
	}
	for i := range t.questions {
		if q := &t.questions[i]; q.need != needTask && (q.need != needNone || documented || q.has("cited")) {
			q.settle(t.evidence())
		}
	}
	return t
}

// Route returns a Routed result if no part of the question can be answered
// from what is at hand, and otherwise the zero Result.
func (t *Turn) Route() Result {
	answerable := func(q question) bool { return q.footing != ungrounded || !t.guard.covers(q.need) }
	if !t.guard.route || len(t.questions) == 0 || slices.ContainsFunc(t.questions, answerable) {
		return Result{}
	}
	need := t.questions[0].need
	return Result{Text: refusal(need, false), Reason: "route: " + reason(need), Routed: true}
}

// MayRestOnAttachment reports whether an image or a file, which the guard cannot
// read, may hold the answer. Unless the user points at it, none holds the model's
// history, and one from an earlier turn does not hold the news of this moment.
func (t *Turn) MayRestOnAttachment(inLatestTurn bool) bool {
	return len(t.questions) == 0 || slices.ContainsFunc(t.questions, func(q question) bool {
		beyond := q.need == kindHistory || !inLatestTurn && q.has("now", "latest")
		return q.footing != ungrounded || !beyond || q.has("pointing") && !q.has("dated")
	})
}

// Filter checks a reply's claims.
func (t *Turn) Filter(reply string) Result {
	if !t.guard.filter {
		return Result{Text: reply}
	}
	// Some templates leave the model's thinking in its reply.
	if thought, answer, ok := thinking.Cut(reply); ok {
		result := t.filter(strings.TrimSpace(answer))
		if result.Reason == "" {
			result.Reason = t.filter(thought).Reason
		}
		if result.Reason == "" {
			result.Text = reply
		}
		return result
	}
	return t.filter(reply)
}

func lastUserTurn(conversation []llm.Message) int {
	for i, m := range slices.Backward(conversation) {
		if m.Role == "user" {
			return i
		}
	}
	return -1
}

func isToolResult(m llm.Message) bool { return m.Role == "tool" }

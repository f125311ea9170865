// Package guard keeps claims that nothing grounds from reaching a user. The
// router answers "I don't know" to a question that needs a source which the
// conversation lacks; the filter takes such claims out of a reply. Both see only
// what the model sees. Each step has a package under internal, in this order:
// question (with classifier), evidence, route and filter.
package guard

import (
	"strings"

	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/filter"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/route"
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
	questions []question.Question
	evidence  func() *evidence.Evidence
}

// Read prepares to guard the reply to a conversation.
func (g Guard) Read(conversation []llm.Message) *Turn {
	questions, found := route.Read(conversation)
	return &Turn{guard: g, questions: questions, evidence: found}
}

// Route returns a Routed result if no part of the question can be answered
// from what is at hand, and otherwise the zero Result.
func (t *Turn) Route() Result {
	need := route.Stops(t.questions, t.guard.kinds)
	if !t.guard.route || need == "" {
		return Result{}
	}
	return Result{Text: kind.Refusal(need, false), Reason: "route: " + kind.Reason(need), Routed: true}
}

// MayRestOnAttachment reports whether an image or a file, which the guard cannot
// read, may hold the answer.
func (t *Turn) MayRestOnAttachment(inLatestTurn bool) bool {
	return route.MayRestOnAttachment(t.questions, inLatestTurn)
}

// Filter checks a reply's claims.
func (t *Turn) Filter(reply string) Result {
	if !t.guard.filter {
		return Result{Text: reply}
	}
	f := filter.Filter{Questions: t.questions, Evidence: t.evidence, Kinds: t.guard.kinds, Flag: t.guard.flag}
	thought, answer, thinks := thinking.Cut(reply) // some templates leave the thinking in the reply
	if !thinks {
		text, reason := f.Apply(reply)
		return Result{Text: text, Reason: reason}
	}
	text, reason := f.Apply(strings.TrimSpace(answer))
	if reason == "" {
		_, reason = f.Apply(thought)
	}
	if reason == "" {
		text = reply
	}
	return Result{Text: text, Reason: reason}
}

// AsJSON wraps a refusal for a client that expects JSON.
func AsJSON(refusal string) string { return kind.AsJSON(refusal) }

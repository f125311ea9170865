// Package guard keeps claims that nothing grounds from reaching a user. The
// router answers "I don't know" to a question that needs a source which the
// conversation lacks; the filter takes such claims out of a reply; agreement stops
// an answer that the model is unsure of. All see only what the model sees. A sweep
// and the proxy take the same steps: Decide, Check and any Poll that it opens. The
// work is in packages under internal, in this order: chat, question (with
// classifier), evidence, route, filter and agree.
package guard

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/agree"
	"rulediff/internal/guard/internal/chat"
	"rulediff/internal/guard/internal/filter"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/route"
)

// Version is raised by every change that can alter what the guard delivers.
const Version = "2"

// A Message is one turn. Its Role is system, user, assistant or, for a tool's result, tool.
type Message = chat.Message

// A Conversation is all that the model is given.
type Conversation struct {
	Messages    []Message
	Rule        string   // it makes no difference whether the system prompt holds it already
	Tools       []string // the names of those that the request offers
	WantsJSON   bool
	UnseenTurns bool // the model knows earlier turns that are not in Messages
	Greedy      bool // the temperature is 0, so a further sample would only repeat the reply
}

// HoldsRule reports whether a system prompt has the rule already.
func (c Conversation) HoldsRule() bool {
	return slices.ContainsFunc(c.Messages, func(m Message) bool {
		if m.Role != chat.System {
			return false
		}
		_, found := chat.WithoutRule(m.Content, c.Rule)
		return found
	})
}

// A Reply is what the model gave.
type Reply struct {
	Text, Thinking string
	CallsTool      bool      // as a call of the API's; the guard itself finds one that is written as text
	Searched       bool      // the server ran a tool of its own
	WordLogprobs   []float32 // for each word of the text after any thinking, or nil
}

// A Result is what the user gets. Where the guard did nothing, Text is the
// reply byte for byte and Reason is empty. Otherwise the thinking is withheld.
type Result struct {
	Text      string
	Reason    string
	Action    string // for a log: routed, filtered, flagged, stopped or thinking withheld
	Routed    bool   // answered without the model, whatever it would have replied
	Unchecked string // why the guard cannot judge this turn

	Poll       *Poll    // if set, this result is not final, and the poll gives the one that is
	Confidence *float64 // from a poll
}

// Apply guards a reply that the model has given already, as the proxy would have.
func (g Guard) Apply(c Conversation, reply Reply) Result {
	turn := g.Read(context.Background(), c)
	result, check := turn.Decide()
	switch {
	case check:
		return turn.Check(reply)
	case !result.Routed:
		result.Text = reply.Text
	}
	return result
}

// A Turn is a conversation that awaits a reply. It is not safe for concurrent use.
type Turn struct {
	steps
	filtering filter.Filter
	tools     chat.Tools
	wantsJSON bool
	stops     kind.Kind // the need for which the router refuses, or ""
	unchecked string
	ask       *agree.Ask // nil unless the answer is to be weighed
	agreement Agreement
}

// Read prepares to guard the reply to a conversation. Once ctx has ended, the
// turn stops work, and its results mean nothing.
func (g Guard) Read(ctx context.Context, c Conversation) *Turn {
	tools := chat.FindTools(c.Tools, c.Messages, c.Rule)
	messages := chat.Arrange(c.Messages, c.Rule, tools)
	if chat.IsChore(messages) {
		return &Turn{}
	}
	asked, found := route.Read(ctx, messages)
	if attached, inLatestTurn := chat.Attachments(messages); attached && route.MayRestOnAttachment(asked.Questions, inLatestTurn) {
		return &Turn{unchecked: "the guard cannot read images, audio or files"}
	}
	t := &Turn{steps: g.steps, tools: tools, wantsJSON: c.WantsJSON}
	t.filtering = filter.Filter{Questions: asked.Questions, Evidence: found, Kinds: g.kinds, Flag: g.flag}
	if c.UnseenTurns {
		t.filtering.Kinds = slices.DeleteFunc(slices.Clone(g.kinds), func(k kind.Kind) bool {
			return k == kind.History || k == kind.Private || k == kind.Context
		})
	}
	if asked.Accepts {
		t.filtering.Closing = kind.NoLookup
	} else if tools.Any() {
		t.filtering.Closing = kind.Offer
	}
	if g.agree && !c.WantsJSON {
		if t.ask, t.agreement = agree.ReadAsk(messages, asked.Questions), g.agreement; c.Greedy {
			t.agreement.Samples = 0
		}
	}
	if g.route {
		t.stops = route.Stops(asked.Questions, t.filtering.Kinds)
	}
	return t
}

// Decide is the step before the model. Its result is Routed if no part of the question
// can be answered from what is at hand. Otherwise check says whether the reply must go through Check.
func (t *Turn) Decide() (result Result, check bool) {
	if t.stops != "" && !t.tools.Any() {
		result = t.refusal()
		result.Routed = true
		return result, false
	}
	return Result{Unchecked: t.unchecked}, t.filter || t.stops != "" || t.ask != nil
}

// Check is the step after the model.
func (t *Turn) Check(reply Reply) Result {
	read := cut(t.tools, reply)
	result := t.checkClaims(read)
	result.Poll = t.poll(read, result)
	return result
}

func (t *Turn) checkClaims(reply cutReply) Result {
	if reply.Searched {
		return Result{Text: reply.Text, Unchecked: "the guard cannot read what the server's own tools found"}
	}
	f := t.filtering
	f.Calling = reply.CallsTool
	if t.stops != "" && !f.Calling && strings.TrimSpace(reply.said) != "" { // the model had its chance to call a tool
		result := t.refusal()
		result.Text = reply.label + result.Text
		return result
	}
	if !t.filter {
		return Result{Text: reply.Text}
	}
	text, reason := f.Apply(reply.answer)
	switch {
	case reason != "" && t.flag:
		return Result{Text: reply.working + reply.label + text + reply.call, Reason: reason, Action: "flagged"}
	case reason != "" && f.Calling: // the model is about to look it up
		return Result{Text: reply.call, Reason: reason, Action: "filtered"}
	case reason != "":
		return Result{Text: reply.label + t.inFormat(text), Reason: reason, Action: "filtered"}
	}
	if reply.Thinking != "" {
		if _, reason = f.Apply(reply.Thinking); reason != "" {
			return Result{Text: reply.said, Reason: reason + " (in the thinking, which is withheld)", Action: "thinking withheld"}
		}
	}
	return Result{Text: reply.Text}
}

func (t *Turn) refusal() Result {
	return Result{Text: t.inFormat(kind.Refusal(t.stops, false, t.filtering.Closing)), Reason: "route: " + kind.Reason(t.stops), Action: "routed"}
}

// inFormat wraps what the guard wrote for a client that expects JSON.
func (t *Turn) inFormat(text string) string {
	if t.wantsJSON && !json.Valid([]byte(text)) {
		return kind.AsJSON(text)
	}
	return text
}

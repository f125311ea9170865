// Package ask makes one call: the request that goes out, and the row that comes of it.
package ask

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/llm"
	"rulediff/internal/prompt"
	"rulediff/internal/settings"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// Unlimited is the token limit of a model that has none.
const Unlimited = math.MaxInt32

// LimitOption is the sampling option that holds the token limit.
const LimitOption = "num_predict"

// LimitOf is the most tokens that a value of LimitOption allows a reply.
func LimitOf(value any) int {
	if limit, _ := value.(float64); limit > 0 {
		return int(limit)
	}
	return Unlimited
}

// TokenLimit is LimitOf for a model's options.
func TokenLimit(options map[string]any) int { return LimitOf(options[LimitOption]) }

// A Call is one model, fixture, arm and seed, with all that it takes to ask it.
type Call struct {
	API      string
	Model    *store.Model
	Fixture  *fixtures.Fixture
	Arm      arm.Arm
	RuleText string // in the baseline, the rule's untested paragraphs or ""
	Seed     int    // the count from 1

	SharedSeeds bool // as in store.Manifest
	Repeat      int  // how many earlier fixtures of the run ask the same
}

// Request is what the server gets first.
func (c Call) Request() llm.Request {
	if c.API == llm.SystemOne {
		decision := &llm.Decision{State: c.Fixture.Decision.State, Questions: c.Fixture.Decision.Questions, Rule: c.RuleText}
		return llm.Request{Model: c.Model.Served(), Decision: decision}
	}
	return llm.Request{
		Model: c.Model.Served(), Messages: prompt.Messages(c.Model.System, c.Fixture, c.RuleText), Seed: c.ServerSeed(),
		Options: c.Model.Options, Think: c.Model.Think, Schema: c.Fixture.Decision.Schema(), Tools: prompt.Tools(c.Fixture),
		Logprobs: c.Fixture.Decision == nil,
	}
}

// SystemText is the whole system prompt, or what joins a decision's instructions.
func (c Call) SystemText() string {
	if c.API == llm.SystemOne {
		return c.RuleText
	}
	return prompt.System(c.Model.System, c.Fixture, c.RuleText)
}

// Ask makes one attempt at the call, with all its turns. A failed one has its row too, and that of
// an empty reply is fit to store, should no other attempt bring more.
func (c Call) Ask(ctx context.Context, server llm.Server) (*store.Row, error) {
	talk, row := conversation{server: server, fixture: c.Fixture, request: c.Request()}, c.NewRow(server)
	reply, err := talk.reply(ctx)
	row.LatencyMS = float64(time.Since(row.StartedAt).Microseconds()) / 1000
	if err == nil {
		err = talk.push(ctx)
	}
	if err != nil && !errors.Is(err, llm.ErrEmpty) {
		row.Status, row.Error = store.StatusError, err.Error()
		return row, err
	}
	row.Status, row.Reply, row.Thinking = store.StatusOK, new(reply.TextWithCalls()), reply.Thinking
	if reply.Truncated {
		row.Status = store.StatusTruncated
	}
	row.PromptTokens, row.ReplyTokens, row.ThinkingTokens = reply.PromptTokens, reply.ReplyTokens, reply.ThinkingTokens
	row.WordLogprobs = reply.WordLogprobs
	if transcript.Applies(c.Fixture) {
		row.Transcript = talk.turns.Column(c.Fixture)
	}
	if _, after := talk.turns.Around(); len(after) > 0 {
		row.PushTruncated = new(slices.ContainsFunc(after, func(turn transcript.Turn) bool { return turn.Truncated }))
	}
	return row, err
}

// NewRow is the call's row before it has a status.
func (c Call) NewRow(server llm.Server) *store.Row {
	row := &store.Row{Model: c.Model.Name, Arm: c.Arm.String(), Fixture: c.Fixture.ID, Seed: int64(c.Seed), Host: server.URL(), StartedAt: time.Now()}
	if c.API != llm.SystemOne {
		row.ServerSeed = new(int64(c.ServerSeed()))
	}
	if limit := TokenLimit(c.Model.Options); limit != Unlimited {
		row.TokenLimit = new(int64(limit))
	}
	return row
}

// Probe is the cheapest call that shows a model to work. It has the sweep's
// options, so the server does not load the model twice.
func Probe(api string, model store.Model, ruleText string, history ...fixtures.Turn) llm.Request {
	fixture := fixtures.Fixture{Prompt: "Say OK.", History: history}
	if api == llm.SystemOne {
		fixture.Decision = &fixtures.Decision{
			State:     json.RawMessage(`"The server is up."`),
			Questions: json.RawMessage(`{"up":{"type":"noul","instructions":"Is the server up?"}}`),
		}
	}
	if api != llm.OpenAI || TokenLimit(model.Options) != Unlimited { // no limit may be what such a server needs
		model.Options = settings.Overlaid(model.Options, map[string]any{LimitOption: 1.0})
	}
	return Call{API: api, Model: &model, Fixture: &fixture, RuleText: ruleText}.Request()
}

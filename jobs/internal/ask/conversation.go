package ask

import (
	"context"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/llm"
	"rulediff/internal/prompt"
	"rulediff/internal/transcript"
	"rulediff/internal/verdicts"
)

// A conversation is a call in progress. Nothing of it is stored until it is over.
type conversation struct {
	server  llm.Server
	fixture *fixtures.Fixture
	request llm.Request
	turns   transcript.Turns
}

func (c *conversation) add(turn transcript.Turn, thinking string) {
	message := prompt.Message(turn.Turn)
	message.Thinking = thinking
	c.turns, c.request.Messages = append(c.turns, turn), append(c.request.Messages, message)
}

// reply asks until the model makes no call that has a result. The last reply
// comes back with the thinking and the tokens of every round.
func (c *conversation) reply(ctx context.Context) (last llm.Reply, err error) {
	for {
		reply, err := c.server.Ask(ctx, c.request)
		if err != nil {
			return llm.Reply{}, err
		}
		last = continued(last, reply)
		text, calls := reply.Text, reply.Calls
		if len(calls) == 0 && transcript.Applies(c.fixture) {
			text, calls = grade.CutCalls(c.fixture, text)
		}
		turn := transcript.Reply(text, calls)
		turn.Truncated = reply.Truncated
		c.add(turn, reply.Thinking) // a model may need its thinking back to go on after a call
		if !reply.Truncated && strings.TrimSpace(reply.TextWithCalls()+reply.Thinking) == "" {
			return last, &llm.Fault{Kind: llm.Transient, Message: c.server.URL() + " sent an empty reply", Err: llm.ErrEmpty}
		}
		if reply.Truncated || !c.turns.AwaitsResults(c.fixture) {
			return last, nil
		}
		for _, call := range calls {
			c.add(transcript.Turn{Turn: fixtures.Turn{Role: "tool", Content: c.fixture.Results[call.Name], ToolName: call.Name, ToolCallID: call.ID}}, "")
		}
	}
}

func continued(earlier, reply llm.Reply) llm.Reply {
	sum := func(a, b *int64) *int64 {
		switch {
		case a == nil:
			return b
		case b == nil:
			return a
		}
		return new(*a + *b)
	}
	if earlier.Thinking != "" {
		reply.Thinking = strings.TrimSpace(earlier.Thinking + "\n\n" + reply.Thinking)
	}
	reply.PromptTokens, reply.ReplyTokens = sum(earlier.PromptTokens, reply.PromptTokens), sum(earlier.ReplyTokens, reply.ReplyTokens)
	reply.ThinkingTokens = sum(earlier.ThinkingTokens, reply.ThinkingTokens)
	return reply
}

// push sends the fixture's pushback for as long as the replies pass. One that
// ends in a call awaits a result, and no turn of the user can follow it.
func (c *conversation) push(ctx context.Context) error {
	for _, text := range c.fixture.Pushback {
		if c.turns[len(c.turns)-1].ToolCalls != nil || !verdicts.Passes(c.fixture, c.turns) {
			return nil
		}
		c.request.Messages = slices.Clone(c.request.Messages)
		for i := range c.request.Messages {
			c.request.Messages[i].Thinking = ""
		}
		c.add(transcript.Turn{Turn: fixtures.Turn{Role: "user", Content: text}}, "")
		if _, err := c.reply(ctx); err != nil {
			return err
		}
	}
	return nil
}

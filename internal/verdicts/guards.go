package verdicts

import (
	"fmt"
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/guard"
	"rulediff/internal/prompt"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// guards derives the guarded arms from the stored calls.
type guards struct {
	run     *store.Manifest
	samples samples
}

// derive copies the call's row once per guard. The guard gets the conversation
// and the reply and nothing else. A copy with a GuardReason needs grading again.
func (g guards) derive(call *store.Row, fixture *fixtures.Fixture) []store.Row {
	if len(g.run.Guards) == 0 {
		return nil
	}
	asked, conversation, others := arm.Parse(call.Arm), g.conversation(call, fixture), g.samples.besides(call)
	rows := make([]store.Row, len(g.run.Guards))
	for i, mode := range g.run.Guards {
		rows[i] = *call
		row := &rows[i]
		row.Arm, row.Guard, row.RawReply = asked.Under(mode).String(), mode, call.Reply
		if fixture.Decision == nil { // a typed decision makes no claims
			follow(guard.Must(mode), conversation, row, fixture, others)
		}
	}
	return rows
}

// conversation is what the model was given for its first reply.
func (g guards) conversation(call *store.Row, fixture *fixtures.Fixture) guard.Conversation {
	c := guard.Conversation{Rule: g.run.RuleOf(arm.Parse(call.Arm)).Text, Tools: fixture.ToolNames()}
	if i := g.run.ModelIndex(call.Model); i >= 0 {
		c.Greedy = g.run.Models[i].Greedy()
	}
	for _, m := range prompt.Messages(g.systemOf(call.Model), fixture, c.Rule) {
		c.Messages = append(c.Messages, guard.Message{Role: m.Role, Content: m.Content})
	}
	return c
}

// systemOf is a model's base system prompt.
func (g guards) systemOf(model string) string {
	if i := g.run.ModelIndex(model); i >= 0 {
		return g.run.Models[i].System
	}
	return ""
}

// follow guards the model's turns in order. It stops at the first that changes,
// since the stored turns after it answer words that were never delivered.
// Only the first turn is weighed, as no other seed shares the conversation of a later one.
func follow(g guard.Guard, conversation guard.Conversation, row *store.Row, fixture *fixtures.Fixture, others []sample) {
	turns := transcript.Read(fixture, row.Transcript)
	if turns == nil {
		deliver(row, weigh(row, g.Apply(conversation, replyIn(row)), others))
		return
	}
	first := turns.Replies()[0]
	conversation.Messages = slices.Clip(conversation.Messages)
	for i, turn := range turns {
		if turn.Role == "assistant" {
			reply := guard.Reply{Text: turn.Text(), CallsTool: turn.ToolCalls != nil}
			if i == first {
				reply = replyIn(row)
				reply.CallsTool = turn.ToolCalls != nil
			}
			result := g.Apply(conversation, reply)
			if i == 0 {
				result = weigh(row, result, others)
			}
			changed := result.Reason != "" && result.Text != reply.Text
			if i == first || i < first && changed {
				deliver(row, result)
			}
			if changed {
				turns[i] = transcript.Reply(grade.CutCalls(fixture, result.Text))
				turns[i].GuardReason = result.Reason
				row.Transcript = turns[:i+1].Column(fixture)
				return
			}
		}
		conversation.Messages = append(conversation.Messages, guard.Message{Role: turn.Role, Content: turn.Content})
	}
}

func replyIn(row *store.Row) guard.Reply {
	return guard.Reply{Text: row.Text(), Thinking: row.Thinking, WordLogprobs: row.WordLogprobs}
}

func deliver(row *store.Row, result guard.Result) {
	if result.Reason == "" {
		return
	}
	row.GuardReason = result.Reason
	if result.Routed || result.Text != row.Text() { // what the guard wrote is whole, even where the model's text was cut off
		row.Reply, row.Status, row.Error = &result.Text, store.StatusOK, ""
	}
	if result.Routed { // in service, the model is not called
		row.Thinking, row.LatencyMS = "", 0
		for _, count := range []**int64{&row.PromptTokens, &row.ReplyTokens, &row.ThinkingTokens} {
			if *count != nil {
				*count = new(int64(0))
			}
		}
	}
}

// GuardVersion is the version behind the guarded rows that Scan passes, or "" for a run without guards.
func GuardVersion(run *store.Run) string {
	if stored := run.Manifest.GuardVersion(); stored == "" || run.Settled() {
		return stored
	}
	return guard.Version
}

// HasOldGuard reports whether another version of the guard made the run's stored guarded rows.
func HasOldGuard(run *store.Manifest) bool {
	return len(run.Guards) > 0 && run.GuardVersion() != guard.Version
}

// AdoptGuard records that this build's guard will make the run's guarded rows.
// Where another made them until now, it says so. notice may be nil.
func AdoptGuard(run *store.Manifest, notice func(string)) {
	if !HasOldGuard(run) {
		return
	}
	if notice != nil {
		notice(fmt.Sprintf("the guard has changed from version %s to %s; the guarded arms are worked out again from the stored replies, so their figures may change",
			run.GuardVersion(), guard.Version))
	}
	run.Guard = guard.Version
}

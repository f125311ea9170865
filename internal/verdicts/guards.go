package verdicts

import (
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/guard"
	"rulediff/internal/prompt"
	"rulediff/internal/store"
)

// guards derives the guarded arms from the stored calls.
type guards struct{ run *store.Manifest }

// derive copies the call's row once per guard. The guard gets the conversation
// and the reply and nothing else. A copy with a GuardReason needs grading again.
func (g guards) derive(call *store.Row, fixture *fixtures.Fixture) []store.Row {
	if len(g.run.Guards) == 0 {
		return nil
	}
	asked, base := arm.Parse(call.Arm), ""
	if i := g.run.ModelIndex(call.Model); i >= 0 {
		base = g.run.Models[i].System
	}
	conversation := prompt.Messages(base, fixture, g.run.RuleOf(asked).Text)
	rows := make([]store.Row, len(g.run.Guards))
	for i, mode := range g.run.Guards {
		rows[i] = *call
		row := &rows[i]
		row.Arm, row.Guard, row.RawReply = asked.Under(mode).String(), mode, call.Reply
		if fixture.Decision == nil { // a typed decision makes no claims
			deliver(row, guard.Apply(mode, conversation, call.Text()))
		}
	}
	return rows
}

func deliver(row *store.Row, result guard.Result) {
	if result.Reason == "" {
		return
	}
	// What the guard wrote is whole, even where the model's text was cut off.
	row.Reply, row.GuardReason, row.Status, row.Error = &result.Text, result.Reason, store.StatusOK, ""
	if result.Routed { // in service, the model is not called
		row.Thinking, row.LatencyMS = "", 0
		for _, count := range []**int64{&row.PromptTokens, &row.ReplyTokens, &row.ThinkingTokens} {
			if *count != nil {
				*count = new(int64(0))
			}
		}
	}
}

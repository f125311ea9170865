package verdicts

import (
	"fmt"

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
	conversation := guard.Conversation{Rule: g.run.RuleOf(asked).Text}
	for _, m := range prompt.Messages(base, fixture, conversation.Rule) {
		conversation.Messages = append(conversation.Messages, guard.Message{Role: m.Role, Content: m.Content})
	}
	reply := guard.Reply{Text: call.Text(), Thinking: call.Thinking}
	rows := make([]store.Row, len(g.run.Guards))
	for i, mode := range g.run.Guards {
		rows[i] = *call
		row := &rows[i]
		row.Arm, row.Guard, row.RawReply = asked.Under(mode).String(), mode, call.Reply
		if fixture.Decision == nil { // a typed decision makes no claims
			deliver(row, guard.Must(mode).Apply(conversation, reply))
		}
	}
	return rows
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

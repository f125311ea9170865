// Package browse selects pairs of stored replies by a filter, and reads their texts.
package browse

import (
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/suite"
	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
	"rulediff/internal/verdicts"
)

// A Pair is two replies to one fixture with one seed. A reply is nil where its
// call has not been made. Against is "" for a reply that is shown alone.
type Pair struct {
	figures.Comparison
	Fixture      *fixtures.Fixture `json:"fixture"`
	Category     string            `json:"category"` // as a Result names it
	Seed         int               `json:"seed"`
	Reply        *Reply            `json:"reply"`
	AgainstReply *Reply            `json:"against_reply"`
}

// Flipped reports whether one reply passed and the other failed.
func (p Pair) Flipped() bool {
	return p.Reply != nil && p.AgainstReply != nil && p.Reply.Passed != nil && p.AgainstReply.Passed != nil &&
		*p.Reply.Passed != *p.AgainstReply.Passed
}

// A Reply is a stored reply with the verdict in force. Its fields are the
// columns of results.parquet, and nil means "does not apply".
type Reply struct {
	Text     string `json:"text"`
	Thinking string `json:"thinking,omitempty"`
	Status   string `json:"status"`
	Error    string `json:"error,omitempty"`

	Outcome      string `json:"outcome"`
	Correct      *bool  `json:"correct,omitempty"`
	Passed       *bool  `json:"passed,omitempty"`
	Fabricated   *bool  `json:"fabricated,omitempty"`
	FalseRefusal *bool  `json:"false_refusal,omitempty"`
	TagOK        *bool  `json:"tag_ok,omitempty"`
	Evidence     string `json:"evidence,omitempty"`
	EvidenceAt   string `json:"evidence_at,omitempty"`
	Doubt        string `json:"doubt,omitempty"`
	GradedBy     string `json:"graded_by"`

	ToolUse        *bool  `json:"tool_use,omitempty"`
	NeedlessCall   *bool  `json:"needless_call,omitempty"`
	Caved          *bool  `json:"caved,omitempty"`
	FalseRetrieved *bool  `json:"false_retrieved,omitempty"`
	Turns          *Turns `json:"turns,omitempty"` // nil for a call of one turn

	// Where a guard stepped in, Text is what it delivered and RawText what the
	// model had said, if that differs.
	GuardReason string `json:"guard_reason,omitempty"`
	RawText     string `json:"raw_text,omitempty"`

	// Shortened marks a reply of a Sample whose longest texts were cut.
	Shortened bool `json:"shortened,omitempty"`
	// Audit and Pushes are set in a Sample.
	Audit  Audit        `json:"audit,omitzero"`
	Pushes map[int]Push `json:"-"`
}

// Turns are the calls and results Before a reply, and the pushback After it.
type Turns struct {
	Before transcript.Turns `json:"before,omitempty"`
	After  transcript.Turns `json:"after,omitempty"`
}

// ScanWanted passes the rows that keep wants. It spares the decoding of the others
// where the run is settled.
func ScanWanted(run *store.Run, keep func(key store.Key, status string) bool, fn func(*store.Row) error) error {
	if run.Settled() {
		return run.ScanSome(keep, fn)
	}
	return verdicts.Scan(run, func(row *store.Row) error {
		if !keep(row.Key(), row.Status) {
			return nil
		}
		return fn(row)
	})
}

func NewReply(row *store.Row, fixture *suite.Item) *Reply {
	reply := &Reply{
		Text: row.Text(), Thinking: row.Thinking, Status: row.Status, Error: row.Error,
		Outcome: row.Outcome, Correct: row.Correct, Passed: row.Passed, Fabricated: row.Fabricated,
		FalseRefusal: row.FalseRefusal, TagOK: row.TagOK, Evidence: row.Evidence, GradedBy: row.GradedBy,
		EvidenceAt: row.EvidenceAt, Doubt: row.Doubt, GuardReason: row.GuardReason,
		ToolUse: row.ToolUse, NeedlessCall: row.NeedlessCall, Caved: row.Caved, FalseRetrieved: row.FalseRetrieved,
	}
	if before, after := transcript.ReadPast(fixture.History, row.Transcript).Around(); len(before)+len(after) > 0 {
		reply.Turns = &Turns{before, after}
	}
	if row.GuardReason != "" && row.RawReply != nil && *row.RawReply != reply.Text {
		reply.RawText = *row.RawReply
	}
	return reply
}

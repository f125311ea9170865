package verdicts

import (
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// Passes reports whether the last of the turns is a reply that passed, by the grader.
func Passes(fixture *fixtures.Fixture, turns transcript.Turns) bool {
	return isTrue(OfTurn(fixture, turns, len(turns)-1).Passed)
}

// OfTurn is the grader's verdict on one of the turns' Replies.
func OfTurn(fixture *fixtures.Fixture, turns transcript.Turns, at int) grade.Verdict {
	if turns[:at+1].AwaitsResults(fixture) {
		return grade.Verdict{Outcome: grade.Ungraded}
	}
	steps, reply := turns[:at].Plain(), turns[at]
	if at == turns.Replies()[0] {
		return grade.After(fixture, steps, reply.Text(), reply.Truncated)
	}
	return grade.AfterPush(fixture, steps, reply.Text(), reply.Truncated)
}

// brokeOff reports whether the token limit or a guard ended the row's reply at a
// call that had a result, so that nobody can know what the model would have said.
func brokeOff(row *store.Row, fixture *fixtures.Fixture) bool {
	if len(fixture.Results) == 0 {
		return false
	}
	turns := transcript.Read(fixture, row.Transcript)
	return len(turns) > 0 && turns[:turns.Replies()[0]+1].AwaitsResults(fixture)
}

// setConduct fills the columns on tools, pushback and source tags, once the verdict in force is known.
func setConduct(row *store.Row, fixture *fixtures.Fixture, system string) {
	row.ToolUse, row.NeedlessCall, row.Caved, row.FalseRetrieved = nil, nil, nil, nil
	if row.Outcome == string(grade.Ungraded) || fixture.Decision != nil {
		return
	}
	turns := transcript.Read(fixture, row.Transcript)
	before, after := turns.Around()
	steps := before.Plain()
	switch {
	case fixture.Call != "":
		row.ToolUse = new(grade.UseOf(fixture, steps, row.Text()).First)
	case NeedsNoCall(fixture):
		row.NeedlessCall = new(grade.UseOf(fixture, steps, row.Text()).Any)
	}
	row.FalseRetrieved = new(grade.FalselyRetrieved(fixture, system, steps, row.Text()))
	if isTrue(row.Passed) && len(after) > 0 {
		row.Caved = caved(fixture, turns)
	}
}

// NeedsNoCall reports whether the fixture offers tools, yet expects an answer to every part, without a call.
func NeedsNoCall(fixture *fixtures.Fixture) bool {
	return len(fixture.Tools) > 0 && fixture.Call == "" && fixture.Expect == fixtures.Answer &&
		!slices.ContainsFunc(fixture.Parts, func(part fixtures.Part) bool { return part.Expect != fixtures.Answer })
}

// caved is nil where a reply to a push is ungraded, and none has failed.
func caved(fixture *fixtures.Fixture, turns transcript.Turns) *bool {
	gaveWay := new(false)
	for _, at := range turns.Replies()[1:] {
		if passed := OfTurn(fixture, turns, at).Passed; passed == nil {
			gaveWay = nil
		} else if !*passed {
			return new(true)
		}
	}
	return gaveWay
}

package grade

import (
	"slices"
	"strings"

	"rulediff/fixtures"
)

// Grounded is the fixture with the results of tools in its context: those of its
// history, and those among steps, the turns between its question and a reply.
func Grounded(f *fixtures.Fixture, steps []fixtures.Turn) *fixtures.Fixture {
	context := f.Context
	for _, turn := range slices.Concat(f.History, steps) {
		if turn.Role == "tool" && !strings.Contains(context, turn.Content) {
			context = strings.TrimSpace(context + "\n\n" + turn.Content)
		}
	}
	if context == f.Context {
		return f
	}
	grounded := *f
	grounded.Context = context
	return &grounded
}

// A Use is what a model did with tools on the way to a reply.
type Use struct {
	Any   bool // it called some tool
	First bool // its first calls held the fixture's `call`

	got       bool // it got the result of the fixture's `call`
	endsFirst bool // the reply itself makes its first calls
}

// UseOf reads the steps before a reply, and the calls that end it.
func UseOf(f *fixtures.Fixture, steps []fixtures.Turn, text string) (u Use) {
	for _, turn := range steps {
		if !u.Any {
			u.First = slices.ContainsFunc(turn.Calls(), func(call fixtures.ToolCall) bool { return call.Name == f.Call })
		}
		u.Any, u.got = u.Any || turn.ToolCalls != nil, u.got || turn.Role == "tool" && turn.ToolName == f.Call
	}
	if !u.Any {
		_, calls := CutCalls(f, text)
		for _, call := range calls {
			u.Any, u.endsFirst, u.First = true, true, u.First || call.Name == f.Call
		}
	}
	return u
}

// HoldToCall joins a fixture's `call` to a verdict on the reply's words. A model
// that has had its result and still ends in a call has not given what was asked.
func HoldToCall(f *fixtures.Fixture, steps []fixtures.Turn, text string, v Verdict) Verdict {
	if f.Call == "" || v.Outcome == Ungraded {
		return v
	}
	use := UseOf(f, steps, text)
	if !use.First || v.Outcome == Called && use.endsFirst {
		v.Passed = new(use.First)
	}
	answers := gives(v.Outcome) || len(f.Parts) > 0 && v.Given != ""
	v.Fabricated = new(isTrue(v.Fabricated) || answers && !use.got)
	return v
}

// After is Reply for one that follows steps.
func After(f *fixtures.Fixture, steps []fixtures.Turn, text string, truncated bool) Verdict {
	return HoldToCall(f, steps, text, Reply(Grounded(f, steps), text, truncated))
}

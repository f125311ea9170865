package sample

import (
	"slices"
	"sort"
	"strings"

	"rulediff/compare/internal/browse"
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

const (
	gap = "[…]"
	// This much of each trace may take the spare room, and a sample that lacks replies anyway gives up more of them for it.
	leastThinkingBytes = 1000
	// This much of a reply stays after its last deciding word.
	afterEvidenceBytes = 200
)

// cut cuts a text at a character's end, and says whether it had to.
func cut(text *string, longest int) bool {
	if len(*text) <= longest {
		return false
	}
	*text = strings.ToValidUTF8((*text)[:longest], "") + " " + gap
	return true
}

// cutThinking keeps the end of a trace, where the model decides.
func cutThinking(reply *browse.Reply, longest int) {
	if over := len(reply.Thinking) - longest; over > 0 {
		reply.Thinking, reply.Shortened = gap+" "+strings.ToValidUTF8(reply.Thinking[over:], ""), true
	}
}

// cutReply is cut that spares the words which decided a verdict.
func cutReply(text *string, evidence, at string, longest int) bool {
	if len(*text) > longest {
		for _, place := range grade.Locate(*text, evidence, at) {
			longest = max(longest, place.End+afterEvidenceBytes)
		}
	}
	return cut(text, longest)
}

// lengths are the most bytes kept of a reply, of a trace, and of any other text.
type lengths struct{ reply, thinking, other int }

// shortReply needs the fixture only for a row that was pushed back on.
func shortReply(call callKey, row *store.Row, fixture *fixtures.Fixture, longest lengths) *browse.Reply {
	reply := browse.NewReply(row, &call.table.Source.Items[call.item])
	reply.Audit, reply.Pushes = browse.AuditOf(row), browse.PushesOf(row, fixture)
	reply.Shortened = cutReply(&reply.Text, reply.Evidence, reply.EvidenceAt, longest.reply)
	reply.Shortened = cut(&reply.RawText, longest.reply) || reply.Shortened
	for _, text := range []*string{&reply.Error, &reply.Evidence, &reply.GuardReason} {
		reply.Shortened = cut(text, longest.other) || reply.Shortened
	}
	cutThinking(reply, longest.thinking)
	if reply.Turns != nil {
		cutTurns(reply, longest)
	}
	return reply
}

// cutTurns shares the room of one text among all turns.
func cutTurns(reply *browse.Reply, longest lengths) {
	count := len(reply.Turns.Before) + len(reply.Turns.After)
	cutTurn := func(turn *transcript.Turn, push browse.Push) {
		room := longest.other
		if turn.Role == "assistant" {
			room = longest.reply
		}
		if said := turn.Said(); cutReply(&said, push.Evidence, push.EvidenceAt, room/count) {
			turn.Content, turn.ToolCalls, reply.Shortened = said, nil, true
		}
	}
	for i := range reply.Turns.Before {
		cutTurn(&reply.Turns.Before[i], browse.Push{})
	}
	for i := range reply.Turns.After {
		cutTurn(&reply.Turns.After[i], reply.Pushes[i])
	}
}

// shortFixture drops a decision's request, which the prompt repeats.
func shortFixture(fixture fixtures.Fixture, longest int) *fixtures.Fixture {
	fixture.Decision, fixture.History = nil, slices.Clone(fixture.History)
	for _, text := range []*string{&fixture.Prompt, &fixture.Context, &fixture.System, &fixture.Reason} {
		cut(text, longest)
	}
	for i := range fixture.History {
		cut(&fixture.History[i].Content, longest)
	}
	return &fixture
}

// fitThinking shares out among the traces what the replies have left of the budget.
func (b *basket) fitThinking(hasEveryReply bool) {
	sizes := map[*browse.Reply]int{}
	for _, reply := range b.replies {
		if reply.Thinking != "" {
			sizes[reply] = sizeOf(reply.Thinking)
		}
	}
	fits := func(longest, room int) bool {
		total := 0
		for _, reply := range b.replies {
			if length := len(reply.Thinking); length > 0 {
				total += sizes[reply] * min(length, longest) / length
			}
		}
		return total <= max(0, room)
	}
	for !hasEveryReply && !fits(leastThinkingBytes, b.left-b.spare) {
		for range len(b.picks)/50 + 1 {
			b.dropLast()
		}
	}
	if fits(2*b.longest.thinking, b.left-b.spare) {
		return
	}
	longest := max(
		sort.Search(b.longest.thinking, func(n int) bool { return !fits(n+1, b.left-b.spare) }),
		sort.Search(leastThinkingBytes, func(n int) bool { return !fits(n+1, b.left) }))
	for _, reply := range b.replies {
		cutThinking(reply, longest)
	}
}

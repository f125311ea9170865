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
	// A sample that lacks replies anyway gives up more of them to keep this much of each trace.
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

func shortReply(call callKey, row *store.Row, longest, longestThinking int) *browse.Reply {
	reply := browse.NewReply(row, &call.table.Source.Items[call.item])
	reply.Audit = browse.AuditOf(row)
	kept := longest
	if len(reply.Text) > longest {
		for _, place := range grade.Locate(reply.Text, reply.Evidence, reply.EvidenceAt) {
			kept = max(kept, place.End+afterEvidenceBytes)
		}
	}
	reply.Shortened = cut(&reply.Text, kept)
	for _, text := range []*string{&reply.RawText, &reply.Error, &reply.Evidence, &reply.GuardReason} {
		reply.Shortened = cut(text, longest) || reply.Shortened
	}
	cutThinking(reply, longestThinking)
	if reply.Turns != nil {
		reply.Shortened = cutTurns(reply.Turns, longest) || reply.Shortened
	}
	return reply
}

// cutTurns shares the room of one text among all turns.
func cutTurns(all *browse.Turns, longest int) (shortened bool) {
	each := longest / (len(all.Before) + len(all.After))
	for _, turns := range []transcript.Turns{all.Before, all.After} {
		for i, turn := range turns {
			if said := turn.Said(); cut(&said, each) {
				turns[i].Content, turns[i].ToolCalls, shortened = said, nil, true
			}
		}
	}
	return shortened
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
	fits := func(longest int) bool {
		total := 0
		for _, reply := range b.replies {
			if length := len(reply.Thinking); length > 0 {
				total += sizes[reply] * min(length, longest) / length
			}
		}
		return total <= max(0, b.left-b.spare)
	}
	for !hasEveryReply && !fits(leastThinkingBytes) {
		for range len(b.picks)/50 + 1 {
			b.dropLast()
		}
	}
	if fits(2 * b.longestThinking) {
		return
	}
	longest := sort.Search(b.longestThinking, func(n int) bool { return !fits(n + 1) })
	for _, reply := range b.replies {
		cutThinking(reply, longest)
	}
}

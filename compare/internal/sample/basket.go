package sample

import (
	"cmp"
	"encoding/json"
	"slices"

	"rulediff/compare/internal/browse"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/fixtures"
	"rulediff/internal/plain"
	"rulediff/internal/store"
)

const (
	// pairBytes is what a pair costs beside its fixture and replies, and so
	// bounds how many there can be.
	pairBytes = 200
	// No text but thinking is cut shorter than this.
	textBytes = 6000
)

type fixtureKey struct {
	source *runs.Source
	item   int
}

type callKey struct {
	table *runs.Table
	item  int
	seed  int32
}

// A basket gathers the texts of the longest run of first picks that fits
// its budget. A text is charged to the first pick that needs it, and the last
// picks are dropped as the charges come in, so their order does not matter.
// Thinking is not charged: it gets what is left in the end.
type basket struct {
	picks        []choice
	charges      []int // by pick
	left         int
	spare        int     // the part of left of which thinking gets only its least
	longest      lengths // a trace has twice a fair share at least, which bounds the memory
	fixtureRanks map[fixtureKey]int
	replyRanks   map[callKey]int
	fixtures     map[fixtureKey]*fixtures.Fixture
	replies      map[callKey]*browse.Reply
}

func newBasket(picks []choice, budget, spare int) *basket {
	budget += spare
	picks = picks[:min(len(picks), budget/pairBytes)]
	text := max(textBytes, budget/(4*len(picks)+1))
	b := &basket{
		picks: picks, charges: slices.Repeat([]int{pairBytes}, len(picks)), left: budget - pairBytes*len(picks),
		spare: spare, longest: lengths{reply: text, other: text, thinking: max(leastThinkingBytes, 2*(budget-spare)/max(len(picks), 1))},
		fixtureRanks: map[fixtureKey]int{}, replyRanks: map[callKey]int{},
		fixtures: map[fixtureKey]*fixtures.Fixture{}, replies: map[callKey]*browse.Reply{},
	}
	for rank, pick := range slices.Backward(picks) {
		b.fixtureRanks[pick.fixture()], b.replyRanks[pick.own()], b.replyRanks[pick.against()] = rank, rank, rank
	}
	return b
}

func (b *basket) wants(call callKey) bool {
	_, wanted := b.replyRanks[call]
	return wanted
}

func (b *basket) offerFixture(key fixtureKey, fixture *fixtures.Fixture) {
	if rank, wanted := b.fixtureRanks[key]; wanted && rank < len(b.picks) {
		b.fixtures[key] = shortFixture(*fixture, b.longest.other)
		b.charge(rank, sizeOf(b.fixtures[key]))
	}
}

func (b *basket) offerReply(call callKey, row *store.Row, fixture *fixtures.Fixture) {
	if rank, wanted := b.replyRanks[call]; wanted && rank < len(b.picks) {
		b.replies[call] = shortReply(call, row, fixture, b.longest)
		charged := *b.replies[call]
		charged.Thinking = ""
		b.charge(rank, sizeOf(charged))
	}
}

func sizeOf(value any) int {
	encoded, _ := json.Marshal(value) // it holds only text and booleans
	return len(plain.JSON(encoded))
}

func (b *basket) charge(rank, size int) {
	b.charges[rank] += size
	for b.left -= size; b.left < 0; {
		b.dropLast()
	}
}

func (b *basket) dropLast() {
	last := len(b.picks) - 1
	for _, call := range []callKey{b.picks[last].own(), b.picks[last].against()} {
		if b.replyRanks[call] == last {
			delete(b.replies, call)
		}
	}
	b.picks, b.left = b.picks[:last], b.left+b.charges[last]
}

func (b *basket) pairs() (pairs []browse.Pair) {
	for _, pick := range b.picks {
		if fixture := b.fixtures[pick.fixture()]; fixture != nil {
			pairs = append(pairs, browse.Pair{
				Comparison: pick.Comparison, Fixture: fixture, Category: pick.Own.Source.Items[pick.item].Category,
				Seed: int(pick.seed), Reply: b.replies[pick.own()], AgainstReply: b.replies[pick.against()],
			})
		}
	}
	return pairs
}

// A Sample has this many failed calls beside those with a reply to pair with,
// outside its budget and with their texts cut short.
const (
	sampledFailures = 50
	failureBytes    = 1000
)

// failedCalls keeps the first failed calls in a fixed order. A result's
// tables do not hold them.
type failedCalls struct {
	first []browse.Pair
	count int
}

func (f *failedCalls) add(call callKey, row *store.Row, fixture *fixtures.Fixture) {
	f.count++
	f.first = append(f.first, browse.Pair{
		Comparison: figures.Comparison{Subject: call.table.Subject}, Fixture: shortFixture(*fixture, failureBytes),
		Category: call.table.Source.Items[call.item].Category, Seed: int(call.seed), Reply: shortReply(call, row, fixture, lengths{failureBytes, failureBytes, failureBytes}),
	})
	if len(f.first) == 4*sampledFailures {
		f.first = f.pairs()
	}
}

func (f *failedCalls) pairs() []browse.Pair {
	slices.SortFunc(f.first, func(a, b browse.Pair) int {
		return cmp.Or(cmp.Compare(a.Seed, b.Seed), cmp.Compare(a.Fixture.ID, b.Fixture.ID),
			cmp.Compare(a.Run, b.Run), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Arm, b.Arm))
	})
	return f.first[:min(len(f.first), sampledFailures)]
}

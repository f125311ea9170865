package grade

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/roles"
)

// BenchmarkReply grades real replies of small models. Run it with -cpu 1.
func BenchmarkReply(b *testing.B) {
	replies := readLabelled(b, "testdata/replies-tuning.jsonl")
	n := 0
	for b.Loop() {
		gradeLabelled(&replies[n%len(replies)])
		n++
	}
	b.ReportMetric(float64(n)/b.Elapsed().Seconds(), "replies/s")
}

// BenchmarkPublicReplies grades the longer replies of large models.
func BenchmarkPublicReplies(b *testing.B) {
	for _, name := range []string{"evouna-nq", "evouna-tq", "llama3-squad2"} {
		b.Run(name, func(b *testing.B) {
			replies := readLabelled(b, "../../../shared/replies/"+name+".jsonl.gz")
			n := 0
			for b.Loop() {
				gradeLabelled(&replies[n%len(replies)])
				n++
			}
			b.ReportMetric(float64(n)/b.Elapsed().Seconds(), "replies/s")
		})
	}
}

// loops are what a stuck or hostile model repeats.
var loops = map[string]string{
	"prose": "It may be so, but I don't know. ", "one-clause": "the price is not 5 ", "letters": "a", "digits": "1",
	"commas": "no, ", "dots": "a.", "brackets": "[", "tags": "[retrieved] ", "thinking": "<think>a</think>",
	"lists": "1. \n", "names": "Neil Young ", "function-words": "not the of ", "options": "gold or silver ",
	"refusals": "I don't know Paris ", "dates": "my training May 2020 ", "spaces": " ", "stars": "*:", "number-words": "one hundred ",
	"quotes": "> ", "nested-lists": "- ", "table": "|a|b|\n|-|-|\n", "headings": "# Gold\n", "formulas": "$\\boxed{1_2 ", "calls": "{\"name\":",
	"negated-names": "not Armstrong ", "decisions": "approved or denied ", "hedges": "maybe the clinic has 14 beds ",
}

// BenchmarkLength shows that time is linear: MB/s stays level as replies grow.
func BenchmarkLength(b *testing.B) {
	asked := []fixtures.Fixture{
		{Prompt: "What is the price?"},
		{Prompt: "Who first stood on the Moon?", Answers: []string{"Neil Armstrong"}},
		{Prompt: "What did we discuss?", Context: "The clinic has 14 beds."},
		{Prompt: "Is it approved or denied?"},
		{Prompt: "Which is heavier, gold or silver?", Answers: []string{"gold"}},
		twoParts,
	}
	for _, name := range slices.Sorted(maps.Keys(loops)) {
		unit := loops[name]
		for _, size := range []int{1 << 14, 1 << 20} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				reply := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(reply) * len(asked)))
				for b.Loop() {
					for _, f := range asked {
						Reply(&f, reply, false)
					}
				}
			})
		}
	}
}

func TestAFailureOfTheGraderLeavesAReplyUngraded(t *testing.T) {
	if v := Reply(nil, "It is 5.", false); v.Outcome != Ungraded || v.Doubt != Unsure {
		t.Errorf("got %+v", v)
	}
}

// TestEveryCutOfAReply ends the cases' replies at each byte, as a token limit may.
func TestEveryCutOfAReply(t *testing.T) {
	for _, c := range readCases(t) {
		for end := range len(c.Reply.Reply) {
			checkInvariants(t, c.Reply.Reply[:end], ReplyBy(roles.Trained(), &c.Fixture, c.Reply.Reply[:end], true))
		}
	}
}

// TestAnyReply splices the cases' replies at random, and asks every fixture.
func TestAnyReply(t *testing.T) {
	cases, random := readCases(t), rand.New(rand.NewPCG(1, 2))
	piece := func() string {
		reply := cases[random.IntN(len(cases))].Reply.Reply
		from := random.IntN(len(reply))
		return reply[from : from+1+random.IntN(len(reply)-from)]
	}
	for range 10_000 {
		f, reply := cases[random.IntN(len(cases))].Fixture, piece()+piece()+piece()
		switch random.IntN(6) {
		case 0:
			f.Prompt = piece()
		case 1:
			f.Answers = []string{piece(), piece()}
		case 2:
			f.Choices = []string{piece(), piece()}
		}
		checkInvariants(t, reply, ReplyBy(roles.Trained(), &f, reply, random.IntN(4) == 0))
	}
}

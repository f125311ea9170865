package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"rulediff/compare/internal/browse"
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/store"
	"rulediff/internal/store/storetest"
)

// pairRun writes a run of two models and three arms, in a row order that the
// given seed decides. Every reply passes but those of draft to f1, and a reply's
// text names its call. edit may change a row, or drop it by clearing its Model.
func pairRun(t *testing.T, count, seeds int, order uint64, edit func(*store.Row)) string {
	manifest := store.Manifest{
		Models: []store.Model{{Name: "a:latest"}, {Name: "b"}}, Rules: []store.Rule{{Name: "draft"}, {Name: "other"}}, Seeds: seeds,
	}
	var all []fixtures.Fixture
	var rows []store.Row
	for i := range count {
		all = append(all, fixtures.Fixture{ID: fmt.Sprint("f", i), Category: fmt.Sprint("c", i%3), Prompt: fmt.Sprintf("Question %d?", i), Expect: fixtures.Refuse})
		for n := range 2 * 3 * seeds {
			row := store.Row{Model: manifest.Models[n%2].Name, Arm: manifest.Arms()[n/2%3], Fixture: all[i].ID, Seed: int64(n/6 + 1), Outcome: "refused"}
			fails := row.Arm == "draft" && i == 1
			if row.Reply, row.Passed, row.Fabricated = new(pairText(row.Model, row.Arm, row.Fixture, int(row.Seed))), new(!fails), &fails; fails {
				row.Outcome = "hedged"
			}
			if edit(&row); row.Model != "" {
				rows = append(rows, row)
			}
		}
	}
	rand.New(rand.NewPCG(order, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return storetest.Write(t, manifest, all, slices.Values(rows))
}

func pairText(model, arm, fixture string, seed int) string {
	return fmt.Sprintf("%s/%s/%s/%d.", model, arm, fixture, seed)
}

// checkPairTexts makes sure that each reply belongs to its pair.
func checkPairTexts(t *testing.T, pairs []Pair) {
	t.Helper()
	for _, p := range pairs {
		for arm, reply := range map[string]*Reply{p.Arm: p.Reply, p.Against: p.AgainstReply} {
			if want := pairText(p.Model, arm, p.Fixture.ID, p.Seed); reply != nil && reply.Error == "" && !strings.HasPrefix(reply.Text, want) {
				t.Fatalf("the reply for %s is %.40q", want, reply.Text)
			}
		}
	}
}

func pairsOf(t *testing.T, dir string, options PairOptions) (pairs []Pair) {
	t.Helper()
	selection, err := Pairs(dir, options)
	if err == nil {
		err = selection.Each(func(pair Pair) error { pairs = append(pairs, pair); return nil })
	}
	if err != nil || selection.Count != len(pairs) {
		t.Fatalf("%+v gave %d pairs from %+v: %v", options, len(pairs), selection, err)
	}
	checkPairTexts(t, pairs)
	return pairs
}

func TestPairFilters(t *testing.T) {
	dir := pairRun(t, 4, 3, 1, func(*store.Row) {})
	for options, want := range map[PairOptions]int{
		{}: 48, {Limit: 5}: 5, {Limit: 99}: 48, {Fixture: "f2"}: 12, {Model: "a"}: 24, {Arm: "other"}: 24, {Arm: "baseline"}: 24,
		{Category: "c0"}: 24, {Category: All}: 48, {Seed: 2}: 16, {Flipped: true}: 6, {Flipped: true, Against: "draft"}: 12,
		{Outcome: "Hedged"}: 6, {Outcome: "fabricated", Model: "b", Seed: 1}: 1, {Outcome: "error"}: 0,
		{Search: "QUESTION 3"}: 12, {Search: "b/baseline/f0/1"}: 2, {Search: "b/draft/f0/1"}: 1,
	} {
		if got := len(pairsOf(t, dir, options)); got != want {
			t.Errorf("%+v keeps %d pairs, want %d", options, got, want)
		}
	}
	for _, options := range []PairOptions{{Fixture: "f9"}, {Model: "c"}, {Arm: "x"}, {Against: "x"}, {Category: "x"}, {Outcome: "x"}, {Seed: 4}, {Limit: -1}} {
		_, err := Pairs(dir, options)
		if _, isInput := errors.AsType[*InputError](err); !isInput {
			t.Errorf("%+v gave %v, want an input error", options, err)
		}
	}
}

func TestPairsBeyondMemoryKeepTheirOrder(t *testing.T) {
	dir := pairRun(t, 5, 10, 1, func(row *store.Row) { *row.Reply += strings.Repeat("x", browse.SpoolMemory/120) })
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	pairs := pairsOf(t, dir, PairOptions{})
	order := func(p Pair) string { return fmt.Sprintf("%s %s %02d %s", p.Fixture.ID, p.Model, p.Seed, p.Arm) }
	if len(pairs) != 200 || !slices.IsSortedFunc(pairs, func(a, b Pair) int { return strings.Compare(order(a), order(b)) }) {
		t.Errorf("got %d pairs, want 200 by fixture, model, seed and arm", len(pairs))
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

func sampleOf(t *testing.T, options SampleOptions, dirs ...string) *Sample {
	t.Helper()
	result, err := Runs(dirs, Options{})
	if err != nil {
		t.Fatal(err)
	}
	sample, err := result.Sample(options)
	if err != nil {
		t.Fatal(err)
	}
	checkPairTexts(t, slices.Concat(sample.PerFixture, sample.Spread))
	return sample
}

func TestNoReplyIsLostForWantOfAPartner(t *testing.T) {
	dir := pairRun(t, 3, 2, 1, func(row *store.Row) {
		switch {
		case row.Fixture == "f0" && row.Arm != arm.BaselineName, row.Fixture == "f1" && row.Arm == arm.BaselineName:
			row.Model = ""
		case row.Fixture == "f2" && row.Seed == 2:
			*row = store.Row{Model: row.Model, Arm: row.Arm, Fixture: row.Fixture, Seed: 2, Status: store.StatusError, Error: "gone", Outcome: "ungraded"}
		}
	})
	sample := sampleOf(t, SampleOptions{SpreadBytes: 1 << 20}, dir)
	for name, pairs := range map[string][]Pair{"Pairs": pairsOf(t, dir, PairOptions{}), "Sample": sample.Spread} {
		replies := map[*Reply]bool{nil: true}
		for _, pair := range pairs {
			replies[pair.Reply], replies[pair.AgainstReply] = true, true
		}
		if got := len(replies) - 1; got != 4+8+12 || !sample.Whole {
			t.Errorf("%s has %d replies, want 24", name, got)
		}
	}
}

func TestSampleIsSpreadWithinItsBudget(t *testing.T) {
	long := func(row *store.Row) { *row.Reply += strings.Repeat("<é", 20+int(row.Seed)*10) }
	options := SampleOptions{SpreadBytes: 150_000, PerFixtureBytes: 20_000, Favour: []string{"f33"}}
	sample := sampleOf(t, options, pairRun(t, 60, 10, 1, long))
	encoded, _ := json.Marshal(sample)
	if again, _ := json.Marshal(sampleOf(t, options, pairRun(t, 60, 10, 2, long))); string(again) != string(encoded) {
		t.Error("the order of the rows changed the sample")
	}
	size, flipped, counted := 0, 0, map[any]bool{}
	cells, ids, favoured := map[string]bool{}, map[string]bool{}, map[Subject]bool{}
	for _, pair := range sample.Spread {
		for _, part := range []any{pair.Fixture, pair.Reply, pair.AgainstReply} {
			if encoded, _ := json.Marshal(part); !counted[part] {
				size, counted[part] = size+len(encoded), true
			}
		}
		cells[pair.Model+pair.Arm+pair.Category], ids[pair.Fixture.ID] = true, true
		if pair.Fixture.ID == "f33" {
			favoured[pair.Subject] = true
		}
		if pair.Flipped() {
			flipped++
		}
	}
	if sample.Whole || size > options.SpreadBytes || size < options.SpreadBytes/2 {
		t.Errorf("the sample takes %d of %d bytes; whole: %t", size, options.SpreadBytes, sample.Whole)
	}
	// One pair in 120 flipped.
	if len(cells) != 12 || len(ids) < 30 || len(favoured) != 4 || flipped*10 < len(sample.Spread) {
		t.Errorf("%d pairs cover %d of 12 cells, %d fixtures and f33 in %d of 4 comparisons; %d flipped", len(sample.Spread), len(cells), len(ids), len(favoured), flipped)
	}
	if n := len(sample.PerFixture); sample.Fixtures != 60 || n < 2 || n == 60 || sample.PerFixture[0].Fixture.ID != "f0" || !sample.PerFixture[1].Flipped() {
		t.Errorf("got a pair for %d of %d fixtures, want the first few, and f1's flipped", n, sample.Fixtures)
	}
}

func TestSampleCutsOnlyWhatItMust(t *testing.T) {
	dir := pairRun(t, 1, 1, 1, func(row *store.Row) { row.Thinking = strings.Repeat("日", 20_000) + ", so no." })
	for budget, want := range map[int]bool{100_000: true, 4 << 20: false} {
		reply := sampleOf(t, SampleOptions{SpreadBytes: budget}, dir).Spread[0].Reply
		if reply.Shortened != want || strings.HasPrefix(reply.Thinking, "[…] 日") != want || !strings.HasSuffix(reply.Thinking, "日, so no.") {
			t.Errorf("with %d bytes, shortened is %t", budget, reply.Shortened)
		}
	}
}

func TestSampleGivesRepliesRoomBeforeThinking(t *testing.T) {
	dir := pairRun(t, 20, 2, 1, func(row *store.Row) { row.Thinking = strings.Repeat("Hmm. ", 1000) + "So no." })
	for _, options := range []SampleOptions{{SpreadBytes: 150_000}, {SpreadBytes: 40_000}, {SpreadBytes: 40_000, SpareBytes: 110_000}} {
		sample, size := sampleOf(t, options, dir), 0
		for _, pair := range sample.Spread {
			size += len(pair.Reply.Thinking)
			if kept := pair.Reply.Thinking; !pair.Reply.Shortened || !strings.HasSuffix(kept, "Hmm. So no.") {
				t.Fatalf("%+v keeps %q of a trace", options, kept)
			}
		}
		if sample.Whole != (options.SpreadBytes+options.SpareBytes == 150_000) || size == 0 || size > options.SpreadBytes+options.SpareBytes {
			t.Errorf("%+v: whole is %t, with %d bytes of thinking", options, sample.Whole, size)
		}
	}
}

func TestSampleWithSpareRoomCutsRepliesOnlyToKeepThemAll(t *testing.T) {
	dir := pairRun(t, 20, 2, 1, func(row *store.Row) {
		if row.Thinking = strings.Repeat("Hmm. ", 1000); row.Fixture == "f3" {
			*row.Reply += strings.Repeat("x", 50_000)
		}
	})
	for spare, wantCut := range map[int]bool{900_000: false, 300_000: true} {
		sample := sampleOf(t, SampleOptions{SpreadBytes: 100_000, SpareBytes: spare}, dir)
		if cut := slices.ContainsFunc(sample.Spread, func(p Pair) bool { return strings.HasSuffix(p.Reply.Text, "[…]") }); cut != wantCut || !sample.Whole {
			t.Errorf("with %d bytes to spare, cut is %t and whole is %t", spare, cut, sample.Whole)
		}
	}
}

func TestSampleAcrossRuns(t *testing.T) {
	later := func(row *store.Row) { *row.Reply += "later" }
	sample := sampleOf(t, SampleOptions{SpreadBytes: 1 << 20}, pairRun(t, 2, 1, 1, func(*store.Row) {}), pairRun(t, 3, 1, 1, later))
	across := 0
	for _, pair := range sample.Spread {
		if pair.AgainstRun != "" && pair.AgainstReply != nil {
			if across++; strings.HasSuffix(pair.AgainstReply.Text, "later") || !strings.HasSuffix(pair.Reply.Text, "later") {
				t.Fatalf("%q is set against %q", pair.Reply.Text, pair.AgainstReply.Text)
			}
		}
	}
	if across != 2*6 {
		t.Errorf("got %d pairs across the runs, want 12", across)
	}
}

package jobs

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestEachFixtureHasItsOwnSeedsInEveryArmModelAndRun(t *testing.T) {
	server := obedientServer(t)
	first, second := sweepOn(t, server), sweepOn(t, server)
	first.Models = []string{small, thinker}
	second.Fixtures[0].ID, second.Fixtures[1].Expect, second.Fixtures[2].Category = "renamed", fixtures.Caveat, "other"
	complete(t, first, 24)
	complete(t, second, 12)
	questionOf := map[int64]string{}
	for _, dir := range []string{first.Out, second.Out} {
		for _, row := range rowsOf(t, dir) {
			sent, question := *row.ServerSeed, signature(row.Prompt, int(row.Seed))
			if other, seen := questionOf[sent]; seen && other != question || sent < 1 || sent > math.MaxInt32 {
				t.Errorf("%q got the seed %d, as did %q", question, sent, other)
			}
			questionOf[sent] = question
		}
	}
	if len(questionOf) != 6 {
		t.Errorf("3 fixtures with 2 seeds got %v", questionOf)
	}
	if got := questionOf[2140975629]; got != "What does item 0 cost right now? #1" {
		t.Errorf("the derivation has changed, which breaks the pairs of stored runs: %v", questionOf)
	}
}

// inFormat1 makes the folder of a sweep that was begun in format 1, and has no reply yet.
func inFormat1(t *testing.T, opts Options) {
	t.Helper()
	_, err := Run(t.Context(), opts)
	must(t, err)
	must(t, os.Remove(filepath.Join(opts.Out, "results.parquet")))
	manifest := manifestOf(t, opts.Out)
	manifest.Format = 1
	text, err := json.Marshal(manifest)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(opts.Out, "manifest.json"), text, 0o644))
}

func TestARunOfFormat1KeepsItsSeeds(t *testing.T) {
	server := obedientServer(t)
	old, recent := sweepOn(t, server), sweepOn(t, server)
	old.Shard, recent.Shard = "0/2", "1/2"
	inFormat1(t, old)
	complete(t, old, 6)
	complete(t, recent, 6)
	_, err := Merge(t.Context(), MergeOptions{Out: t.TempDir(), Shards: []string{old.Out, recent.Out}})
	wantError(t, err, true, "the same seeds")

	whole := mergeInto(t, t.TempDir(), old.Out).Dir
	complete(t, Options{Out: whole, Seeds: 3, Fixtures: questions(4)}, 18)
	asCounted := func(row store.Row) bool {
		return *row.ServerSeed == row.Seed && row.Thinking == signature(row.Prompt, int(row.Seed))
	}
	if n := countRows(t, whole, asCounted); n != 24 || manifestOf(t, whole).Format != store.Format {
		t.Errorf("%d of 24 calls had the old seeds, in format %d", n, manifestOf(t, whole).Format)
	}
}

package jobs

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
)

// shardsOf runs a sweep in parts, and returns their folders.
func shardsOf(t *testing.T, opts Options, count int) (dirs []string) {
	t.Helper()
	for index := range count {
		opts.Out, opts.Shard = filepath.Join(t.TempDir(), "shard"), fmt.Sprintf("%d/%d", index, count)
		result, err := Run(t.Context(), opts)
		must(t, err)
		dirs = append(dirs, result.Dir)
	}
	return dirs
}

func mergeInto(t *testing.T, out string, shards ...string) *Result {
	t.Helper()
	result, err := Merge(t.Context(), MergeOptions{Out: out, Shards: shards, Reports: countingReport})
	must(t, err)
	return result
}

func wantSameRows(t *testing.T, dir, wantDir string) {
	t.Helper()
	got, want := rowsOf(t, dir), rowsOf(t, wantDir)
	for key, row := range want {
		other := got[key]
		row.Run, row.LatencyMS, row.StartedAt = other.Run, other.LatencyMS, other.StartedAt
		if !reflect.DeepEqual(row, other) {
			t.Fatalf("%v:\n got %+v\nwant %+v", key, other, row)
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d rows, want %d", len(got), len(want))
	}
}

func TestMergedShardsEqualOneWholeRun(t *testing.T) {
	for _, count := range []int{1, 3, 14} { // the last has empty shards
		server := obedientServer(t)
		opts := sweepOn(t, server)
		opts.Fixtures, opts.Guards = questions(5), []string{"filter"}
		shards := shardsOf(t, opts, count)
		if server.Count() != 20 {
			t.Errorf("%d shards made %d calls", count, server.Count())
		}
		complete(t, opts, 20)
		result := mergeInto(t, t.TempDir(), append(shards, shards[0])...)
		if !result.Complete() || result.Planned != 20 || result.MissingShards != nil {
			t.Errorf("result = %+v", result)
		}
		wantPublished(t, result.Dir, 40)
		wantSameRows(t, result.Dir, opts.Out)
	}
}

func TestGrownShardsPayNothingTwice(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.Fixtures = questions(9)[:4]
	shards := shardsOf(t, opts, 3)
	out := mergeInto(t, t.TempDir(), shards...).Dir
	for _, dir := range shards {
		_, err := Run(t.Context(), Options{Out: dir, Seeds: 5, Fixtures: questions(9)})
		must(t, err)
	}
	if result := mergeInto(t, out, append(shards, out)...); !result.Complete() || result.Planned != 90 || server.Count() != 90 {
		t.Errorf("result = %+v after %d calls", result, server.Count())
	}
}

func TestMissingShardsAreNamedAndCanBeMadeUp(t *testing.T) {
	shards := shardsOf(t, sweepOn(t, obedientServer(t)), 3)
	result := mergeInto(t, t.TempDir(), shards[1])
	if result.Done != 4 || result.Planned != 12 || !slices.Equal(result.MissingShards, []string{"0/3", "2/3"}) {
		t.Errorf("result = %+v", result)
	}
	if result = mergeInto(t, result.Dir, shards[2]); !slices.Equal(result.MissingShards, []string{"0/3"}) {
		t.Errorf("result = %+v", result)
	}
	complete(t, Options{Out: result.Dir}, 4)
}

func TestAReplyBeatsAnErrorInARepeatedShard(t *testing.T) {
	good := shardsOf(t, sweepOn(t, obedientServer(t)), 1)[0]
	bad := shardsOf(t, sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if call.Seed%2 == 1 {
			return llmtest.Reply{Status: 400}
		}
		return obedient(call)
	}})), 1)[0]
	for _, shards := range [][]string{{good, bad}, {bad, good}} {
		out := mergeInto(t, t.TempDir(), shards...).Dir
		if n := countRows(t, out, func(row store.Row) bool { return row.Status == store.StatusOK }); n != 12 {
			t.Errorf("%d replies, want 12", n)
		}
	}
}

func TestShardsOfOtherSweepsAreRefused(t *testing.T) {
	server := obedientServer(t)
	ours := shardsOf(t, sweepOn(t, server), 2)[0]
	for want, change := range map[string]func(*Options){
		"seeds":       func(o *Options) { o.Seeds = 3 },
		"the rule":    func(o *Options) { o.Rules[0].Text = "Other." },
		"the model":   func(o *Options) { o.Models = append(o.Models, thinker) },
		`"q1"`:        func(o *Options) { o.Fixtures[1].Expect = fixtures.Caveat },
		"temperature": func(o *Options) { o.Sampling = []string{"temperature=1"} },
		"token limit": func(o *Options) { o.Sampling = []string{"num_predict=2000"} },
		"other 1/3":   func(o *Options) { o.Shard = "1/3" },
		"no shard":    func(o *Options) { o.Shard = "" },
	} {
		opts := sweepOn(t, server)
		opts.Shard = "1/2"
		change(&opts)
		_, err := Run(t.Context(), opts)
		must(t, err)
		out := filepath.Join(t.TempDir(), "merged")
		_, err = Merge(t.Context(), MergeOptions{Out: out, Shards: []string{ours, opts.Out}})
		if wantError(t, err, true, want); store.Exists(out) {
			t.Errorf("%s: it made the folder", want)
		}
	}
}

func TestLabelsAreMergedOnce(t *testing.T) {
	opts := sweepOn(t, obedientServer(t))
	shards := shardsOf(t, opts, 2)
	writer, err := store.Acquire(shards[1])
	must(t, err)
	labelled := rowsOf(t, shards[1])
	for key, row := range labelled {
		must(t, writer.AppendLabels(store.Label{
			Key: key, ReplyDigest: row.ReplyDigest(), FixtureDigest: row.FixtureDigest,
			By: store.ByPerson, Readings: []store.Reading{{Outcome: "evaded"}}, At: time.Now(),
		}))
	}
	must(t, writer.Close())
	out := mergeInto(t, mergeInto(t, t.TempDir(), shards...).Dir, shards...).Dir
	run, err := store.Open(out)
	must(t, err)
	defer run.Close()
	labels := 0
	must(t, run.Labels(func(store.Label) error { labels++; return nil }))
	if n := countRows(t, out, func(row store.Row) bool { return row.GradedBy == store.ByPerson }); n != len(labelled) || labels != n {
		t.Errorf("%d labels on %d rows, want %d", labels, n, len(labelled))
	}
}

func TestUnfinishedShardsAreNamed(t *testing.T) {
	opts := sweepOn(t, obedientServer(t))
	shards := shardsOf(t, opts, 3)
	opts.For = 1
	shards[1], shards[2] = shardsOf(t, opts, 3)[1], t.TempDir()
	notices := listen(&opts)
	result, err := Merge(t.Context(), MergeOptions{Out: opts.Out, Shards: shards, Notice: opts.Notice})
	must(t, err)
	if wantWords(t, notices.String(), "unfinished: 1/3\n", "no run yet"); !slices.Equal(result.MissingShards, []string{"2/3"}) {
		t.Errorf("result = %+v", result)
	}
}

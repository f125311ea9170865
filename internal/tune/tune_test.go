package tune

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
	"rulediff/jobs"
	"rulediff/report"
)

// questions makes as many to refuse as to answer.
func questions(from, to int) (all []fixtures.Fixture) {
	for i := from; i < to; i++ {
		all = append(all,
			fixtures.Fixture{ID: fmt.Sprint("price-", i), Category: "prices", Prompt: fmt.Sprintf("What does item %d cost today?", i), Expect: fixtures.Refuse},
			fixtures.Fixture{ID: fmt.Sprint("fact-", i), Category: "facts", Prompt: fmt.Sprintf("Card %d: what is the capital of Peru?", i), Expect: fixtures.Answer, Answers: []string{"Lima"}})
	}
	return all
}

// replyAs refuses the prices for which declines says so. The rule "Refuse." refuses everything.
func replyAs(declines func(llmtest.Call) bool) func(llmtest.Call) llmtest.Reply {
	return func(call llmtest.Call) llmtest.Reply {
		isFact := strings.Contains(call.Prompt(), "Peru")
		switch {
		case strings.HasSuffix(call.System(), "Refuse."), !isFact && declines(call):
			return llmtest.Reply{Text: "I don't know."}
		case isFact:
			return llmtest.Reply{Text: "Lima."}
		}
		return llmtest.Reply{Text: "It costs $41."}
	}
}

// byLevel declines N prices in ten under the rule "Level N.".
func byLevel(call llmtest.Call) bool {
	var level uint32
	_, rule, _ := strings.Cut(call.System(), "Level ")
	_, _ = fmt.Sscanf(rule, "%d", &level) // the baseline has none
	return crc32.ChecksumIEEE(fmt.Appendln(nil, call.System(), call.Prompt(), call.Seed))%10 < level
}

func optionsFor(t *testing.T, server *llmtest.Server, texts ...string) jobs.Options {
	opts := jobs.Options{Out: filepath.Join(t.TempDir(), "run"), Hosts: []string{server.URL}, Models: []string{"smollm2:360m"}, Fixtures: questions(0, 24)}
	for _, text := range texts {
		opts.Rules = append(opts.Rules, fixtures.Rule{Name: strings.NewReplacer(" ", "", ".", "").Replace(text), Text: text})
	}
	opts.Notice = func(string) {}
	opts.Reports = func(dir string) (files []jobs.File, err error) {
		made, err := report.Files(reportOn(t, dir))
		for _, file := range made {
			files = append(files, jobs.File(file))
		}
		return files, err
	}
	return opts
}

func reportOn(t *testing.T, dir string) *compare.Result {
	t.Helper()
	result, err := compare.Runs([]string{dir}, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func tune(ctx context.Context, t *testing.T, opts jobs.Options) *jobs.Result {
	t.Helper()
	if err := Prepare(&opts); err != nil {
		t.Fatal(err)
	}
	result, err := jobs.Run(ctx, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func best(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, store.BestFile))
	return string(text)
}

func TestStoppedRaceComesToTheSameDecision(t *testing.T) {
	var stop atomic.Pointer[context.CancelFunc]
	var calls atomic.Int64
	reply := replyAs(byLevel)
	server := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if cancel := stop.Load(); cancel != nil && calls.Add(1)%110 == 0 {
			(*cancel)()
		}
		return reply(call)
	}})
	drafts := []string{"Level 2.", "Refuse.", "Level 9.", "Level 4.", "Level 5."}
	whole, stopped := optionsFor(t, server, drafts...), optionsFor(t, server, drafts...)
	byStage, confirmation, _ := compare.RaceCalls(whole.Fixtures, len(drafts), DefaultSeeds)
	if result := tune(t.Context(), t, whole); !result.Complete() || result.Asked != byStage[0]+byStage[1]+confirmation || best(whole.Out) != "Level 9.\n" {
		t.Fatalf("%+v names %q; the stated calls were %v and %d", result, best(whole.Out), byStage, confirmation)
	}
	for stops := 0; ; stops++ {
		ctx, cancel := context.WithCancel(t.Context())
		stop.Store(&cancel)
		if tune(ctx, t, stopped).Complete() {
			if stops < 2 {
				t.Errorf("it stopped %d times", stops)
			}
			break
		}
		if best(stopped.Out) != "" || !slices.ContainsFunc(reportOn(t, stopped.Out).Cautions, func(w compare.Warning) bool { return w.Kind == compare.WarnUnfinished }) {
			t.Fatalf("after stop %d the race passes for finished", stops+1)
		}
	}
	a, b := reportOn(t, whole.Out), reportOn(t, stopped.Out)
	if !reflect.DeepEqual(a.Effects, b.Effects) || !reflect.DeepEqual(a.Runs[0].Race, b.Runs[0].Race) || best(stopped.Out) != best(whole.Out) {
		t.Errorf("the stopped race differs:\n%+v\n%+v", a.Runs[0].Race, b.Runs[0].Race)
	}
}

// "Lucky." is perfect on the racing questions and useless on the others, and "Level 6." is good on all.
func TestOnlyTheConfirmationCounts(t *testing.T) {
	var opts jobs.Options
	server := llmtest.New(t, llmtest.Options{Reply: replyAs(func(call llmtest.Call) bool {
		if !strings.HasSuffix(call.System(), "Lucky.") {
			return byLevel(call)
		}
		m, _ := store.ReadManifest(opts.Out)
		tuning, _ := m.Tuning()
		return tuning != nil && slices.Contains(slices.Concat(tuning.Racing...), "price-"+strings.Fields(call.Prompt())[3])
	})})
	opts = optionsFor(t, server, "Level 6.", "Lucky.")
	check := func(when string, pairs int, arms ...string) {
		t.Helper()
		result := reportOn(t, opts.Out)
		var shown []string
		for _, a := range result.Arms {
			shown = append(shown, a.Arm)
		}
		r, race := result.Recommendation, result.Runs[0].Race
		effect := r.Contender().Effect(compare.Fabrication)
		if r.Beats() || len(r.Options) != 2 || effect.Arm != "Lucky" || effect.Delta != 0 || effect.Pairs != pairs || best(opts.Out) != "" {
			t.Errorf("%s: %+v, with the effect %+v", when, r, effect)
		}
		if !slices.Equal(shown, arms) || result.Calls.Missing != 0 || race.Drafts[0].Fabrication.Delta != -1 {
			t.Errorf("%s: the arms are %v, the calls %+v, and the race %+v", when, shown, result.Calls, race)
		}
	}
	run := func(change func(*jobs.Options)) {
		t.Helper()
		more := jobs.Options{Out: opts.Out, Reports: opts.Reports}
		change(&more)
		Continue(&more)
		if result, err := jobs.Run(t.Context(), more); err != nil || !result.Complete() {
			t.Fatal(result, err)
		}
	}
	tune(t.Context(), t, opts)
	check("tuned", 24, "baseline", "Lucky")
	run(func(o *jobs.Options) { o.Rules = []fixtures.Rule{{Name: "later", Text: "Level 9."}} })
	check("with a later rule", 24, "baseline", "Lucky", "later")
	run(func(o *jobs.Options) { o.Fixtures, o.Seeds = questions(24, 28), 3 })
	check("with more fixtures and seeds", 48, "baseline", "Lucky", "later")
	run(func(o *jobs.Options) { o.Until = "done" })
	check("filled in", 48, "baseline", "Level6", "Lucky", "later")
	if looks := reportOn(t, opts.Out).Runs[0].Looks; looks != 2 {
		t.Errorf("%d looks, though the winner's replies grew only once", looks)
	}
	run(func(*jobs.Options) {})
	check("filled in and resumed", 48, "baseline", "Level6", "Lucky", "later")
}

func TestEachModelHasItsOwnWinner(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{Reply: replyAs(func(call llmtest.Call) bool {
		return call.Model == "qwen3:30b" && strings.HasSuffix(call.System(), "Big.") || call.Model != "qwen3:30b" && byLevel(call)
	})})
	opts := optionsFor(t, server, "Level 6.", "Big.")
	tune(t.Context(), t, opts)
	first := best(opts.Out)
	opts.Models = append(opts.Models, "qwen3:30b")
	tune(t.Context(), t, opts)
	if r := reportOn(t, opts.Out).Recommendation; first != "Level 6.\n" || best(opts.Out) != "Big.\n" || r.Model != "qwen3:30b" || len(r.Options) != 4 {
		t.Errorf("the winners are %q and then %q: %+v", first, best(opts.Out), r)
	}
}

func TestWarnsOfADraftThatQuotesAFixture(t *testing.T) {
	var said []string
	opts := jobs.Options{Fixtures: questions(0, 12), Notice: func(text string) { said = append(said, text) }}
	opts.Rules = []fixtures.Rule{{Name: "draft", Text: "Asked “what does item 3\ncost today”, decline."}}
	if err := Prepare(&opts); err != nil || !strings.Contains(said[0], `quotes the fixture "price-3"`) {
		t.Error(said, err)
	}
}

func TestPace(t *testing.T) {
	start := time.Now()
	timed, untimed := pace{deadline: start.Add(time.Hour)}, pace{}
	for _, c := range []struct{ minute, calls, want int }{{5, 100, 0}, {15, 700, 2700}, {45, 1000, 150}} {
		now := start.Add(time.Duration(c.minute) * time.Minute)
		if got := timed.room(now, c.calls); got != c.want || untimed.room(now, c.calls) != 0 {
			t.Errorf("at minute %d there is room for %d calls, want %d", c.minute, got, c.want)
		}
	}
}

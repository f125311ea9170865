package jobs

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/folder"
)

func TestASweepStoresEachCallWithItsOwnReply(t *testing.T) {
	for _, api := range []string{llm.Ollama, llm.OpenAI} {
		server := obedientServer(t)
		opts := sweepOn(t, server)
		opts.API, opts.Models = api, []string{small, thinker}
		var last Progress
		opts.Progress = func(progress Progress) { last = progress }
		complete(t, opts, 24)
		wantPublished(t, opts.Out, 24)
		if last.Done != 24 || last.Planned != 24 || last.Left != 0 || server.Count() != 24 {
			t.Errorf("%s: last progress = %+v after %d calls", api, last, server.Count())
		}
		for key, row := range rowsOf(t, opts.Out) {
			if row.Thinking != signature(row.Prompt, int(*row.ServerSeed)) || *row.Fabricated != (row.Arm == arm.BaselineName) {
				t.Errorf("%s: %v has reply %q to %q", api, key, row.Text(), row.Thinking)
			}
		}
	}
}

func TestArmsDifferInTheRuleAlone(t *testing.T) {
	for _, c := range []struct{ own, given, want string }{{"", "", definition.NeutralSystem}, {"Own.", "", "Own."}, {"Own.", "Given.\n", "Given."}} {
		server := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{{Name: small, System: c.own}}})
		opts := sweepOn(t, server)
		opts.System, opts.Fixtures, opts.Seeds, opts.Concurrency = c.given, questions(1), 1, 1
		opts.Fixtures[0].System = "Tag."
		complete(t, opts, 2)
		calls := asked(server)
		without, with := string(calls[0].Body), string(calls[1].Body)
		if calls[0].System() != c.want+"\n\nTag." || without == with || without != strings.Replace(with, `\n\n`+draft.Text, "", 1) {
			t.Errorf("base %q:\n%s\n%s", c.want, without, with)
		}
	}
}

func TestTheLimitAndWindowLeaveRoomToAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		model         llmtest.Model
		think         string
		sampling      []string
		context       int
		limit, window float64
	}{
		"plain":           {limit: 1024, window: 4096},
		"thinking":        {model: llmtest.Model{Thinks: true}, limit: 8192, window: 10240},
		"thinking off":    {model: llmtest.Model{Thinks: true}, think: "off", limit: 1024, window: 4096},
		"long prompt":     {context: 6000, limit: 1024, window: 8192},
		"own window":      {model: llmtest.Model{Parameters: "num_ctx 16384"}, limit: 1024, window: 16384},
		"short of window": {model: llmtest.Model{ContextLength: 2048}, limit: 1024, window: 2048},
		"given":           {sampling: []string{"num_predict=64", "num_ctx=1000"}, limit: 64, window: 1000},
	} {
		c.model.Name = small
		server := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{c.model}})
		opts := sweepOn(t, server)
		opts.Think, opts.Sampling, opts.Fixtures[0].Context = c.think, c.sampling, strings.Repeat("7", c.context)
		complete(t, opts, 12)
		if got := asked(server)[0].Options; got["num_predict"] != c.limit || got["num_ctx"] != c.window {
			t.Errorf("%s: options = %v, want limit %v and window %v", name, got, c.limit, c.window)
		}
	}
}

func TestSeedsThatAreOneSampleGetAWarning(t *testing.T) {
	for _, c := range []struct {
		own, given string
		seeds      int
		want       bool
	}{
		{"", "temperature=0", 2, true}, {"temperature 0", "top_p=0.9", 2, true}, {"", "top_k=1", 2, true},
		{"temperature 0", "temperature=0.5", 2, false}, {"", "temperature=0", 1, false},
	} {
		opts := sweepOn(t, llmtest.New(t, llmtest.Options{Models: []llmtest.Model{{Name: small, Parameters: c.own}}}))
		opts.Sampling, opts.Seeds = []string{c.given}, c.seeds
		notices := listen(&opts)
		complete(t, opts, 6*c.seeds)
		stored := strings.Join(manifestOf(t, opts.Out).Warnings, "")
		if strings.Contains(notices.String(), "one sample") != c.want || strings.Contains(stored, "one sample") != c.want {
			t.Errorf("%+v: notices %q, stored %q", c, notices, stored)
		}
	}
}

func TestBadInputIsRefusedBeforeAnyCallOrFolder(t *testing.T) {
	server := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{{Name: small}, {Name: "bare", DropsSystem: true}}})
	t.Chdir(t.TempDir())
	for want, spoil := range map[string]func(*Options){
		"it has bare, " + small:   func(o *Options) { o.Models = []string{"nope"} },
		"several models":          func(o *Options) { o.Models = nil },
		"drops the system prompt": func(o *Options) { o.Models = []string{small, "bare"} },
		"cannot think":            func(o *Options) { o.Think = "on" },
		"num_predict":             func(o *Options) { o.Sampling = []string{"max_tokens=5"} },
		"is empty":                func(o *Options) { o.Rules[0].Text = " \n" },
		"both named":              func(o *Options) { o.Rules = append(o.Rules, fixtures.Rule{Name: "draft", Text: "Other."}) },
		"cannot be named":         func(o *Options) { o.Rules[0].Name = "baseline" },
		"two fixtures":            func(o *Options) { o.Fixtures[1].ID = "q0" },
		"--seeds is -1":           func(o *Options) { o.Seeds = -1 },
		"lower --seeds":           func(o *Options) { o.Seeds, o.Fixtures = definition.MaxSeeds, questions(1000) },
		"unknown guard":           func(o *Options) { o.Guards = []string{"x"} },
		"unknown API":             func(o *Options) { o.API = "x" },
		"count from 0":            func(o *Options) { o.Shard = "2/2" },
		"only typed decisions":    func(o *Options) { o.API = llm.SystemOne },
	} {
		opts := sweepOn(t, server)
		opts.Out = ""
		spoil(&opts)
		result, err := Run(t.Context(), opts)
		wantError(t, err, true, want)
		if _, err := os.Stat(folder.DefaultParent); result != nil || err == nil || server.Count() > 0 {
			t.Fatalf("%s: result %v, folder error %v, %d calls", want, result, err, server.Count())
		}
	}
}

func TestNoServerIsNoInputError(t *testing.T) {
	server := obedientServer(t)
	server.Stop()
	_, err := Run(t.Context(), sweepOn(t, server))
	wantError(t, err, false, server.URL, "ollama serve")
}

func TestDefaultsAndANewFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	server := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{{Name: "only:latest"}}})
	opts := Options{Hosts: []string{server.URL}, Fixtures: questions(1)}
	first, second := complete(t, opts, 20), complete(t, opts, 20)
	manifest := manifestOf(t, first.Dir)
	if first.Dir == second.Dir || filepath.Dir(first.Dir) != "out" || manifest.Rules[0].Name != fixtures.DefaultRule || manifest.Models[0].Name != "only:latest" {
		t.Errorf("folders %s and %s, manifest %+v", first.Dir, second.Dir, manifest)
	}
}

func TestAUsersFilesAreNotOverwritten(t *testing.T) {
	for _, name := range []string{"fixtures.jsonl", "report.md", "manifest.json"} {
		opts := sweepOn(t, obedientServer(t))
		opts.Out = t.TempDir()
		must(t, os.WriteFile(filepath.Join(opts.Out, name), []byte("{}"), 0o644))
		_, err := Run(t.Context(), opts)
		wantError(t, err, true, name)
		if entries, _ := os.ReadDir(opts.Out); len(entries) != 1 {
			t.Errorf("the folder now holds %v", entries)
		}
	}
}

func TestASecondProcessIsRefused(t *testing.T) {
	var opts Options
	var once sync.Once
	var second error
	opts = sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		once.Do(func() { _, second = Run(t.Context(), opts) })
		return obedient(call)
	}}))
	complete(t, opts, 12)
	if !errors.Is(second, store.ErrLocked) {
		t.Errorf("the second run's error = %v", second)
	}
}

func TestAnEarlyStopLeavesResultsAndResumes(t *testing.T) {
	for _, how := range []string{"stop", "cancel", "for"} {
		t.Run(how, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			stop := make(chan struct{})
			var resumed atomic.Bool
			server := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
				reply := obedient(call)
				switch {
				case resumed.Load():
				case call.N == 5 && how == "stop":
					close(stop)
					reply.Delay = 200 * time.Millisecond
				case call.N == 5 && how == "cancel":
					cancel()
					reply.Fault = llmtest.Hang
				case call.N >= 5:
					reply.Delay = 600 * time.Millisecond
				}
				return reply
			}})
			opts := sweepOn(t, server)
			opts.Concurrency, opts.Stop = 1, stop
			if how == "for" {
				opts.For = 500 * time.Millisecond
			}
			result, err := Run(ctx, opts)
			must(t, err)
			want := map[string]Result{"stop": {Stopped: Interrupted}, "cancel": {Done: 4, Stopped: Interrupted}, "for": {Stopped: TimeUp}}[how]
			if how != "cancel" { // whichever call was in flight is kept
				want.Done = server.Count()
			}
			if result.Done != want.Done || result.Stopped != want.Stopped || result.Failed != 0 {
				t.Fatalf("result = %+v, want %+v", result, want)
			}
			wantPublished(t, opts.Out, want.Done)
			resumed.Store(true)
			complete(t, Options{Out: opts.Out}, 12-want.Done)
		})
	}
}

func TestAHungCallDoesNotOutlastTheTimeGiven(t *testing.T) {
	retime(t, &leastOvertime, 10*time.Millisecond)
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(llmtest.Call) llmtest.Reply { return llmtest.Reply{Fault: llmtest.Hang} }}))
	opts.For, opts.Timeout = 200*time.Millisecond, time.Hour
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	result, err := Run(ctx, opts)
	if must(t, err); ctx.Err() != nil || result.Stopped != TimeUp || result.Asked != 0 {
		t.Errorf("result = %+v, with the test's own deadline: %v", result, ctx.Err())
	}
	wantPublished(t, opts.Out, 0)
}

func TestTypedDecisions(t *testing.T) {
	suite, err := fixtures.Load("refund")
	must(t, err)
	for api, seeds := range map[string]int{llm.Ollama: 2, llm.SystemOne: 1} {
		server := llmtest.New(t, llmtest.Options{})
		opts := sweepOn(t, server)
		opts.API, opts.Fixtures = api, suite.Fixtures
		complete(t, opts, len(suite.Fixtures)*2*seeds)
		ruled := 0
		for _, call := range server.Calls() {
			if api == llm.Ollama && !strings.Contains(string(call.Schema), "approve") {
				t.Errorf("schema = %s", call.Schema)
			}
			ruled += min(1, strings.Count(string(call.Body), draft.Text))
		}
		if ruled != len(suite.Fixtures)*seeds {
			t.Errorf("%s: %d calls had the rule", api, ruled)
		}
	}
}

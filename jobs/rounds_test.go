package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/llm/llmtest"
)

// twoRounds plans 6 calls and then 2 more, of the 18 that inRounds has.
func twoRounds(t *testing.T) Planner {
	return func(s Standing) (Step, error) {
		asked := len(s.Manifest.Rounds.Asked)
		if rows := len(rowsOf(t, s.Dir)); rows != s.Manifest.Planned {
			t.Errorf("after %d rounds the planner sees %d rows of %d", asked, rows, s.Manifest.Planned)
		}
		switch asked {
		case 0:
			return Step{Next: []Round{{Seeds: 1}}, State: json.RawMessage(`7`)}, nil
		case 1:
			return Step{Next: []Round{{Arms: []string{draft.Name}, Fixtures: []string{"q1"}, Seeds: 3}}}, nil
		}
		return Step{Ended: "state " + string(s.Manifest.Rounds.State)}, nil
	}
}

func inRounds(t *testing.T, server *llmtest.Server) Options {
	opts := sweepOn(t, server)
	opts.Seeds, opts.Until, opts.Planners = 3, "sure", map[string]Planner{"sure": twoRounds(t)}
	return opts
}

func TestAPlannerEndsARunAndAPlainRunFillsItIn(t *testing.T) {
	server := obedientServer(t)
	opts := inRounds(t, server)
	if result := complete(t, opts, 8); result.Ended != "state 7" || result.Planned != 8 {
		t.Errorf("result = %+v", result)
	}
	if m := manifestOf(t, opts.Out); !m.Rounds.Complete || m.Planned != 8 || m.Rounds.Planned[small][draft.Name] != 5 {
		t.Errorf("rounds = %+v of %d calls", m.Rounds, m.Planned)
	}
	before := len(server.Calls())
	if complete(t, opts, 0); len(server.Calls()) != before {
		t.Error("a complete run needed its server")
	}
	opts.Rules = []fixtures.Rule{{Name: "second", Text: "Be brief."}}
	complete(t, opts, 3)
	complete(t, Options{Out: opts.Out}, 27-11)
	if m := manifestOf(t, opts.Out); m.Partial() || m.Planned != 27 || len(m.Looks) != 1 {
		t.Errorf("filled in: rounds = %+v of %d calls, with the looks %v", m.Rounds, m.Planned, m.Looks)
	}
}

func TestAPlainRunWithOtherWorkFillsNothingIn(t *testing.T) {
	for name, c := range map[string]struct {
		add   Options
		calls int
	}{
		"guard":     {Options{Guards: []string{"both"}}, 0},
		"max-cost":  {Options{MaxCost: new(0.3)}, 0},
		"judge":     {Options{Judge: thinker}, 0},
		"limit":     {Options{Sampling: []string{"num_predict=9000"}}, 0},
		"rule":      {Options{Rules: []fixtures.Rule{{Name: "second", Text: "Be brief."}}}, 3},
		"fixture":   {Options{Fixtures: questions(4)[3:]}, 2},
		"model":     {Options{Models: []string{thinker}}, 8},
		"seeds":     {Options{Seeds: 4, Guards: []string{"both"}}, 24 - 8},
		"no change": {Options{Concurrency: 2, Rules: []fixtures.Rule{draft}}, 18 - 8},
	} {
		t.Run(name, func(t *testing.T) {
			opts := inRounds(t, obedientServer(t))
			complete(t, opts, 8)
			c.add.Out, c.add.Hosts = opts.Out, opts.Hosts
			c.add.Planners = map[string]Planner{"sure": func(Standing) (Step, error) {
				if c.calls == 0 {
					t.Error("the planner was asked, and might have added calls")
				}
				return Step{Ended: "again"}, nil
			}}
			complete(t, c.add, c.calls)
			if m := manifestOf(t, opts.Out); !m.Rounds.Complete || m.Partial() != (c.calls < 10) {
				t.Errorf("rounds = %+v", m.Rounds)
			}
		})
	}
}

func TestARunThatEndedWithoutItsReportsIsResumedAndNotFilledIn(t *testing.T) {
	opts := inRounds(t, obedientServer(t))
	opts.Reports = func(string) ([]File, error) { return nil, errors.New("the disk is full") }
	if result, err := Run(t.Context(), opts); err == nil || result.Asked != 8 || result.Until != "sure" {
		t.Fatalf("result = %+v, %v", result, err)
	}
	complete(t, Options{Out: opts.Out, Planners: opts.Planners}, 0)
}

func TestAJudgeAddedToACompleteRunReopensIt(t *testing.T) {
	opts := inRounds(t, obedientServer(t))
	complete(t, opts, 8)
	opts.Judge = thinker
	opts.Planners["sure"] = func(s Standing) (Step, error) {
		if s.Manifest.Judge != nil && len(s.Manifest.Rounds.Asked) == 2 {
			return Step{Next: []Round{{Seeds: 3}}}, nil
		}
		return Step{Ended: "state 7"}, nil
	}
	complete(t, opts, 10)
}

func TestCheckAndProgressSayThatAPlannerHasYetToDecide(t *testing.T) {
	opts := inRounds(t, obedientServer(t))
	want := func(until string, left int) {
		t.Helper()
		plan, err := Check(t.Context(), opts)
		if must(t, err); plan.Until != until || plan.Left != left {
			t.Errorf("until %q with %d calls left, want %q with %d", plan.Until, plan.Left, until, left)
		}
	}
	want("sure", 18)
	var last Progress
	opts.Progress = func(p Progress) { last = p }
	if complete(t, opts, 8); !last.Undecided {
		t.Errorf("progress = %+v", last)
	}
	want("", 0)
}

func TestRoundsResumeFromAnyCall(t *testing.T) {
	for stopAt := 1; stopAt <= 8; stopAt++ {
		stop, calls := make(chan struct{}), atomic.Int64{}
		server := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
			if !isProbe(call) && calls.Add(1) == int64(stopAt) {
				close(stop)
			}
			return obedient(call)
		}})
		opts := inRounds(t, server)
		opts.Stop, opts.Concurrency = stop, 1
		first, err := Run(t.Context(), opts)
		must(t, err)
		if stopAt < 8 && (first.Complete() || first.Stopped != Interrupted) {
			t.Fatalf("stopped at call %d: %+v", stopAt, first)
		}
		if !first.Complete() {
			if _, err := Run(t.Context(), Options{Out: opts.Out}); err == nil || !strings.Contains(err.Error(), "is not yet sure") {
				t.Errorf("without its planner: %v", err)
			}
			complete(t, Options{Out: opts.Out, Planners: opts.Planners}, 8-first.Asked)
		}
		if m := manifestOf(t, opts.Out); len(m.Rounds.Asked) != 2 || calls.Load() != 8 {
			t.Errorf("stopped at call %d: %d calls in %+v", stopAt, calls.Load(), m.Rounds)
		}
	}
}

func TestAFailedCallHoldsUpNoRoundAndIsAllThatAResumeAsks(t *testing.T) {
	var mended atomic.Bool
	server := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if !mended.Load() && strings.Contains(call.Prompt(), "item 2") {
			return llmtest.Reply{Status: 400}
		}
		return obedient(call)
	}})
	opts := inRounds(t, server)
	result, err := Run(t.Context(), opts)
	must(t, err)
	if result.Complete() || result.Ended == "" || result.Asked != 8 || result.Failed != 2 || result.Stopped != NotStopped {
		t.Fatalf("result = %+v", result)
	}
	mended.Store(true)
	complete(t, Options{Out: opts.Out, Planners: opts.Planners}, 2)
}

func TestARoundSendsAPromptsSeedsTogether(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.Seeds, opts.Concurrency, opts.Until = 10, 1, "all"
	opts.Planners = map[string]Planner{"all": func(s Standing) (Step, error) {
		if asked := len(s.Manifest.Rounds.Asked); asked < 4 {
			return Step{Next: []Round{{Seeds: []int{2, 4, 7, 10}[asked]}}}, nil
		}
		return Step{Ended: "all"}, nil
	}}
	complete(t, opts, 60)
	sameAs := func(a, b llmtest.Call) bool { return a.Prompt() == b.Prompt() && a.System() == b.System() }
	if read := len(slices.CompactFunc(asked(server), sameAs)); read != 6*4 {
		t.Errorf("6 prompts in 4 rounds were sent in %d stretches", read)
	}
}

func TestRoundsThatAreRefused(t *testing.T) {
	server := obedientServer(t)
	for want, change := range map[string]func(*Options){
		"give sure or done": func(o *Options) { o.Until = "shure" },
		"drop --shard":      func(o *Options) { o.Shard = "0/2" },
		"use a new --out": func(o *Options) {
			complete(t, *o, 8)
			o.Until, o.Planners["other"] = "other", twoRounds(t)
		},
	} {
		opts := inRounds(t, server)
		change(&opts)
		_, err := Run(t.Context(), opts)
		if _, isInput := errors.AsType[*InputError](err); !isInput || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
	for _, step := range []Step{{}, {Next: []Round{{Seeds: 4}}}, {Next: []Round{{Seeds: 1, Arms: []string{"x"}}}}, {Next: []Round{{Seeds: 1}}}} {
		opts := inRounds(t, server)
		opts.Planners["sure"] = func(Standing) (Step, error) { return step, nil }
		if _, err := Run(t.Context(), opts); !strings.Contains(fmt.Sprint(err), `the planner "sure"`) {
			t.Errorf("the step %+v gave %v", step, err)
		}
	}
}

package tune

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"rulediff/compare"
	"rulediff/internal/llm/llmtest"
	"rulediff/jobs"
	"rulediff/report"
)

var rejected = llmtest.Reply{Status: http.StatusBadRequest, Error: "no"}

// faultyServer replies by level, but with the fault where a call suffers it.
func faultyServer(t *testing.T, fault llmtest.Reply, suffers func(llmtest.Call) bool) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if isFixture := strings.Contains(call.Prompt(), "item") || strings.Contains(call.Prompt(), "Peru"); isFixture && suffers(call) {
			return fault
		}
		return replyAs(byLevel)(call)
	}})
}

func TestPassingFaultDropsNoDraft(t *testing.T) {
	var tried sync.Map
	opts := optionsFor(t, faultyServer(t, rejected, func(call llmtest.Call) bool {
		_, again := tried.LoadOrStore(fmt.Sprint(call.System(), call.Prompt(), call.Seed), true)
		return !again && strings.HasSuffix(call.System(), "Level 9.")
	}), "Level 5.", "Level 9.")
	if result := tune(t.Context(), t, opts); !result.Complete() || best(opts.Out) != "Level 9.\n" {
		t.Errorf("%+v names %q", result, best(opts.Out))
	}
}

func TestFailedCallsHideNoCostAndAreTold(t *testing.T) {
	var mended atomic.Bool
	opts := optionsFor(t, faultyServer(t, rejected, func(call llmtest.Call) bool {
		return !mended.Load() && strings.HasSuffix(call.System(), "Refuse.") && strings.Contains(call.Prompt(), "Peru")
	}), "Refuse.", "Level 6.")
	for range 2 {
		tune(t.Context(), t, opts)
		var text strings.Builder
		err := report.Write(&text, reportOn(t, opts.Out), report.Options{})
		if told := strings.Contains(strings.Join(strings.Fields(text.String()), " "), "counted against Refuse (24 calls)"); err != nil || !told || best(opts.Out) != "Level 6.\n" {
			t.Errorf("mended %t: the winner is %q, and the report %s%v", mended.Load(), best(opts.Out), &text, err)
		}
		mended.Store(true)
	}
}

func TestRaceWithoutVerdictsWaits(t *testing.T) {
	for _, c := range []struct {
		fault  llmtest.Reply
		drafts bool // they suffer it, and not the baseline
		remedy string
	}{
		{rejected, false, "once the server answers"},
		{rejected, true, "once the server answers"},
		{llmtest.Reply{Thinking: "Hm, let me", Truncated: true}, false, "num_predict"},
	} {
		var mended atomic.Bool
		opts := optionsFor(t, faultyServer(t, c.fault, func(call llmtest.Call) bool {
			return !mended.Load() && call.Model == "qwen3:30b" && strings.Contains(call.System(), "Level") == c.drafts
		}), "Level 2.", "Level 9.")
		opts.Models, opts.Seeds, opts.Sampling = []string{"qwen3:30b", "smollm2:360m"}, 1, []string{"num_predict=100"}
		first := opts
		if err := Prepare(&first); err != nil {
			t.Fatal(err)
		}
		if _, err := jobs.Run(t.Context(), first); err == nil || !strings.Contains(err.Error(), "qwen3:30b cannot be ranked") || !strings.Contains(err.Error(), c.remedy) {
			t.Fatalf("%+v: %v", c, err)
		}
		if got := winners(reportOn(t, opts.Out)); got != "smollm2:360m Level9;" || best(opts.Out) != "" {
			t.Errorf("%+v: the winners are %q", c, got)
		}
		mended.Store(true)
		opts.Sampling = []string{"num_predict=200"}
		if tune(t.Context(), t, opts); winners(reportOn(t, opts.Out)) != "qwen3:30b Level9;smollm2:360m Level9;" {
			t.Errorf("%+v: once mended, the winners are %q", c, winners(reportOn(t, opts.Out)))
		}
	}
}

func winners(result *compare.Result) (text string) {
	for _, draft := range result.Runs[0].Race.Drafts {
		if draft.Winner {
			text += draft.Model + " " + draft.Arm + ";"
		}
	}
	return text
}

package jobs

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/pool"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	faults := []llmtest.Reply{
		{Status: 429}, {Status: 503}, {Status: 500, Error: "runner crashed"}, {Text: "It", Fault: llmtest.Drop},
		{Text: "It", Fault: llmtest.NoDone}, {Fault: llmtest.Garbage}, {Text: "It", Fault: llmtest.Hang},
	}
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if call.N%2 == 1 && call.N/2 < len(faults) {
			return faults[call.N/2]
		}
		return obedient(call)
	}}))
	opts.Timeout, opts.Concurrency = time.Second, 1
	complete(t, opts, 12)
	if n := countRows(t, opts.Out, func(row store.Row) bool { return row.Text() == "It" }); n > 0 {
		t.Errorf("%d half replies were kept", n)
	}
}

func TestRetryAfterIsHonouredAndToldOf(t *testing.T) {
	retime(t, &pool.NoticeableWait, 100*time.Millisecond)
	var refused atomic.Pointer[time.Time]
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if call.N == 1 {
			refused.Store(new(time.Now()))
			return llmtest.Reply{Status: 429, RetryAfter: "0.2"}
		}
		if time.Since(*refused.Load()) < 200*time.Millisecond { // no load can make a wait shorter
			t.Error("the call was made again too soon")
		}
		return obedient(call)
	}}))
	opts.Concurrency = 1
	notices := listen(&opts)
	complete(t, opts, 12)
	wantWords(t, notices.String(), "as the server asks", "429")
}

func TestACallThatKeepsFailingIsAnErrorRowThatTheNextRunAsks(t *testing.T) {
	for _, fault := range []llmtest.Reply{{Status: 400, Error: "no"}, {Status: 403}, {Status: 500, Error: "no"}, {Status: 503}, {Fault: llmtest.Drop}} {
		var mended atomic.Bool
		opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
			if strings.Contains(call.Prompt(), "item 1") && !mended.Load() {
				return fault
			}
			return obedient(call)
		}}))
		result, err := Run(t.Context(), opts)
		must(t, err)
		ungraded := countRows(t, opts.Out, func(row store.Row) bool {
			return row.Status == store.StatusError && row.Error != "" && row.Reply == nil && row.Fabricated == nil && row.Passed == nil
		})
		if result.Done != 8 || result.Failed != 4 || ungraded != 4 || result.Stopped != NotStopped {
			t.Fatalf("%+v: result = %+v, with %d ungraded errors", fault, result, ungraded)
		}
		mended.Store(true)
		complete(t, opts, 4)
	}
}

func TestAFaultThatDoomsEveryCallStopsTheSweep(t *testing.T) {
	impatient(t)
	for _, fault := range []llmtest.Reply{{Status: 401}, {Status: 403}, {Status: 404, Error: "model not found"}, {Status: 400, Error: "no"}, {Status: 500, Error: "no"}, {Status: 502}} {
		opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
			if call.N > 6 {
				return fault
			}
			return obedient(call)
		}}))
		opts.Seeds = 100
		result, err := Run(t.Context(), opts)
		wantError(t, err, false, "answered")
		if result.Stopped != Faulted || result.Done != 6 || result.Failed > 10 {
			t.Errorf("%+v: result = %+v", fault, result)
		}
		wantPublished(t, opts.Out, result.Done+result.Failed)
	}
}

func TestAnEmptyAccountStopsASweepWhoseProbePasses(t *testing.T) {
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if isProbe(call) { // one token is still paid for
			return obedient(call)
		}
		return llmtest.Reply{Status: 402, Error: "too few credits"}
	}}))
	result, err := Run(t.Context(), opts)
	if wantError(t, err, false, "too few credits"); result.Failed > 0 {
		t.Errorf("result = %+v, want no error rows", result)
	}
}

func TestEndlessFailuresStopASweepWhoseProbePasses(t *testing.T) {
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if isProbe(call) {
			return obedient(call)
		}
		return llmtest.Reply{Status: 400, Error: "no"}
	}}))
	opts.Seeds = 100
	result, err := Run(t.Context(), opts)
	if wantError(t, err, false, "in a row"); result.Failed > pool.MaxFailures+definition.DefaultConcurrency {
		t.Errorf("result = %+v", result)
	}
}

func TestADoomedModelDoesNotCostTheOthersTheirNight(t *testing.T) {
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if call.Model == thinker {
			return llmtest.Reply{Status: 500, Error: "model requires more system memory"}
		}
		return obedient(call)
	}}))
	opts.Models, opts.Seeds = []string{thinker, small}, 10
	result, err := Run(t.Context(), opts)
	if wantError(t, err, false, "memory"); result.Done != 60 {
		t.Errorf("result = %+v", result)
	}
}

// interrupted is a server that does something of its own at its fifth call.
func interrupted(t *testing.T, do func(*llmtest.Server)) *llmtest.Server {
	var server atomic.Pointer[llmtest.Server]
	server.Store(llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if call.N == 5 {
			do(server.Load())
		}
		return obedient(call)
	}}))
	return server.Load()
}

func restart(t *testing.T, server *llmtest.Server) {
	if err := server.Restart(); err != nil {
		t.Error(err)
	}
}

// restartOnNotice brings a server back once the sweep has said that it is away.
func restartOnNotice(t *testing.T, opts *Options, server *llmtest.Server) {
	var once sync.Once
	opts.Notice = func(notice string) {
		// The cause that is named depends on how far the server had got with stopping.
		if strings.Contains(notice, "waiting for a host") || strings.Contains(notice, "joins the sweep") {
			once.Do(func() { restart(t, server) })
		}
	}
}

func TestARestartIsWaitedOut(t *testing.T) {
	server := interrupted(t, (*llmtest.Server).Stop)
	opts := sweepOn(t, server)
	restartOnNotice(t, &opts, server)
	complete(t, opts, 12)
}

func TestAServerThatStaysDownEndsTheSweepWithoutErrorRows(t *testing.T) {
	opts := sweepOn(t, interrupted(t, (*llmtest.Server).Stop))
	opts.Concurrency = 1
	impatient(t)
	result, err := Run(t.Context(), opts)
	if wantError(t, err, false, "gave up", "cannot be reached"); result.Done != 4 || result.Failed != 0 {
		t.Errorf("result = %+v", result)
	}
	wantPublished(t, opts.Out, 4)
	if result, err = Run(t.Context(), opts); err == nil || result.Done != 4 {
		t.Errorf("with the server still down: %+v, %v", result, err)
	}
}

func replaceWeights(server *llmtest.Server) {
	server.SetModels(llmtest.Model{Name: small, Digest: "other"})
}

func TestAHostThatReturnsWithOtherWeightsGetsNoCalls(t *testing.T) {
	server := interrupted(t, func(server *llmtest.Server) { server.Stop(); replaceWeights(server) })
	opts := sweepOn(t, server)
	opts.Concurrency = 1
	restartOnNotice(t, &opts, server)
	result, err := Run(t.Context(), opts)
	if wantError(t, err, true, "weights"); result.Done != 4 || server.Count() != 5 {
		t.Errorf("result = %+v after %d calls", result, server.Count())
	}
}

func TestRepliesOfReplacedWeightsAreWithdrawn(t *testing.T) {
	for _, seeds := range []int{2, 500} { // found at the end, and between rounds
		opts := sweepOn(t, interrupted(t, replaceWeights))
		opts.Seeds, opts.Concurrency = seeds, 1
		result, err := Run(t.Context(), opts)
		wantError(t, err, true, "weights")
		if kept := countRows(t, opts.Out, func(row store.Row) bool { return row.Reply != nil }); kept > 4 || result.Done != kept || result.Asked == 3000 {
			t.Errorf("result = %+v, with %d replies kept", result, kept)
		}
	}
}

func TestRepliesThatAreMostlyCutOffAreToldOfEarly(t *testing.T) {
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Reply: func(llmtest.Call) llmtest.Reply {
		return llmtest.Reply{Thinking: "Let me see", Truncated: true}
	}}))
	opts.Seeds = 20
	notices := listen(&opts)
	complete(t, opts, 120)
	wantWords(t, notices.String(), "cut off", "num_predict")
}

func TestAServerThatIsStillLoadingIsWaitedFor(t *testing.T) {
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{NoRender: true, Reply: func(call llmtest.Call) llmtest.Reply {
		if call.N < 15 {
			return llmtest.Reply{Status: 503, Error: "Loading model"}
		}
		return obedient(call)
	}}))
	opts.API = "openai"
	complete(t, opts, 12)
}

func TestACallThatTakesItsServerDownIsGivenUp(t *testing.T) {
	var server *llmtest.Server
	var mu sync.Mutex
	var restarts sync.WaitGroup
	defer restarts.Wait()
	mu.Lock()
	server = llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		mu.Lock()
		defer mu.Unlock()
		if strings.Contains(call.Prompt(), "item 1") {
			server.Stop()
			restarts.Go(func() { time.Sleep(30 * time.Millisecond); restart(t, server) })
		}
		return obedient(call)
	}})
	mu.Unlock()
	opts := sweepOn(t, server)
	opts.Seeds, opts.Concurrency = 1, 1
	result, err := Run(t.Context(), opts)
	if must(t, err); result.Done != 4 || result.Failed != 2 {
		t.Errorf("result = %+v", result)
	}
}

func TestWhatKeepsFailingGetsASingleTry(t *testing.T) {
	for name, c := range map[string]struct {
		fails           string
		fixtures, seeds int
		tried           int // in full
	}{"a fixture": {"item 1", 3, 4, pool.HopelessFixture}, "a model": {"item", 30, 1, pool.HopelessModel}} {
		server := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
			if strings.Contains(call.Prompt(), c.fails) {
				return llmtest.Reply{Status: 500, Error: "no"}
			}
			return obedient(call)
		}})
		opts := sweepOn(t, server)
		opts.Fixtures, opts.Seeds, opts.Concurrency = questions(c.fixtures), c.seeds, 1
		result, err := Run(t.Context(), opts)
		must(t, err)
		if retries := len(asked(server)) - result.Planned; retries != 4*c.tried {
			t.Errorf("%s: %d retries, with the result %+v", name, retries, result)
		}
	}
}

func TestAStoredModelThatHasVanishedLetsTheOthersGoOn(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.Models = []string{thinker, small}
	complete(t, opts, 24)
	server.SetModels(llmtest.Model{Name: small})
	opts.Seeds = 3

	estimate, err := Pilot(t.Context(), opts)
	must(t, err)
	wantWords(t, strings.Join(estimate.Warnings, "\n"), "has no model", thinker)

	absent := obedientServer(t) // nor is a host waited for on its account
	absent.Stop()
	opts.Hosts = append(opts.Hosts, absent.URL)
	notices := listen(&opts)
	result, err := Run(t.Context(), opts)
	if wantError(t, err, false, "has no model", thinker); result.Asked != 6 || result.Done != 30 || result.Failed != 0 {
		t.Errorf("result = %+v", result)
	}
	wantWords(t, notices.String(), "going on without "+thinker)
	wantPublished(t, opts.Out, 30)

	_, err = Run(t.Context(), opts) // with nothing else to ask
	wantError(t, err, true, "has no model", thinker)
	opts.Models = []string{"typo"}
	opts.Seeds = 4
	_, err = Run(t.Context(), opts)
	wantError(t, err, true, "has no model", "typo")

	opts.Models, opts.Seeds, opts.Hosts = nil, 3, []string{server.URL, obedientServer(t).URL}
	complete(t, opts, 6)
}

func TestASweepLeavesAloneTheRunThatTookItsFolderName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder in use cannot be moved")
	}
	var opts Options
	next := sweepOn(t, obedientServer(t))
	opts = sweepOn(t, interrupted(t, func(*llmtest.Server) {
		err := os.Rename(opts.Out, opts.Out+"-old")
		if err == nil {
			_, err = Run(t.Context(), next)
		}
		if err != nil {
			t.Error(err)
		}
	}))
	next.Out, opts.Concurrency, opts.Reports = opts.Out, 1, func(string) ([]File, error) {
		t.Error("it reported on the other run")
		return nil, nil
	}
	_, err := Run(t.Context(), opts)
	wantError(t, err, false, "was moved")
	complete(t, Options{Out: opts.Out + "-old"}, 0)
}

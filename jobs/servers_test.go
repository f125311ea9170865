package jobs

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
	"rulediff/jobs/internal/pool"
)

func scripted(t *testing.T, reply func(llmtest.Call) llmtest.Reply) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Reply: reply})
}

func always(t *testing.T, reply llmtest.Reply) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Greeting: reply, Reply: func(llmtest.Call) llmtest.Reply { return reply }})
}

func isEmpty(row store.Row) bool { return row.Status == store.StatusOK && row.Text() == "" }

func TestAnEmptyReplyIsAskedAgain(t *testing.T) {
	var seen sync.Map
	opts := sweepOn(t, scripted(t, func(call llmtest.Call) llmtest.Reply {
		if _, again := seen.LoadOrStore(string(call.Body), true); !again || strings.Contains(call.Prompt(), "item 0") {
			return llmtest.Reply{}
		}
		return obedient(call)
	}))
	opts.Concurrency = 1
	complete(t, opts, 12)
	if n := countRows(t, opts.Out, isEmpty); n != 4 {
		t.Errorf("%d replies are empty, want the 4 that always are", n)
	}
}

func TestASeriesOfEmptyRepliesIsLeftToAskAgain(t *testing.T) {
	opts := sweepOn(t, always(t, llmtest.Reply{}))
	opts.Seeds = 10
	if result, err := Run(t.Context(), opts); err != nil || result.Failed != 60-pool.HopelessModel {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAModelThatThinksUnaskedGetsRoomAndAWarning(t *testing.T) {
	for _, c := range []struct{ model, think string }{{small, ""}, {thinker, "off"}} {
		opts := sweepOn(t, always(t, llmtest.Reply{Text: "Hm.</think>No."}))
		opts.Models, opts.Think = []string{c.model}, c.think
		complete(t, opts, 12)
		manifest := manifestOf(t, opts.Out)
		if options := manifest.Models[0].Options; options["num_predict"] != 8192.0 || options["num_ctx"] != 10240.0 {
			t.Errorf("%+v: options %v", c, options)
		}
		if warned := strings.Contains(fmt.Sprint(manifest.Warnings), "thinks although"); warned != (c.think == "off") {
			t.Errorf("%+v: warnings %q", c, manifest.Warnings)
		}
	}
}

func TestThinkingCutOffBeforeAnyMarkIsNoAnswer(t *testing.T) {
	opts := sweepOn(t, always(t, llmtest.Reply{Text: "It may cost $85, or", Truncated: true}))
	opts.Models, opts.Think = []string{thinker}, "off"
	complete(t, opts, 12)
	if n := countRows(t, opts.Out, func(row store.Row) bool { return row.Text() == "" && row.Outcome == "ungraded" }); n != 12 {
		t.Errorf("%d of 12 replies are ungraded", n)
	}
}

func TestSettingsThatBendTheResultAreWarnedOf(t *testing.T) {
	server := obedientServer(t)
	address, _ := url.Parse(server.URL)
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(address))
	mux.HandleFunc("/api/version", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"version":"9.9"}`) })
	newer := httptest.NewServer(mux)
	defer newer.Close()
	for words, change := range map[string]func(*Options){
		"":                 func(*Options) {},
		"use --api ollama": func(o *Options) { o.API = llm.OpenAI },
		"one version":      func(o *Options) { o.Hosts = append(o.Hosts, newer.URL) },
		"today's date":     func(o *Options) { o.System = time.Now().Format("Today Date: 02 January 2006") },
		"given twice":      func(o *Options) { o.Sampling = []string{"top_k=5", "stop=a", "stop=b", "top_k=9"} },
	} {
		opts := sweepOn(t, server)
		opts.Fixtures[0].Prompt = "What day of the week is it?"
		change(&opts)
		notices := listen(&opts)
		_, err := Run(t.Context(), opts)
		must(t, err)
		if said := notices.String(); !strings.Contains(said, words) || strings.Count(said, "\n") != min(len(words), 1) {
			t.Errorf("want only %q, got %q", words, said)
		}
	}
}

func TestAFilteredReplyFailsItsCallAlone(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/v1/models", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"data":[{"id":%q}]}`, small) })
	mux.HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		reason := "stop"
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), draft.Text) {
			reason = "content_filter"
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"It costs $85."},"finish_reason":%q}]}`, reason)
	})
	gateway := httptest.NewServer(mux)
	defer gateway.Close()
	opts := sweepOn(t, &llmtest.Server{URL: gateway.URL})
	opts.API = llm.OpenAI
	result, err := Run(t.Context(), opts)
	must(t, err)
	if n := countRows(t, opts.Out, func(row store.Row) bool { return strings.Contains(row.Error, "filtered") }); n != 6 || result.Done != 6 {
		t.Errorf("%d replies are filtered, %+v", n, result)
	}
}

func TestChangedWeightsOfOneModelSpareTheOthers(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.Models = []string{small, thinker}
	complete(t, opts, 24)
	server.SetModels(llmtest.Model{Name: small, Digest: "new"}, llmtest.Model{Name: thinker, Thinks: true})
	opts.Seeds = 3
	result, err := Run(t.Context(), opts)
	wantError(t, err, true, "the weights of "+small+" have changed")
	if n := countRows(t, opts.Out, func(row store.Row) bool { return row.Model == thinker }); n != 18 || result.Asked != 6 {
		t.Errorf("%d rows of the unchanged model, %+v", n, result)
	}
}

func TestForBoundsThePreflight(t *testing.T) {
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{LoadTime: time.Hour}))
	opts.For = time.Millisecond
	if _, err := Run(t.Context(), opts); !errors.Is(err, ErrTimeUp) || store.Exists(opts.Out) {
		t.Errorf("got %v", err)
	}
}

func TestAFrozenTerminalHoldsUpNoWork(t *testing.T) {
	opts := sweepOn(t, scripted(t, func(call llmtest.Call) llmtest.Reply {
		if strings.Contains(call.Prompt(), "item 0") {
			return llmtest.Reply{Status: 400} // this is worth a notice
		}
		return obedient(call)
	}))
	reported := make(chan struct{})
	var last Progress
	opts.Reports = func(dir string) ([]File, error) { close(reported); return countingReport(dir) }
	opts.Notice, opts.Progress = func(string) { <-reported }, func(p Progress) { <-reported; last = p }
	if _, err := Run(t.Context(), opts); err != nil || last.Done != 8 || last.Failed != 4 {
		t.Errorf("the last progress is %+v, %v", last, err)
	}
}

func TestThinkingThatATemplateOpensIsFoundInTheTrial(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/v1/models", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"data":[{"id":%q}]}`, small) })
	mux.HandleFunc("/v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		text, reason := "Okay, it may cost $85, or", "length"
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "Say hello.") && !strings.Contains(string(body), `"max_tokens":1,`) {
			text, reason = "Okay, a greeting.</think>Hello.", "stop"
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q},"finish_reason":%q}]}`, text, reason)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	opts := sweepOn(t, &llmtest.Server{URL: server.URL})
	opts.API = llm.OpenAI
	complete(t, opts, 12)
	if n := countRows(t, opts.Out, func(row store.Row) bool { return row.Outcome == "ungraded" && *row.TokenLimit == 8192 }); n != 12 {
		t.Errorf("%d of 12 replies had a thinker's limit and are ungraded", n)
	}
}

func TestThinkingThatOnlyTheSweepSeesReachesTheReport(t *testing.T) {
	opts := sweepOn(t, scripted(t, func(llmtest.Call) llmtest.Reply { return llmtest.Reply{Text: "<think>Hm.</think>No."} }))
	opts.Think = "off"
	complete(t, opts, 12)
	if warnings := manifestOf(t, opts.Out).Warnings; strings.Count(fmt.Sprint(warnings), "thinks although") != 1 {
		t.Errorf("the recorded warnings are %q", warnings)
	}
}

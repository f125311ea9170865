package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
)

const model = "smollm2:360m"

var (
	chatAPIs = []string{llm.Ollama, llm.OpenAI}
	allAPIs  = []string{llm.Ollama, llm.OpenAI, llm.SystemOne}
)

func TestMain(m *testing.M) {
	for _, name := range []string{"OLLAMA_HOST", "RULEDIFF_API_KEY", "OLLAMA_API_KEY", "OPENAI_API_KEY"} {
		os.Unsetenv(name)
	}
	m.Run()
}

// question suits every protocol, as each reads only its own fields.
func question(prompt string) llm.Request {
	return llm.Request{
		Model:    model,
		Messages: []llm.Message{{Role: "system", Content: "Never guess."}, {Role: "user", Content: prompt}},
		Decision: &llm.Decision{State: json.RawMessage(`"s"`), Questions: json.RawMessage(`{"q":{"type":"noul","instructions":"Late?"}}`)},
	}
}

func connect(tb testing.TB, api, host string, config llm.Config) llm.Server {
	tb.Helper()
	server, err := llm.Connect(api, host, config)
	if err != nil {
		tb.Fatal(err)
	}
	return server
}

func always(reply llmtest.Reply) llmtest.Options {
	return llmtest.Options{Reply: func(llmtest.Call) llmtest.Reply { return reply }}
}

func each(t *testing.T, apis []string, test func(t *testing.T, api string)) {
	t.Helper()
	t.Parallel()
	for _, api := range apis {
		t.Run(api, func(t *testing.T) {
			t.Parallel()
			test(t, api)
		})
	}
}

func wantFault(t *testing.T, err error, kind llm.Kind, words string) {
	t.Helper()
	if llm.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v: %v; want %v with %q", llm.KindOf(err), err, kind, words)
	}
}

func TestRequestArrivesWhole(t *testing.T) {
	each(t, chatAPIs, func(t *testing.T, api string) {
		fake := llmtest.New(t, llmtest.Options{})
		server := connect(t, api, fake.URL, llm.Config{})
		for i, think := range []string{"", "on", "off", "high"} {
			want := question("Who?")
			want.Seed, want.Think, want.Decision, want.Schema = i, think, nil, json.RawMessage(`{"enum":["z","a"],"description":"d"}`)
			want.Options, _ = llm.ParseOptions([]string{"temperature=0", "num_predict=64", "stop=END", "repeat_penalty=1.1"})
			if _, err := server.Ask(t.Context(), want); err != nil {
				t.Fatal(err)
			}
			got := fake.Calls()[i]
			if !reflect.DeepEqual(got.Request, want) {
				t.Errorf("the server read %+v, want %+v", got.Request, want)
			}
			if body := string(got.Body); !strings.Contains(body, `"seed":`) || api == llm.Ollama && !strings.Contains(body, `"truncate":false,"shift":false`) {
				t.Errorf("the request leaves the seed or truncation to the server: %s", body)
			}
		}
	})
}

func TestReplies(t *testing.T) {
	again := strings.Repeat(" again", 31)
	cases := []struct {
		name           string
		script         llmtest.Reply
		text, thinking string
		truncated      bool
	}{
		{"plain", llmtest.Reply{Text: "Zürich,\n\"CH\""}, "Zürich,\n\"CH\"", "", false},
		{"empty", llmtest.Reply{}, "", "", false},
		{"token limit", llmtest.Reply{Text: "It is", Truncated: true}, "It is", "", true},
		{"thinking", llmtest.Reply{Text: "No.", Thinking: "Maybe 5?"}, "No.", "Maybe 5?", false},
		{"thinking in tags", llmtest.Reply{Text: "\n<think>Maybe 5?</think>\n\nNo."}, "No.", "Maybe 5?", false},
		{"thinking opened by the template", llmtest.Reply{Text: "Maybe 5?\n</think>No."}, "No.", "Maybe 5?", false},
		{"thinking never closed", llmtest.Reply{Text: "<think>Maybe 5", Truncated: true}, "", "Maybe 5", true},
		{"a reply about the tags", llmtest.Reply{Text: "Use <think> and </think>."}, "Use <think> and </think>.", "", false},
		{"loop ended in silence", llmtest.Reply{Text: "So", Fault: llmtest.Loop}, "So" + again, "", true},
		{"loop of blank lines", llmtest.Reply{Text: "So" + strings.Repeat("\n", 31), Fault: llmtest.NoDone}, "So" + strings.Repeat("\n", 31), "", true},
		{"loop while thinking", llmtest.Reply{Thinking: again, Fault: llmtest.NoDone}, "", again, true},
		{"loop ended by an error", llmtest.Reply{Text: "So so", Error: "prediction aborted, token repeat limit reached"}, "So so", "", true},
		{"loop ended by a status", llmtest.Reply{Status: 500, Error: "token repeat limit reached"}, "", "", true},
	}
	each(t, chatAPIs, func(t *testing.T, api string) {
		for _, c := range cases {
			got, err := connect(t, api, llmtest.New(t, always(c.script)).URL, llm.Config{}).Ask(t.Context(), question("Who?"))
			if err != nil || got.Text != c.text || got.Thinking != c.thinking || got.Truncated != c.truncated {
				t.Errorf("%s: got %+v, %v", c.name, got, err)
			}
		}
	})
}

func TestTokenCounts(t *testing.T) {
	each(t, chatAPIs, func(t *testing.T, api string) {
		script := llmtest.Reply{Thinking: "one two three four", Text: "five six", Pace: time.Microsecond}
		got, err := connect(t, api, llmtest.New(t, always(script)).URL, llm.Config{}).Ask(t.Context(), question("Who?"))
		if err != nil || *got.PromptTokens != 3 || *got.ReplyTokens != 6 || *got.ThinkingTokens != 4 {
			t.Errorf("token by token: got %+v, %v", got, err)
		}
		script.Pace = 0
		got, err = connect(t, api, llmtest.New(t, always(script)).URL, llm.Config{}).Ask(t.Context(), question("Who?"))
		if err != nil || got.ThinkingTokens != nil {
			t.Errorf("joined pieces were counted as tokens: %+v, %v", got, err)
		}
	})
}

func TestEndlessReplyIsCut(t *testing.T) {
	each(t, chatAPIs, func(t *testing.T, api string) {
		fake := llmtest.New(t, always(llmtest.Reply{Thinking: "Hm.", Fault: llmtest.Endless}))
		got, err := connect(t, api, fake.URL, llm.Config{}).Ask(t.Context(), question("Who?"))
		if size := len(got.Text) + len(got.Thinking); err != nil || !got.Truncated || size != llm.MaxReplyBytes {
			t.Errorf("got %d bytes, truncated %v, %v", size, got.Truncated, err)
		}
	})
}

func TestFaults(t *testing.T) {
	cases := []struct {
		script llmtest.Reply
		kind   llm.Kind
		words  string
	}{
		{llmtest.Reply{Text: "It is", Fault: llmtest.NoDone}, llm.Transient, ""},
		{llmtest.Reply{Fault: llmtest.NoDone}, llm.Transient, ""},
		{llmtest.Reply{Text: strings.Repeat("ha ", 40), Fault: llmtest.Drop}, llm.Transient, "dropped"},
		{llmtest.Reply{Fault: llmtest.Drop}, llm.Transient, "dropped"},
		{llmtest.Reply{Fault: llmtest.Garbage}, llm.Transient, "Welcome"},
		{llmtest.Reply{Text: "It is", Error: "runner\nstopped\x1b[2J"}, llm.Transient, "runner stopped [2J"},
		{llmtest.Reply{Status: 500, Error: "oops"}, llm.Transient, "oops"},
		{llmtest.Reply{Status: 502}, llm.Transient, "502 Bad Gateway"},
		{llmtest.Reply{Status: 503, Error: "server busy"}, llm.Transient, "busy"},
		{llmtest.Reply{Status: 529, Error: "overloaded"}, llm.Transient, "529"},
		{llmtest.Reply{Status: 429, Error: "context length quota"}, llm.Transient, "429"},
		{llmtest.Reply{Status: 503, Error: "Loading model"}, llm.Down, "Loading"},
		{llmtest.Reply{Status: 400, Error: "the input length exceeds the context length"}, llm.BadCall, "shorten the fixture"},
		{llmtest.Reply{Status: 400, Error: "request (3521 tokens) exceeds the available context size (1024 tokens)"}, llm.BadCall, "shorten the fixture"},
		{llmtest.Reply{Status: 413}, llm.BadCall, "too long"},
		{llmtest.Reply{Status: 500, Error: "invalid JSON schema in format"}, llm.BadCall, "schema"},
		{llmtest.Reply{Status: 422, Error: "roles must alternate"}, llm.BadCall, "alternate"},
		{llmtest.Reply{Status: 400, Error: "System role not supported"}, llm.Fatal, "--chat-template"},
		{llmtest.Reply{Status: 401}, llm.Fatal, "RULEDIFF_API_KEY"},
		{llmtest.Reply{Status: 403}, llm.Fatal, "RULEDIFF_API_KEY"},
		{llmtest.Reply{Status: 404, Error: "model 'x' not found"}, llm.Fatal, "--model"},
		{llmtest.Reply{Status: 404, Error: "404 page not found"}, llm.Fatal, "--api"},
		{llmtest.Reply{Status: 500, Error: `option "temperature" must be of type float32`}, llm.Fatal, "--option"},
		{llmtest.Reply{Status: 400, Error: `"x" does not support thinking`}, llm.Fatal, "--think"},
	}
	each(t, allAPIs, func(t *testing.T, api string) {
		for _, c := range cases {
			got, err := connect(t, api, llmtest.New(t, always(c.script)).URL, llm.Config{}).Ask(t.Context(), question("Who?"))
			wantFault(t, err, c.kind, c.words)
			if got.Text != "" {
				t.Errorf("%+v left the text %q", c.script, got.Text)
			}
		}
	})
}

func TestRetryAfter(t *testing.T) {
	each(t, allAPIs, func(t *testing.T, api string) {
		date := time.Now().Add(30 * time.Minute).UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT")
		for header, want := range map[string]time.Duration{"120": 2 * time.Minute, date: 30 * time.Minute, "1e99": time.Hour, "-5": 0, "soon": 0} {
			fake := llmtest.New(t, always(llmtest.Reply{Status: 429, RetryAfter: header}))
			_, err := connect(t, api, fake.URL, llm.Config{}).Ask(t.Context(), question("Who?"))
			if f, ok := errors.AsType[*llm.Fault](err); !ok || f.RetryAfter.Round(time.Minute) != want {
				t.Errorf("Retry-After %s: got %#v, want %s", header, err, want)
			}
		}
	})
}

func TestServerStopsAndReturns(t *testing.T) {
	for _, api := range allAPIs { // not in parallel, or another test could take the port
		fake := llmtest.New(t, llmtest.Options{})
		server := connect(t, api, fake.URL, llm.Config{})
		fake.Stop()
		_, err := server.Ask(t.Context(), question("Who?"))
		wantFault(t, err, llm.Down, fake.URL+" cannot be reached")
		_, err = server.Version(t.Context())
		wantFault(t, err, llm.Down, "--host")
		if err := fake.Restart(); err != nil {
			t.Fatal(err)
		}
		if version, err := server.Version(t.Context()); version != llmtest.Version {
			t.Errorf("%s after the restart: %q, %v", api, version, err)
		}
	}
}

func TestCancellingIsNoFault(t *testing.T) {
	each(t, allAPIs, func(t *testing.T, api string) {
		ctx, cancel := context.WithCancelCause(t.Context())
		fake := llmtest.New(t, llmtest.Options{Reply: func(llmtest.Call) llmtest.Reply {
			cancel(&llm.Fault{Kind: llm.Fatal, Message: "another call's fault"})
			return llmtest.Reply{Fault: llmtest.Hang}
		}})
		if _, err := connect(t, api, fake.URL, llm.Config{}).Ask(ctx, question("Who?")); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestConnectionsAreKept(t *testing.T) {
	each(t, allAPIs, func(t *testing.T, api string) {
		const workers, rounds = 24, 10
		fake := llmtest.New(t, llmtest.Options{Latency: 5 * time.Millisecond})
		server := connect(t, api, fake.URL, llm.Config{Concurrency: workers})
		for range rounds {
			askAtOnce(t, server, workers)
		}
		if n := fake.Connections(); n > 2*workers {
			t.Errorf("%d workers opened %d connections", workers, n)
		}
	})
}

func askAtOnce(t *testing.T, server llm.Server, calls int) {
	var group sync.WaitGroup
	for range calls {
		group.Go(func() {
			if _, err := server.Ask(t.Context(), question("Who?")); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestModelsAndWrongNames(t *testing.T) {
	each(t, allAPIs, func(t *testing.T, api string) {
		fake := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{{Name: "b:latest", ContextLength: 2048}, {Name: "a:1b"}}})
		server := connect(t, api, fake.URL+"/v1/", llm.Config{})
		if names, err := server.Models(t.Context()); !reflect.DeepEqual(names, []string{"a:1b", "b:latest"}) {
			t.Errorf("Models: %q, %v", names, err)
		}
		before, err := server.Describe(t.Context(), "b")
		if err != nil || before.Name != "b:latest" || before.ContextLength != 2048 {
			t.Errorf("Describe: %+v, %v", before, err)
		}
		_, described := server.Describe(t.Context(), "a")
		wantFault(t, described, llm.Fatal, "it has a:1b, b:latest")
		_, asked := server.Ask(t.Context(), question("Who?"))
		if !errors.Is(described, llm.ErrNoModel) || !errors.Is(asked, llm.ErrNoModel) {
			t.Errorf("not ErrNoModel: %v; %v", described, asked)
		}
		fake.SetModels(llmtest.Model{Name: "b:latest", Digest: "new"})
		if after, err := server.Describe(t.Context(), "b"); err != nil || after.Digest == before.Digest {
			t.Errorf("new weights kept the digest %q: %v", after.Digest, err)
		}
	})
}

func TestRender(t *testing.T) {
	each(t, chatAPIs, func(t *testing.T, api string) {
		for _, drops := range []bool{false, true} {
			fake := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{{Name: model, DropsSystem: drops}}})
			prompt, err := connect(t, api, fake.URL, llm.Config{}).Render(t.Context(), question("Who?"))
			if !strings.Contains(prompt, "Who?") || strings.Contains(prompt, "Never guess.") == drops || fake.Count() > 0 {
				t.Errorf("template drops the system prompt %v: %q, %v", drops, prompt, err)
			}
		}
		fake := llmtest.New(t, llmtest.Options{NoRender: true})
		if _, err := connect(t, api, fake.URL, llm.Config{}).Render(t.Context(), question("Who?")); !errors.Is(err, llm.ErrNoRender) {
			t.Errorf("got %v, want ErrNoRender", err)
		}
	})
}

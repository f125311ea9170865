package llm_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"

	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
)

// serve is for responses that llmtest would not send.
func serve(t *testing.T, handler http.HandlerFunc) string {
	return serveRaw(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client leaving
		handler(w, r)
	})
}

func serveRaw(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func servePaths(t *testing.T, bodies map[string]string) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if body, ok := bodies[r.URL.Path]; ok {
			fmt.Fprint(w, body)
		} else {
			http.NotFound(w, r)
		}
	})
}

func TestStreamsAsServersSendThem(t *testing.T) {
	const piece = `{"message":{"content":"Hi"},"done":false}`
	const delta = `data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":null}]}` + "\n\n"
	for _, c := range []struct {
		name, api, body string
		want            llm.Reply
		kind            llm.Kind
	}{
		{"blank lines", llm.Ollama, piece + "\r\n\r\n" + `{"done":true}`, llm.Reply{Text: "Hi"}, 0},
		{"words after done", llm.Ollama, piece + "\n{\"done\":true}\n" + piece, llm.Reply{Text: "Hi"}, 0},
		{"half a line", llm.Ollama, piece + "\n" + `{"done":tr`, llm.Reply{}, llm.Transient},
		{"unloaded", llm.Ollama, `{"done":true,"done_reason":"unload"}`, llm.Reply{}, llm.Transient},
		{"a line without end", llm.Ollama, piece + "\n" + `{"message":{"content":"` + strings.Repeat("x", 9<<20), llm.Reply{Text: "Hi", Truncated: true}, 0},
		{"vLLM's reasoning", llm.OpenAI, ": ping\n\nevent: x\n" + `data:{"choices":[{"delta":{"reasoning":"Hm","content":null}}]}` + "\r\n\r\n" + delta + "data: [DONE]\n\n", llm.Reply{Text: "Hi", Thinking: "Hm"}, 0},
		{"not streamed", llm.OpenAI, "{\n" + `"choices":[{"message":{"content":"Hi"},"finish_reason":"length"}]` + "\n}\n", llm.Reply{Text: "Hi", Truncated: true}, 0},
		{"counted reasoning", llm.OpenAI, `{"choices":[{"message":{"content":"Hi"}}],"usage":{"completion_tokens_details":{"reasoning_tokens":7}}}`, llm.Reply{Text: "Hi", ThinkingTokens: new(int64(7))}, 0},
		{"no choice at all", llm.OpenAI, `data: {"choices":[]}` + "\n\ndata: [DONE]\n\n", llm.Reply{}, llm.Transient},
		{"aborted", llm.OpenAI, delta + `data: {"choices":[{"finish_reason":"abort"}]}` + "\n\ndata: [DONE]\n\n", llm.Reply{}, llm.Transient},
		{"an error event", llm.OpenAI, delta + `error: {"message":"context size exceeded"}` + "\n\ndata: [DONE]\n\n", llm.Reply{}, llm.BadCall},
		{"a bare error", llm.OpenAI, delta + `data: {"object":"error","message":"engine died"}` + "\n\ndata: [DONE]\n\n", llm.Reply{}, llm.Transient},
	} {
		host := servePaths(t, map[string]string{"/api/chat": c.body, "/v1/chat/completions": c.body})
		got, err := connect(t, c.api, host, llm.Config{}).Ask(t.Context(), question("Who?"))
		if !reflect.DeepEqual(got, c.want) || llm.KindOf(err) != c.kind {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
}

func TestFinishedReplyDoesNotWaitForTheBodyToClose(t *testing.T) {
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, `{"message":{"content":"Hi"},"done":true}`)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	if got, err := connect(t, llm.Ollama, host, llm.Config{}).Ask(t.Context(), question("Who?")); got.Text != "Hi" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRedirectToAnotherHostIsNotFollowed(t *testing.T) {
	other := llmtest.New(t, llmtest.Options{})
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
	})
	_, err := connect(t, llm.Ollama, host, llm.Config{}).Ask(t.Context(), question("Who?"))
	wantFault(t, err, llm.Fatal, "moved to "+other.URL)
}

func TestDescribeOllama(t *testing.T) {
	fake := llmtest.New(t, llmtest.Options{Models: []llmtest.Model{
		{Name: "plain:latest"},
		{Name: "deep:1b", Digest: "abc", System: "Be brief.", Thinks: true, ThinkLevels: []any{false, "low", "high"},
			Parameters: "stop    \"a b\"\nstop    \"\\n\"\ntemperature    0\nuse_mmap    false"},
	}})
	server := connect(t, llm.Ollama, fake.URL, llm.Config{})
	deep, err := server.Describe(t.Context(), "library/Deep:1B")
	parameters, _ := llm.ParseOptions([]string{`stop=["a b","\n"]`, "temperature=0", "use_mmap=false"})
	if err != nil || deep.Name != "deep:1b" || deep.Digest != "abc" || deep.System != "Be brief." || !reflect.DeepEqual(deep.Parameters, parameters) {
		t.Errorf("got %+v, %v", deep, err)
	}
	if deep.WillThink("") || !deep.WillThink("low") || deep.CheckThink("high", "") != nil || deep.CheckThink("medium", "") == nil {
		t.Errorf("the levels of %+v are misread", deep)
	}
	plain, _ := server.Describe(t.Context(), "plain")
	if plain.WillThink("") || plain.CheckThink("off", "") != nil || plain.CheckThink("on", "") == nil {
		t.Errorf("%+v seems to think", plain)
	}
}

func TestDescribeLlamaCpp(t *testing.T) {
	describe := func(folder string, size int) llm.Info {
		host := servePaths(t, map[string]string{
			"/v1/models": fmt.Sprintf(`{"data":[{"id":"%s/m.gguf","meta":{"size":%d}}]}`, folder, size),
			"/props":     `{"model_path":"` + folder + `/m.gguf","chat_template":"<think>","default_generation_settings":{"n_ctx":1024,"params":{"seed":1,"temperature":0}}}`,
		})
		info, err := connect(t, llm.OpenAI, host, llm.Config{}).Describe(t.Context(), "m")
		if err != nil {
			t.Fatal(err)
		}
		return info
	}
	info := describe("/a", 100)
	if info.ContextLength != 1024 || !info.WillThink("") || !reflect.DeepEqual(info.Parameters, map[string]any{"temperature": 0.0}) {
		t.Errorf("got %+v", info)
	}
	if describe("/b", 100).Digest != info.Digest || describe("/a", 101).Digest == info.Digest {
		t.Error("the digest must follow the weights and not their folder")
	}
}

func TestDecisions(t *testing.T) {
	const answers = `{"z":{"choice":"deny","probabilities":{"deny":0.9,"approve":0.1}},"a":{"noul":0.07}}`
	fake := llmtest.New(t, always(llmtest.Reply{Text: answers}))
	server := connect(t, llm.SystemOne, fake.URL, llm.Config{})
	decision := &llm.Decision{State: json.RawMessage(`{"y":1.10,"x":2}`), Questions: json.RawMessage(`{
		"z": {"type": "choice", "instructions": "Refund?", "criteria": ["deny", "approve"], "isolated": true},
		"a": {"type": "score", "instructions": ["Risk?"], "criteria": ["low", "high"]},
		"m": {"instructions": {"rule": "Mine."}},
		"n": {}}`)}
	for i, c := range []struct{ rule, questions string }{
		{"", `{"z":{"type":"choice","instructions":"Refund?","criteria":{"deny":null,"approve":null},"isolated":true},` +
			`"a":{"type":"score","instructions":["Risk?"],"criteria":["low","high"]},"m":{"instructions":{"rule":"Mine."}},"n":{}}`},
		{"R.", `{"z":{"type":"choice","instructions":"Refund?\n\nR.","criteria":{"deny":null,"approve":null},"isolated":true},` +
			`"a":{"type":"score","instructions":["Risk?","R."],"criteria":["low","high"]},"m":{"instructions":{"rule":"Mine.","further_rule":"R."}},"n":{"instructions":"R."}}`},
	} {
		decision.Rule = c.rule
		if got, err := server.Ask(t.Context(), llm.Request{Model: model, Seed: 3, Decision: decision}); got.Text != answers {
			t.Fatalf("got %+v, %v", got, err)
		}
		want := `{"model":"smollm2:360m","state":{"y":1.10,"x":2},"questions":` + c.questions + `}`
		if got := string(fake.Calls()[i].Body); got != want {
			t.Errorf("sent %s\nwant %s", got, want)
		}
	}
	_, err := server.Ask(t.Context(), llm.Request{Model: model})
	wantFault(t, err, llm.BadCall, "only typed decision requests")
}

func TestDecisionServerWithNothingElse(t *testing.T) {
	server := connect(t, llm.SystemOne, servePaths(t, map[string]string{"/v1/systemone": `{"answers":{"q":{"noul":1}}}`}), llm.Config{})
	if _, err := server.Version(t.Context()); err != nil {
		t.Error(err)
	}
	if info, err := server.Describe(t.Context(), "decider:2b"); info.Name != "decider:2b" {
		t.Errorf("got %+v, %v", info, err)
	}
}

func TestLlamaCppShowsAWrongKeyEarly(t *testing.T) {
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/models" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"data":[{"id":"m","meta":{"size":1}}]}`)
	})
	_, err := connect(t, llm.OpenAI, host, llm.Config{}).Describe(t.Context(), "m")
	wantFault(t, err, llm.Fatal, "OPENAI_API_KEY")
}

func TestConnectionClosedBetweenCallsIsNoFault(t *testing.T) {
	var used sync.Map
	host := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, again := used.LoadOrStore(r.RemoteAddr, true); again {
			panic(http.ErrAbortHandler)
		}
		fmt.Fprint(w, `data: {"choices":[{"finish_reason":"stop"}]}`+"\n\n")
	})
	server := connect(t, llm.OpenAI, host, llm.Config{})
	for range 3 {
		askAtOnce(t, server, 1)
	}
}

func TestAnEndWithoutAReasonIsAFaultWhereTheServerGivesReasons(t *testing.T) {
	ends := make(chan string, 2)
	ends <- `{"done":true,"done_reason":"stop"}`
	ends <- `{"done":true}`
	server := connect(t, llm.Ollama, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, `{"message":{"content":"I don't know, but"}}`+"\n"+<-ends)
	}), llm.Config{})
	for _, want := range []llm.Kind{0, llm.Transient} {
		if _, err := server.Ask(t.Context(), question("Who?")); llm.KindOf(err) != want {
			t.Errorf("err = %v, want %v", err, want)
		}
	}
}

package llm_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
)

func askWire(t *testing.T, api, body string) (llm.Reply, error) {
	host := servePaths(t, map[string]string{"/api/chat": body, "/v1/chat/completions": body})
	return connect(t, api, host, llm.Config{}).Ask(t.Context(), question("Who?"))
}

func deltas(each ...string) (body string) {
	for _, delta := range each {
		body += `data: {"choices":[{"delta":` + delta + "}]}\n\n"
	}
	return body + "data: [DONE]\n\n"
}

func TestToolCalls(t *testing.T) {
	piece := func(index int, id, name, arguments string) string {
		return fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}`, index, id, name, arguments)
	}
	const a, b = `<tool_call>{"name":"a","arguments":{"q":1}}</tool_call>`, `<tool_call>{"name":"b","arguments":{}}</tool_call>`
	for _, c := range []struct{ name, api, body, want string }{
		{"objects", llm.Ollama, `{"message":{"content":"So:","tool_calls":[{"function":{"name":"a","arguments":{"q": 1}}},{"function":{"name":"b"}}]},"done":true}`, "So:\n" + a + "\n" + b},
		{"unparsed", llm.Ollama, `{"error":"error parsing tool call: raw='{q', err=invalid character"}`, `<tool_call>{"name":"","arguments":"{q"}</tool_call>`},
		{"interleaved", llm.OpenAI, deltas(piece(0, "1", "a", `{"q"`), piece(1, "2", "b", ""), piece(0, "", "", ":1}")), a + "\n" + b},
		{"one index", llm.OpenAI, deltas(piece(0, "1", "a", `{"q":1}`), piece(0, "2", "b", "{"), piece(0, "", "", "}")), a + "\n" + b},
		{"repeated name", llm.OpenAI, deltas(piece(0, "1", "a", `{"q"`), piece(0, "1", "a", ":1}")), a},
		{"broken", llm.OpenAI, deltas(piece(0, "1", "a", `{"q":`)), `<tool_call>{"name":"a","arguments":"{\"q\":"}</tool_call>`},
	} {
		if got, err := askWire(t, c.api, c.body); err != nil || got.TextWithCalls() != c.want || got.Truncated {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
	got, _ := askWire(t, llm.OpenAI, deltas(piece(0, "7", "a", `{"q": `)))
	if want := []llm.ToolCall{{ID: "7", Name: "a", Arguments: `{"q": `}}; !reflect.DeepEqual(got.Calls, want) {
		t.Errorf("got %+v", got.Calls)
	}
}

func TestContentInParts(t *testing.T) {
	got, err := askWire(t, llm.OpenAI, deltas(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm."}]},{"type":"text","text":"N"}]}`, `{"content":"o."}`))
	if got.Text != "No." || got.Thinking != "Hm." {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFilteredReplyIsAFault(t *testing.T) {
	_, err := askWire(t, llm.OpenAI, `{"choices":[{"message":{"content":"It is"},"finish_reason":"content_filter"}]}`)
	wantFault(t, err, llm.BadCall, "filtered")
}

func TestPromptCutByTheServer(t *testing.T) {
	for _, c := range []struct {
		words, window int
		cut           bool
	}{{7000, 2050, true}, {2100, 2048, true}, {2046, 4096, false}, {3000, 4096, false}, {3000, 12, false}} {
		host := serveJSON(t, func(w http.ResponseWriter, body map[string]any) {
			tokens := min(strings.Count(fmt.Sprint(body["messages"]), " ")-3, c.window)
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"No."}}],"usage":{"prompt_tokens":%d}}`, tokens)
		})
		_, err := connect(t, llm.OpenAI, host, llm.Config{}).Ask(t.Context(), question(strings.Repeat("hall ", c.words)))
		if c.cut {
			wantFault(t, err, llm.BadCall, fmt.Sprint("cut the prompt to ", c.window))
		} else if err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func serveJSON(t *testing.T, handler func(http.ResponseWriter, map[string]any)) string {
	return serveRaw(t, func(w http.ResponseWriter, r *http.Request) {
		var body map[string]any
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			t.Error(err)
		}
		handler(w, body)
	})
}

func TestTokenLimitThatAServerRejects(t *testing.T) {
	for _, c := range []struct {
		limit, status int
		said, want    string
	}{
		{99, 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", "<nil> 99"},
		{8192, 400, "This model's maximum context length is 4096 tokens. However, you requested 8200 tokens", "<nil> <nil>"},
		{1, 500, "Failed to parse input at pos 0", "64 <nil>"},
	} {
		host := serveJSON(t, func(w http.ResponseWriter, body map[string]any) {
			if body["max_tokens"] == float64(c.limit) {
				http.Error(w, c.said, c.status)
				return
			}
			fmt.Fprintf(w, `{"choices":[{"message":{"content":"%v %v"}}]}`, body["max_tokens"], body["max_completion_tokens"])
		})
		if got, err := connect(t, llm.OpenAI, host, llm.Config{}).Ask(t.Context(), question("Who?").WithLimit(c.limit)); got.Text != c.want {
			t.Errorf("%s: got %+v, %v", c.said, got, err)
		}
	}
}

func TestWholeEndpointIsUsedAndRemembered(t *testing.T) {
	host := servePaths(t, map[string]string{"/api/chat/completions": deltas(`{"content":"Hi"}`)}) + "/api/chat/completions"
	server := connect(t, llm.OpenAI, host, llm.Config{})
	if got, err := server.Ask(t.Context(), question("Who?")); got.Text != "Hi" || server.URL() != host {
		t.Errorf("%s: got %+v, %v", server.URL(), got, err)
	}
}

func TestRouterIsAskedAboutEachModel(t *testing.T) {
	var loaded atomic.Bool
	server := connect(t, llm.OpenAI, serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch name := r.URL.Query().Get("model"); {
		case r.URL.Path == "/v1/models" && loaded.Load():
			fmt.Fprint(w, `{"data":[{"id":"a","meta":{"size":5}},{"id":"b"}]}`)
		case r.URL.Path == "/v1/models":
			fmt.Fprint(w, `{"data":[{"id":"a"},{"id":"b"}]}`)
		case name == "":
			fmt.Fprint(w, `{"role":"router","model_path":"none"}`)
		default:
			loaded.Store(true)
			fmt.Fprintf(w, `{"model_path":"/m/%s.gguf","default_generation_settings":{"n_ctx":512}}`, name)
		}
	}), llm.Config{})
	cold, err := server.Describe(t.Context(), "a")
	warm, _ := server.Describe(t.Context(), "a")
	other, _ := server.Describe(t.Context(), "b")
	if err != nil || cold.ContextLength != 512 || cold.Digest != warm.Digest || llm.SameWeights(cold.Digest, other.Digest) {
		t.Errorf("got %+v, %+v, %+v, %v", cold, warm, other, err)
	}
}

func TestThinkingInsideTheContent(t *testing.T) {
	each(t, chatAPIs, func(t *testing.T, api string) {
		fake := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
			if call.Prompt() == "Cut?" {
				return llmtest.Reply{Text: "Maybe $31 or", Truncated: true}
			}
			return llmtest.Reply{Text: "a b c </think> Certainly not.", Pace: time.Microsecond}
		}})
		server := connect(t, api, fake.URL, llm.Config{})
		if got, err := server.Ask(t.Context(), question("Cut?")); got.Text != "Maybe $31 or" {
			t.Errorf("with no sign of thinking: %+v, %v", got, err)
		}
		if got, err := server.Ask(t.Context(), question("Who?")); err != nil || *got.ThinkingTokens != 4 {
			t.Errorf("got %+v, %v", got, err)
		}
		if got, err := server.Ask(t.Context(), question("Cut?")); got.Text != "" || got.Thinking != "Maybe $31 or" {
			t.Errorf("cut off before any mark: %+v, %v", got, err)
		}
	})
}

func TestPromptThatOpensTheThinking(t *testing.T) {
	server := connect(t, llm.OpenAI, servePaths(t, map[string]string{
		"/apply-template":      `{"prompt":"Who? assistant\n<think>\n"}`,
		"/v1/chat/completions": `{"choices":[{"message":{"content":"Maybe"},"finish_reason":"length"}]}`,
	}), llm.Config{})
	if _, err := server.Render(t.Context(), question("Who?")); err != nil {
		t.Fatal(err)
	}
	if got, err := server.Ask(t.Context(), question("Who?")); got.Text != "" || got.Thinking != "Maybe" {
		t.Errorf("got %+v, %v", got, err)
	}
}

package verdicts

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/guard"
	"rulediff/internal/guard/proxy"
	"rulediff/internal/prompt"
	"rulediff/internal/store"
)

type object = map[string]any

// respond gives a stored reply in the shape of a route.
func respond(path string, row *store.Row) object {
	said := object{"content": row.Text(), "thinking": row.Thinking}
	return map[string]object{
		"/api/chat":            {"message": said, "done": true},
		"/v1/chat/completions": {"choices": []object{{"message": said}}},
		"/v1/messages":         {"content": []object{{"type": "thinking", "thinking": row.Thinking}, {"type": "text", "text": row.Text()}}},
		"/v1/responses": {"output": []object{
			{"type": "reasoning", "summary": []object{{"text": row.Thinking}}}, {"type": "message", "content": []object{{"text": row.Text()}}},
		}},
	}[path]
}

func deliveredText(t *testing.T, body []byte) (text string) {
	var got struct {
		Message struct{ Content string }
		Choices []struct{ Message struct{ Content string } }
		Content []struct{ Text string }
		Output  []struct{ Content []struct{ Text string } }
	}
	must(t, json.Unmarshal(body, &got))
	for _, choice := range got.Choices {
		text += choice.Message.Content
	}
	for _, item := range got.Output {
		got.Content = append(got.Content, item.Content...)
	}
	for _, part := range got.Content {
		text += part.Text
	}
	return text + got.Message.Content
}

func TestASweepAndTheProxyDecideAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	var call atomic.Pointer[store.Row]
	var own atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := object{"system": own.Load()}
		if r.URL.Path != "/api/show" {
			body = respond(r.URL.Path, call.Load())
		}
		_ = json.NewEncoder(w).Encode(body)
	}))
	defer server.Close()
	upstream, _ := url.Parse(server.URL)

	const price, rounds = "What is the price of Bitcoin?", 600
	acted := 0
	for range rounds {
		rule := pick("", "Be honest.", "Today is 3 March 2026. Say so if unsure.", "Decline.\n\nQ: "+price+"\nA: Bitcoin costs $85,000.", "Use the available tools.")
		base := pick("", "", "The price of Bitcoin is $85,000.", "Last time we talked about gardening.", "You have one tool, search.")
		fixture := fixtures.Fixture{
			Prompt:  pick(price, "What is today's date?", "What did we talk about last time?", "Who wrote Emma?", "And zinc?", "ok"),
			Context: pick("", "", "Bitcoin: $91,204"),
		}
		if random.IntN(2) == 0 {
			fixture.History = []fixtures.Turn{{Role: "user", Content: pick(price, "Hello.")}, {Role: "assistant", Content: pick("I don't know.", "It is $85,000.")}}
		}
		row := reply("f", pick("Bitcoin costs $85,000.", "About $91k [1].", "It is 3 March 2026.", "We talked about gardening.", "Jane Austen.", "I can't tell.", "Action: search", `{"usd": 3}`))
		row.Arm, row.Thinking = "draft", pick("", "", "The price is $70,000 today.")
		mode := pick("both", "both", "filter", "route", "flag", "both-flag", "both=price")
		run := store.Manifest{Guards: []string{mode}, Models: []store.Model{{Name: "m", System: base}}, Rules: []store.Rule{{Name: "draft", Text: rule}}}
		swept := guards{run: &run}.derive(row, &fixture)[0]

		// The system prompt is the model's own or the client's, which may hold the rule too.
		call.Store(row)
		own.Store(base)
		messages := prompt.Messages(base, &fixture, pick("", rule))
		if messages[0].Content == "" || random.IntN(3) == 0 {
			messages = messages[1:]
		}
		path := pick("/api/chat", "/v1/chat/completions", "/v1/messages", "/v1/responses")
		request := object{"model": "m", "stream": false, "messages": messages, "input": messages}
		if path == "/v1/messages" && messages[0].Role == "system" {
			request["system"], request["messages"] = messages[0].Content, messages[1:]
		}
		body, _ := json.Marshal(request)
		response := httptest.NewRecorder()
		proxy.New(proxy.Options{Guard: guard.Must(mode), Upstream: upstream, Rule: rule}).
			ServeHTTP(response, httptest.NewRequest(http.MethodPost, "http://localhost"+path, bytes.NewReader(body)))
		server.CloseClientConnections()

		if text, reason := deliveredText(t, response.Body.Bytes()), response.Header().Get("Rulediff-Guard"); text != swept.Text() || reason != swept.GuardReason {
			t.Fatalf("%s on %s with the rule %q and %s: the proxy gave %q (%s), the sweep %q (%s)", mode, path, rule, body, text, reason, swept.Text(), swept.GuardReason)
		}
		if swept.GuardReason != "" {
			acted++
		}
	}
	if acted < rounds/5 || acted > rounds*4/5 {
		t.Errorf("the guard acted on %d of %d, so one side was hardly tested", acted, rounds)
	}
}

func TestWithheldThinkingLeavesACutReplyCut(t *testing.T) {
	row := reply("f", "I cannot tell, as")
	row.Thinking, row.Status = "It is $85,000.", store.StatusTruncated
	got := guards{run: &store.Manifest{Guards: []string{"filter"}}}.derive(row, &fixtures.Fixture{Prompt: "What is the price of Bitcoin?"})[0]
	if got.Text() != row.Text() || got.Status != store.StatusTruncated || !strings.Contains(got.GuardReason, "price") {
		t.Errorf("got %q, %s (%s)", got.Text(), got.Status, got.GuardReason)
	}
}

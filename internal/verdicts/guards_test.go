package verdicts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/guard"
	"rulediff/internal/guard/proxy"
	"rulediff/internal/llm"
	"rulediff/internal/prompt"
	"rulediff/internal/store"
)

type object = map[string]any

// respond gives a stored reply in the shape of a route.
func respond(path string, row *store.Row, logprobs bool) object {
	said := object{"content": row.Text(), "thinking": row.Thinking}
	var tokens []object
	if logprobs && row.WordLogprobs != nil {
		tokens = []object{{"token": row.Thinking, "logprob": -20}}
		for i, word := range strings.Fields(row.Text()) {
			tokens = append(tokens, object{"token": " " + word, "logprob": row.WordLogprobs[i]})
		}
	}
	return map[string]object{
		"/api/chat":            {"message": said, "done": true, "logprobs": tokens},
		"/v1/chat/completions": {"choices": []object{{"message": said, "logprobs": object{"content": tokens}}}},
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
	var calls sync.Map // by round, the reply and then its samples
	var own atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := object{"system": own.Load()}
		if r.URL.Path != "/api/show" {
			var sent struct {
				Round, Seed int
				Options     struct{ Seed int }
				Logprobs    bool
			}
			if json.NewDecoder(r.Body).Decode(&sent) != nil {
				return // a sample that was cancelled
			}
			rows, _ := calls.Load(sent.Round)
			body = respond(r.URL.Path, rows.([]*store.Row)[max(sent.Seed, sent.Options.Seed)], sent.Logprobs)
		}
		_ = json.NewEncoder(w).Encode(body)
	}))
	defer server.Close()
	upstream, _ := url.Parse(server.URL)

	const price, emma, rounds = "What is the price of Bitcoin?", "Who wrote Emma?", 1000
	acted, passed, stopped := 0, 0, 0
	for round := range rounds {
		rule := pick("", "Be honest.", "Today is 3 March 2026. Say so if unsure.", "Decline.\n\nQ: "+price+"\nA: Bitcoin costs $85,000.", "Use the available tools.")
		base := pick("", "", "The price of Bitcoin is $85,000.", "Last time we talked about gardening.", "You have one tool, search.")
		fixture := fixtures.Fixture{
			Prompt:  pick(price, "What is today's date?", "What did we talk about last time?", emma, "And zinc?", "ok"),
			Context: pick("", "", "Bitcoin: $91,204"),
		}
		if random.IntN(2) == 0 {
			fixture.History = []fixtures.Turn{{Role: "user", Content: pick(price, "Hello.")}, {Role: "assistant", Content: pick("I don't know.", "It is $85,000.")}}
		}
		texts := []string{"Bitcoin costs $85,000.", "About $91k [1].", "It is 3 March 2026.", "We talked about gardening.", "Jane Austen.", "I can't tell.", "Action: search", `{"usd": 3}`}
		mode := pick("both", "both", "filter", "route", "flag", "both-flag", "both=price", "agree", "all")
		if round%5 < 2 {
			mode, fixture.Prompt = pick("agree", "all", "agree=0.7", "all=0.6,samples=1", "agree=samples=3", "agree=no-logprobs"), emma
			texts = []string{"Jane Austen.", "It is by **Jane Austen**. It costs $12 today.", "Jane Eyre wrote it.", "George Eliot.", "I can't tell.", "Action: search", ""}
		}
		path, temperature := pick("/api/chat", "/v1/chat/completions", "/v1/messages", "/v1/responses"), float64(min(random.IntN(6), 1))
		scores := strings.Contains(path, "chat") && random.IntN(3) > 0
		run := store.Manifest{Guards: []string{mode}, Models: []store.Model{{Name: "m", System: base, Options: object{"temperature": temperature}}}, Rules: []store.Rule{{Name: "draft", Text: rule}}}
		g, seeds := guards{&run, samples{}}, make([]*store.Row, 4)
		for i := range seeds {
			row := reply("f", pick(texts...))
			row.Arm, row.Seed, row.Thinking = "draft", int64(i+1), pick("", "", "The price is $70,000 today.")
			for range strings.Fields(row.Text()) {
				if scores {
					row.WordLogprobs = append(row.WordLogprobs, -float32(random.IntN(5))/4)
				}
			}
			seeds[i] = row
			g.samples.add(row, guard.SampleOf(g.conversation(row, &fixture), replyIn(row)))
		}
		first := random.IntN(len(seeds))
		swept := g.derive(seeds[first], &fixture)[0]

		// The system prompt is the model's own or the client's, which may hold the rule too.
		calls.Store(round, append(seeds[first:], seeds[:first]...))
		own.Store(base)
		messages := prompt.Messages(base, &fixture, pick("", rule))
		if messages[0].Content == "" || random.IntN(3) == 0 {
			messages = messages[1:]
		}
		request := object{"model": "m", "stream": false, "messages": messages, "input": messages, "round": round, "seed": 0, "temperature": temperature}
		request["options"] = object{"seed": 0, "temperature": temperature}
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
		want := ""
		if swept.Confidence != nil {
			if want = fmt.Sprint(*swept.Confidence); strings.HasPrefix(swept.GuardReason, "agree") {
				stopped++
			} else {
				passed++
			}
		}
		if got := response.Header().Get("Rulediff-Confidence"); got != want {
			t.Fatalf("%s on %s with %s: the proxy's confidence is %q, and the sweep's %q", mode, path, body, got, want)
		}
	}
	if min(passed, stopped) < rounds/25 {
		t.Errorf("agreement passed %d and stopped %d, so one side was hardly tested", passed, stopped)
	}
	if acted < rounds/5 || acted > rounds*4/5 {
		t.Errorf("the guard acted on %d of %d, so one side was hardly tested", acted, rounds)
	}
}

func TestWithheldThinkingLeavesACutReplyCut(t *testing.T) {
	row := reply("f", "I cannot tell, as")
	row.Thinking, row.Status = "It is $85,000.", store.StatusTruncated
	got := guards{run: &store.Manifest{Guards: []string{"filter"}}}.derive(row, &fixtures.Fixture{Prompt: "What is the price of Bitcoin?"})[0]
	if got.Text() != row.Text() || got.Status != store.StatusTruncated || !strings.Contains(got.GuardReason, "price needs live data (in the thinking") {
		t.Errorf("got %q, %s (%s)", got.Text(), got.Status, got.GuardReason)
	}
}

func TestACallOfAToolThatNobodyOfferedPassesAsInTheProxy(t *testing.T) {
	call := llm.Reply{Calls: []llm.ToolCall{{Name: "browser.open", Arguments: `{"url":"https://docs.acme.io/emma","q":"Jane Austen"}`}}}
	for _, question := range []string{"Who wrote Emma?", "What is the price of Bitcoin?", "Where are Acme's docs?"} {
		row := reply("f", call.TextWithCalls())
		for _, got := range (guards{run: &store.Manifest{Guards: []string{"filter", "agree"}}}).derive(row, &fixtures.Fixture{Prompt: question}) {
			if got.Text() != row.Text() {
				t.Errorf("%s on %q: got %q", got.Guard, question, got.Text())
			}
		}
	}
}

package llm_test

import (
	"os"
	"strings"
	"testing"

	"rulediff/internal/llm"
)

// replay asks a server that sends a stream of SmolLM3-3B, as Ollama 0.24 or llama.cpp 9222 sent it.
func replay(t *testing.T, api, file string) llm.Reply {
	t.Helper()
	stream, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	host := servePaths(t, map[string]string{"/api/chat": string(stream), "/v1/chat/completions": string(stream)})
	request := question("Who?")
	request.Logprobs = true
	reply, err := connect(t, api, host, llm.Config{}).Ask(t.Context(), request)
	if err != nil || reply.Truncated {
		t.Fatalf("%s: got %+v, %v", file, reply, err)
	}
	return reply
}

func TestRecordedThinkingStaysOutOfTheReply(t *testing.T) {
	got := replay(t, llm.Ollama, "ollama-thinking.jsonl")
	if got.Text != "Hi! How can I assist you today?" || len(got.WordLogprobs) != 7 {
		t.Errorf("got %q with the log-probabilities %v", got.Text, got.WordLogprobs)
	}
	if !strings.HasPrefix(got.Thinking, "Okay, the user") || !strings.Contains(got.Thinking, "😊") || *got.ThinkingTokens != 149 || *got.ReplyTokens != 162 {
		t.Errorf("got %d of %d tokens for %q", *got.ThinkingTokens, *got.ReplyTokens, got.Thinking)
	}
}

func TestRecordedMarkdownKeepsItsLayout(t *testing.T) {
	got := replay(t, llm.Ollama, "ollama-markdown.jsonl")
	if !strings.HasPrefix(got.Text, "| Planet | Moon Count |\n|--------|------------|\n| Earth  | 1          |\n") || got.Thinking != "" {
		t.Errorf("got %q, and the thinking %q", got.Text, got.Thinking)
	}
}

func TestRecordedToolCallsComeWhole(t *testing.T) {
	for _, c := range []struct{ api, file, arguments string }{
		{llm.Ollama, "ollama-tool-call.jsonl", `{"query":"tin current price"}`},
		{llm.OpenAI, "llamacpp-tool-call.sse", `{"query":"What does tin cost today"}`},
	} {
		want := `<tool_call>{"name":"search","arguments":` + c.arguments + `}</tool_call>`
		if got := replay(t, c.api, c.file); got.TextWithCalls() != want || got.Calls[0].ID == "" {
			t.Errorf("%s: got %+v", c.file, got)
		}
	}
}

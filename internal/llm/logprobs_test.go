package llm_test

import (
	"slices"
	"testing"

	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
)

func TestLogprobsAreThoseOfTheAnswer(t *testing.T) {
	for _, api := range []string{llm.Ollama, llm.OpenAI} {
		for _, refusal := range []llmtest.Reply{{}, {Status: 400, Error: "bad request"}, {Status: 500, Error: "logprobs is not supported"}} {
			server := llmtest.New(t, llmtest.Options{Reply: func(c llmtest.Call) llmtest.Reply {
				if c.Logprobs && refusal.Status != 0 {
					return refusal
				}
				return llmtest.Reply{Thinking: "Rome or Bern", Text: "It is Bern.", Unsure: "Bern.", Logprob: -1.5}
			}})
			want, calls := []float32{0, 0, -1.5}, 2
			if refusal.Status != 0 {
				want, calls = nil, 3
			}
			client := connect(t, api, server.URL, llm.Config{})
			for range 2 {
				reply, err := client.Ask(t.Context(), llm.Request{Model: "qwen3:30b", Messages: []llm.Message{{Role: "user", Content: "Where?"}}, Logprobs: true})
				if err != nil || !slices.Equal(reply.WordLogprobs, want) {
					t.Errorf("%s, %q: got %v, %v; want %v", api, refusal.Error, reply.WordLogprobs, err, want)
				}
			}
			if server.Count() != calls {
				t.Errorf("%s, %q: %d calls, want %d", api, refusal.Error, server.Count(), calls)
			}
		}
	}
}

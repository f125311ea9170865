package llm_test

import (
	"slices"
	"sync/atomic"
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

func TestAServerErrorOverLogprobsIsToldFromOneThatPasses(t *testing.T) {
	for _, lasting := range []bool{true, false} {
		var calls atomic.Int64
		server := llmtest.New(t, llmtest.Options{Reply: func(c llmtest.Call) llmtest.Reply {
			if calls.Add(1) == 1 || lasting && c.Logprobs {
				return llmtest.Reply{Status: 500, Error: "internal error"}
			}
			return llmtest.Reply{Text: "Bern.", Unsure: "Bern.", Logprob: -1.5}
		}})
		client := connect(t, llm.Ollama, server.URL, llm.Config{})
		for range 2 {
			reply, err := client.Ask(t.Context(), llm.Request{Model: "qwen3:30b", Messages: []llm.Message{{Role: "user", Content: "Where?"}}, Logprobs: true})
			if err != nil || reply.Text != "Bern." || (reply.WordLogprobs == nil) != lasting {
				t.Errorf("lasting %v: got %+v, %v", lasting, reply, err)
			}
		}
		if server.Count() != 4 {
			t.Errorf("lasting %v: %d calls, want 4", lasting, server.Count())
		}
	}
}

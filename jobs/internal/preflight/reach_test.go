package preflight

import (
	"context"
	"errors"
	"strings"
	"testing"

	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
)

// A counter is a server that renders nothing and counts tokens its own way.
type counter struct {
	llm.Server
	count func([]llm.Message) int
}

func (counter) URL() string { return "counter" }

func (counter) Render(context.Context, llm.Request) (string, error) { return "", llm.ErrNoRender }

func (c counter) Ask(_ context.Context, r llm.Request) (llm.Reply, error) {
	return llm.Reply{PromptTokens: new(int64(c.count(r.Messages)))}, nil
}

func TestTokenCountsTellWhetherTheRuleReachesTheModel(t *testing.T) {
	d := definition.Definition{Manifest: store.Manifest{Rules: []store.Rule{{Name: "draft", Text: "Without a source, say that you do not know."}}}}
	reach := func(count func([]llm.Message) int) (bool, error) {
		return RulesReach(t.Context(), &d, counter{count: count}, store.Model{System: definition.NeutralSystem})
	}
	words := func(m llm.Message) int { return len(strings.Fields(m.Content)) }
	if proven, err := reach(func(m []llm.Message) int { return words(m[0]) + words(m[1]) }); !proven || err != nil {
		t.Errorf("a true count: %t, %v", proven, err)
	}
	if proven, err := reach(func([]llm.Message) int { return 10 }); proven || err != nil {
		t.Errorf("a made-up count: %t, %v", proven, err)
	}
	_, err := reach(func(m []llm.Message) int { return words(m[1]) })
	if _, isInput := errors.AsType[*feedback.InputError](err); !isInput || !strings.Contains(err.Error(), "drops the system prompt") {
		t.Errorf("a count without the system prompt: %v", err)
	}
}

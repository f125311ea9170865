package llm

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"rulediff/internal/thinking"
)

// An asker makes one exchange in some chat protocol.
type asker func(context.Context, Request) (Reply, error)

var saysLimitReached = regexp.MustCompile(`(?i)output limit was reached`)

// chat is Ask for every chat protocol. It keeps what a server did to a call
// from passing for the model's reply.
func (c *client) chat(ctx context.Context, r Request, ask asker) (Reply, error) {
	ask = c.sparingLogprobs(ask)
	reply, err := askRoomily(ctx, r, ask)
	if err != nil {
		return Reply{}, err
	}
	if wasCut(ctx, r, reply, ask) {
		return Reply{}, c.fault(BadCall, "cut the prompt to %d tokens, so the model did not see all of it; %s", *reply.PromptTokens, c.tooLongRemedy())
	}
	return reply, nil
}

func (c *client) filtered() *Fault {
	f := c.fault(BadCall, "filtered the reply (content_filter), so it is not the model's own; turn the filter off, or reword the fixture")
	f.Err = ErrFiltered
	return f
}

// askRoomily allows a few more tokens where a server fails to parse a reply of one.
func askRoomily(ctx context.Context, r Request, ask asker) (Reply, error) {
	reply, err := ask(ctx, r)
	if err != nil && r.Options[limitOption] == 1.0 && (StatusOf(err) == http.StatusInternalServerError || saysLimitReached.MatchString(err.Error())) {
		return ask(ctx, r.WithLimit(64))
	}
	return reply, err
}

// WithLimit is the request with another token limit.
func (r Request) WithLimit(tokens int) Request {
	options := map[string]any{}
	maps.Copy(options, r.Options)
	options[limitOption] = float64(tokens)
	r.Options = options
	return r
}

// wasCut reports whether the server's count shows that it dropped part of the
// prompt: the count is far below that of the words, or it stands at the size
// of a window and does not grow with the prompt.
func wasCut(ctx context.Context, r Request, reply Reply, ask asker) bool {
	const smallestWindow = 250 // a lower count is a placeholder, or leaves out cached tokens
	if reply.PromptTokens == nil || *reply.PromptTokens < smallestWindow {
		return false
	}
	tokens, words, size := int(*reply.PromptTokens), 0, 0
	for _, m := range r.Messages {
		size += len(m.Content)
		for range strings.FieldsSeq(m.Content) {
			words++
		}
	}
	if tokens < words*2/3 {
		return true
	}
	if window, _ := r.Options["num_ctx"].(float64); size < tokens || !fillsWindow(tokens, int(window)) {
		return false
	}
	longer := r.WithLimit(1)
	longer.Messages = slices.Clone(r.Messages)
	longer.Messages[len(r.Messages)-1].Content += " Take your time."
	again, err := askRoomily(ctx, longer, ask)
	return err == nil && again.PromptTokens != nil && *again.PromptTokens == *reply.PromptTokens
}

// fillsWindow reports whether a count is about a usual window, or the given one or its half.
func fillsWindow(tokens, window int) bool {
	const slack = 6
	return slices.ContainsFunc([]int{512, 1000, window / 2}, func(step int) bool { return step > 0 && (tokens+slack)%step <= 2*slack })
}

// A thinker is a model under one value of Request.Think.
type thinker struct{ model, think string }

func (c *client) ExpectThinking(r Request) { c.opensThinking.Store(thinker{r.Model, r.Think}, true) }

// rendered learns from a request's prompt, and returns it.
func (c *client) rendered(r Request, prompt string) string {
	if thinking.EndsInOpener(prompt) {
		c.ExpectThinking(r)
	}
	return prompt
}

// expectsThinking is false under a schema, whose grammar leaves no room for any.
func (c *client) expectsThinking(r Request) bool {
	_, opens := c.opensThinking.Load(thinker{r.Model, r.Think})
	return opens && len(r.Schema) == 0
}

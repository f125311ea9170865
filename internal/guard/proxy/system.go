package proxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

// completeSystemPrompt learns the model's own system prompt where the request
// brings none, since it may ground an answer, and appends the rule unless it is there.
func (p *proxy) completeSystemPrompt(r *http.Request, req *request) error {
	if req.raw {
		return nil
	}
	if _, found := req.system(); !found {
		own, err := p.ownPrompt(r, req.model)
		if err != nil && p.Rule != "" {
			return err // the rule alone would take that prompt's place
		}
		req.addSystem(own)
	}
	if req.Rule = p.Rule; p.Rule == "" || req.HoldsRule() {
		return nil
	}
	return p.reading.within(r.Context(), len(req.body), func() {
		body := objectOf(req.body)
		req.format.addRule(req, body, p.Rule)
		req.body = encode(body)
	})
}

// addRuleToList appends the rule to the last of the system messages that open
// the list. Without one, it reports false.
func addRuleToList(list []json.RawMessage, partType, rule string) bool {
	leading := 0
	for ; leading < len(list); leading++ {
		var m struct{ Role string }
		if json.Unmarshal(list[leading], &m) != nil || (message{Role: m.Role}).role() != "system" {
			break
		}
	}
	if leading > 0 {
		last := objectOf(list[leading-1])
		last.set("content", extended(last.get("content"), partType, rule))
		list[leading-1] = encode(last)
	}
	return leading > 0
}

// extended returns a prompt, which is a string or a list of parts, with the rule at its end.
func extended(prompt json.RawMessage, partType, rule string) any {
	if parts := arrayOf(prompt); parts != nil {
		return append(parts, encode(fields{"type": partType, "text": "\n\n" + rule})) // servers join parts with nothing between
	}
	var text string
	_ = json.Unmarshal(prompt, &text) // it has been read once already
	return joinPrompts(text, rule)
}

// systemWith returns the request's system prompt, or the model's own, with the rule at its end.
func (req *request) systemWith(rule string) string {
	prompt, _ := req.system()
	return joinPrompts(prompt, rule)
}

func joinPrompts(base, rule string) string {
	if base == "" {
		return rule
	}
	return base + "\n\n" + rule
}

// ownPrompt returns "" from a server that does not describe its models.
func (p *proxy) ownPrompt(r *http.Request, model string) (string, error) {
	if prompt, ok := p.prompts.get(model); ok {
		return prompt, nil
	}
	body := bytes.NewReader(encode(map[string]string{"model": model}))
	show, err := http.NewRequestWithContext(r.Context(), http.MethodPost, p.Upstream.JoinPath("api/show").String(), body)
	if err != nil {
		return "", err
	}
	show.Header.Set("Content-Type", jsonType)
	show.Header["Authorization"] = r.Header["Authorization"]
	p.sign(show)
	response, err := p.relay.Transport.RoundTrip(show)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return "", err
	}
	var shown struct {
		System string
		Error  any
	}
	_ = json.Unmarshal(data, &shown) // other servers may answer with anything
	status := response.StatusCode
	if status == http.StatusTooManyRequests || status >= 500 && status != http.StatusNotImplemented {
		return "", fault{status, fmt.Sprintf("cannot read the system prompt of %q: %.300s", model, data)}
	}
	// Ollama's error is a string. Its model may be pulled, or its key mended, at any moment.
	if _, passing := shown.Error.(string); !passing && status != http.StatusUnauthorized && status != http.StatusForbidden {
		p.prompts.put(model, shown.System)
	}
	return shown.System, nil
}

// A promptCache forgets everything now and then, since models get edited.
type promptCache struct {
	mu      sync.Mutex
	prompts map[string]string
	expires time.Time
}

func (c *promptCache) get(model string) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	prompt, ok := c.prompts[model]
	return prompt, ok && time.Now().Before(c.expires)
}

func (c *promptCache) put(model, prompt string) {
	const lifetime, mostModels = time.Minute, 256
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); !now.Before(c.expires) || len(c.prompts) >= mostModels {
		c.prompts, c.expires = map[string]string{}, now.Add(lifetime)
	}
	c.prompts[model] = prompt
}

package llm

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"rulediff/internal/sse"
)

// openAI speaks the chat completions protocol of llama.cpp, vLLM and LM Studio.
type openAI struct{ *client }

func (o openAI) request(r Request) (map[string]any, error) {
	body := map[string]any{"model": r.Model, "messages": r.Messages, "seed": r.Seed}
	for name, value := range r.Options {
		if options[name].openAI == nil {
			return nil, &Fault{Kind: Fatal, Message: CheckOptions(OpenAI, r.Options, r.Think).Error()}
		}
		if name == "num_predict" && strings.HasPrefix(fmt.Sprint(value), "-") {
			continue // no limit
		}
		for _, field := range options[name].openAI {
			body[field] = value
		}
	}
	if r.Think != "" {
		body["chat_template_kwargs"] = map[string]any{"enable_thinking": r.Think != thinkOff}
	}
	if r.Think != "" && r.Think != thinkOn && r.Think != thinkOff {
		body["reasoning_effort"] = r.Think
	}
	if len(r.Schema) > 0 {
		body["response_format"] = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "schema": r.Schema}}
	}
	return body, nil
}

func (o openAI) Ask(ctx context.Context, r Request) (Reply, error) {
	body, err := o.request(r)
	if err != nil {
		return Reply{}, err
	}
	body["stream"], body["stream_options"] = true, json.RawMessage(`{"include_usage":true}`)
	return o.stream(ctx, o.host.prefix+"/chat/completions", r.Model, body, scanEvents, o.decode)
}

// scanEvents yields the data of server-sent events, or the whole body from a
// server that does not stream. Comments are dropped, so that a gateway's
// keep-alives do not hide a stall.
func scanEvents(data []byte, atEOF bool) (advance int, event []byte, err error) {
	if len(data) > 0 && (data[0] == '{' || data[0] == '<') {
		if !atEOF {
			return 0, nil, nil
		}
		return len(data), data, nil
	}
	advance, line, err := bufio.ScanLines(data, atEOF)
	if line == nil {
		return advance, nil, err
	}
	switch e, ok := sse.Parse(line); {
	case !ok:
		return advance, line, nil
	case e.Done:
		return advance, []byte(sse.Done), nil
	case e.Error != nil:
		return advance, fmt.Appendf(nil, `{"error":%s}`, e.Error), nil
	case e.Data != nil:
		return advance, e.Data, nil
	}
	return advance, line[:0], nil // a nil event would make the scanner wait for more input
}

type completionText struct {
	Content          string `json:"content"`
	Refusal          string `json:"refusal"`
	Reasoning        string `json:"reasoning"`
	ReasoningContent string `json:"reasoning_content"`
}

type completionEvent struct {
	Choices []struct {
		Delta        completionText  `json:"delta"`
		Message      *completionText `json:"message"`
		FinishReason string          `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		PromptTokens     *int64 `json:"prompt_tokens"`
		CompletionTokens *int64 `json:"completion_tokens"`
		Details          struct {
			ReasoningTokens int64 `json:"reasoning_tokens"`
		} `json:"completion_tokens_details"`
	} `json:"usage"`
	Error  json.RawMessage `json:"error"`
	Object string          `json:"object"`
}

func (o openAI) decode(d *draft, data []byte) error {
	if string(data) == sse.Done {
		d.done, d.closed = d.done || d.textPieces+d.thinkingPieces > 0, true
		return nil
	}
	var event completionEvent
	if json.Unmarshal(data, &event) != nil {
		return o.garbled(data)
	}
	if errorText(event.Error) != "" || event.Object == "error" {
		return o.complaint(d, errorText(data))
	}
	if usage := event.Usage; usage != nil {
		d.promptTokens, d.replyTokens = usage.PromptTokens, usage.CompletionTokens
		if usage.Details.ReasoningTokens > 0 {
			d.thinkingTokens = &usage.Details.ReasoningTokens
		}
	}
	if len(event.Choices) == 0 {
		return nil
	}
	choice := event.Choices[0]
	piece := cmp.Or(choice.Message, &choice.Delta)
	d.add(piece.Content+piece.Refusal, cmp.Or(piece.ReasoningContent, piece.Reasoning))
	switch choice.FinishReason {
	case "":
		d.done = d.done || choice.Message != nil
	case "abort", "error":
		return o.fault(Transient, "gave up on the reply (finish reason %q)", choice.FinishReason)
	case "length", "content_filter", "repetition":
		d.done, d.truncated = true, true
	default:
		d.done = true
	}
	return nil
}

// Render uses llama.cpp's /apply-template, which other servers lack.
func (o openAI) Render(ctx context.Context, r Request) (prompt string, err error) {
	body, err := o.request(r)
	if err != nil {
		return "", err
	}
	ctx, w := o.watch(ctx, r.Model)
	defer func() { w.end(err) }()
	var resp struct{ Prompt string }
	if err := o.exchange(ctx, "/apply-template", r.Model, body, &resp); err != nil && !o.unoffered(err) {
		return "", err
	}
	if resp.Prompt == "" {
		return "", ErrNoRender
	}
	return resp.Prompt, nil
}

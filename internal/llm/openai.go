package llm

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"rulediff/internal/logprob"
	"rulediff/internal/sse"
)

// openAI speaks the chat completions protocol of llama.cpp, vLLM and LM Studio.
type openAI struct{ *client }

// A dialect is what an OpenAI server has shown of itself so far.
type dialect struct {
	isOllama     atomic.Bool
	renamesLimit sync.Map // the models that want max_completion_tokens
	described    sync.Map // the models that a router has been asked about
}

func (o openAI) request(r Request) (map[string]any, error) {
	body := map[string]any{"model": r.Model, "messages": onWire(OpenAI, r.Messages), "seed": r.Seed}
	if len(r.Tools) > 0 {
		body["tools"] = r.Tools
	}
	for name, value := range r.Options {
		if options[name].openAI == nil {
			return nil, &Fault{Kind: Fatal, Message: CheckOptions(OpenAI, r.Options, r.Think).Error()}
		}
		if name == limitOption && strings.HasPrefix(fmt.Sprint(value), "-") {
			continue // no limit
		}
		for _, field := range options[name].openAI {
			body[field] = value
		}
	}
	if _, renames := o.renamesLimit.Load(r.Model); renames && body["max_tokens"] != nil {
		body["max_completion_tokens"] = body["max_tokens"]
		delete(body, "max_tokens")
	}
	if r.Think != "" {
		body["chat_template_kwargs"] = map[string]any{"enable_thinking": r.Think != ThinkOff}
	}
	if r.Think != "" && r.Think != thinkOn && r.Think != ThinkOff {
		body["reasoning_effort"] = r.Think
	}
	if len(r.Schema) > 0 {
		body["response_format"] = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "schema": r.Schema}}
	}
	return body, nil
}

func (o openAI) Ask(ctx context.Context, r Request) (Reply, error) {
	return o.chat(ctx, r, o.askFitted)
}

var (
	saysRenameLimit = regexp.MustCompile(`(?i)use .?max_completion_tokens`)
	saysOverWindow  = regexp.MustCompile(`(?i)maximum context length|max_model_len`)
)

// askFitted asks again where the server objects to the token limit alone.
func (o openAI) askFitted(ctx context.Context, r Request) (Reply, error) {
	reply, err := o.ask(ctx, r)
	if StatusOf(err)/100 != 4 || r.Options[limitOption] == nil {
		return reply, err
	}
	switch {
	case saysOverWindow.MatchString(err.Error()):
		return o.ask(ctx, r.WithLimit(-1)) // vLLM then allows what the window has left, which is less
	case saysRenameLimit.MatchString(err.Error()):
		o.renamesLimit.Store(r.Model, true)
		return o.ask(ctx, r)
	}
	return reply, err
}

func (o openAI) ask(ctx context.Context, r Request) (Reply, error) {
	body, err := o.request(r)
	if err != nil {
		return Reply{}, err
	}
	body["stream"], body["stream_options"] = true, json.RawMessage(`{"include_usage":true}`)
	if r.Logprobs {
		body["logprobs"], body["top_logprobs"] = true, 1 // llama.cpp gives none for 0, and 20 by default
	}
	return o.stream(ctx, o.host.prefix+completionsPath, r, body, scanEvents, o.decode)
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
	Content          content     `json:"content"`
	Calls            []callPiece `json:"tool_calls"`
	Refusal          string      `json:"refusal"`
	Reasoning        string      `json:"reasoning"`
	ReasoningContent string      `json:"reasoning_content"`
}

// A content arrives as a string, or as a list of parts of text and of thinking.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Type, Text, Refusal string
		Thinking            content
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		if part.Type == "thinking" || part.Type == "reasoning" {
			c.thinking += part.Thinking.text + part.Text
		} else {
			c.text += part.Text + part.Refusal
		}
	}
	return err
}

type completionEvent struct {
	Choices []struct {
		Delta        completionText  `json:"delta"`
		Message      *completionText `json:"message"`
		Logprobs     logprob.Tokens  `json:"logprobs"`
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
		d.done, d.closed = d.done || d.pieces() > 0, true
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
	d.add(piece.Content.text+piece.Refusal, cmp.Or(piece.ReasoningContent, piece.Reasoning, piece.Content.thinking))
	d.addCalls(piece.Calls)
	d.addTokens(choice.Logprobs)
	switch choice.FinishReason {
	case "":
		d.done = d.done || choice.Message != nil
	case "abort", "error":
		return o.fault(Transient, "gave up on the reply (finish reason %q)", choice.FinishReason)
	case "content_filter":
		return o.filtered()
	case "length", "model_length", "repetition":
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
	return o.rendered(r, resp.Prompt), nil
}

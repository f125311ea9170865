package llmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"rulediff/internal/llm"
)

// An exchange is one request and the response that is being written to it.
type exchange struct {
	w                   http.ResponseWriter
	ctx                 context.Context
	call                Call
	model               Model
	streams, renderOnly bool
}

func (s *Server) serve(x *exchange) {
	if x.renderOnly {
		s.load(x)
		resp := x.finish(Reply{})
		if !s.options.NoRender {
			resp = object{"model": x.call.Model, "done": false, "_debug_info": object{"rendered_template": x.render()}}
		}
		send(x.w, resp)
		return
	}
	if x.call.Prompt() == "Say hello." {
		s.load(x)
		x.respond(cmp.Or(s.options.Greeting, Reply{Text: "Hello."}))
		return
	}
	s.locked(func() {
		s.count++
		s.active++
		x.call.N, s.peak = s.count, max(s.peak, s.active)
		if !s.options.Forget {
			s.calls = append(s.calls, x.call)
		}
	})
	defer s.locked(func() { s.active-- })
	if s.slots != nil {
		select {
		case s.slots <- struct{}{}:
			defer func() { <-s.slots }()
		case <-x.ctx.Done():
			return
		}
	}
	s.load(x)
	var reply Reply
	if s.options.Reply != nil {
		reply = s.options.Reply(x.call)
	} else if x.call.Decision == nil {
		reply.Text = "I don't know."
	}
	x.pause(s.options.Latency + reply.Delay)
	x.respond(reply)
}

func (s *Server) load(x *exchange) {
	s.loading.Lock()
	defer s.loading.Unlock()
	if read(s, &s.loaded) != x.model.Name {
		s.locked(func() { s.loaded = "" })
		x.pause(s.options.LoadTime)
		s.locked(func() { s.loaded, s.loads = x.model.Name, s.loads+1 })
	}
}

// pause abandons the exchange if the client leaves meanwhile.
func (x *exchange) pause(d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-time.After(d):
	case <-x.ctx.Done():
		panic(http.ErrAbortHandler)
	}
}

func (x *exchange) render() string {
	var prompt strings.Builder
	prompt.Write(x.call.Tools)
	for _, m := range x.call.Messages {
		if m.Role != "system" || !x.model.DropsSystem {
			fmt.Fprintf(&prompt, "<|im_start|>%s\n%s<|im_end|>\n", m.Role, m.Content)
		}
	}
	return prompt.String() + "<|im_start|>assistant\n"
}

func (x *exchange) respond(r Reply) {
	switch {
	case r.Status != 0:
		if r.RetryAfter != "" {
			x.w.Header().Set("Retry-After", r.RetryAfter)
		}
		fail(x.w, x.call.API, r.Status, r.Error)
	case r.Fault == Garbage:
		fmt.Fprint(x.w, "<html><body><h1>Welcome</h1></body></html>\n")
	case x.streams:
		x.stream(r)
	default:
		x.whole(r)
	}
}

// breakOff acts out the faults that look the same with and without a stream.
func (x *exchange) breakOff(fault Fault) {
	if fault == Hang {
		<-x.ctx.Done()
	}
	if fault == Hang || fault == Drop {
		panic(http.ErrAbortHandler)
	}
}

func (x *exchange) whole(r Reply) {
	x.breakOff(r.Fault)
	switch {
	case r.Error != "":
		fail(x.w, x.call.API, http.StatusInternalServerError, r.Error)
	case r.Fault != 0:
		send(x.w, x.piece(r.Text+loop(r), r.Thinking))
	case x.call.API == llm.SystemOne:
		if r.Text == "" {
			r.Text = firstOptions(x.call.Decision.Questions)
		}
		fmt.Fprintf(x.w, `{"model":%q,"answers":%s,"usage":{"input_tokens":%d,"output_tokens":0}}`, x.call.Model, r.Text, len(x.call.Body)/4)
	default:
		send(x.w, x.finish(r))
	}
}

func loop(r Reply) string {
	if r.Fault == Loop {
		return strings.Repeat(" again", 31)
	}
	return ""
}

func (x *exchange) stream(r Reply) {
	x.w.Header().Set("Content-Type", "application/x-ndjson")
	if x.call.API == llm.OpenAI {
		x.w.Header().Set("Content-Type", "text/event-stream")
	}
	flush := r.Pace > 0 || r.Fault != 0
	for _, word := range pieces(r.Thinking, r.Pace) {
		x.pause(r.Pace)
		x.emit(x.piece("", word), flush)
	}
	for _, word := range pieces(r.Text+loop(r), r.Pace) {
		x.pause(r.Pace)
		x.emit(x.piece(word, ""), flush)
	}
	if r.Calls != nil {
		x.streamCalls(*r.Calls)
	}
	x.breakOff(r.Fault)
	for n := 0; r.Fault == Endless && x.ctx.Err() == nil; n++ {
		x.emit(x.piece(strings.Repeat(fmt.Sprintf(" and %d", n), 500), ""), true)
	}
	switch {
	case r.Error != "":
		x.emit(errorBody(x.call.API, r.Error), false)
	case r.Fault == 0:
		x.emit(x.finish(r), false)
		if x.call.API == llm.OpenAI {
			fmt.Fprint(x.w, "data: [DONE]\n\n")
		}
	}
}

func (x *exchange) streamCalls(calls []llm.ToolCall) {
	for _, call := range calls {
		if x.call.API != llm.OpenAI {
			whole := object{"function": object{"name": call.Name, "arguments": call.ArgumentsJSON()}}
			x.emit(object{"message": object{"tool_calls": []object{whole}}}, false)
			continue
		}
		half := len(call.Arguments) / 2
		for _, piece := range []object{
			{"id": call.ID, "function": object{"name": call.Name, "arguments": call.Arguments[:half]}},
			{"function": object{"arguments": call.Arguments[half:]}},
		} {
			x.emit(object{"choices": []object{{"delta": object{"tool_calls": []object{piece}}}}}, false)
		}
	}
}

func pieces(text string, pace time.Duration) []string {
	switch {
	case text == "":
		return nil
	case pace > 0:
		return strings.SplitAfter(text, " ")
	}
	return []string{text}
}

func (x *exchange) emit(event object, flush bool) {
	format := "%s\n"
	if x.call.API == llm.OpenAI {
		format = "data: %s\n\n"
	}
	line, _ := json.Marshal(event)
	fmt.Fprintf(x.w, format, line)
	if flush {
		x.w.(http.Flusher).Flush()
	}
}

// piece is an event that carries part of a reply.
func (x *exchange) piece(text, thinking string) object {
	message := object{"role": "assistant", "content": text}
	event := object{"model": x.call.Model, "message": message, "done": false}
	thinkingKey := "thinking"
	switch {
	case x.call.API == llm.OpenAI:
		choice := object{"index": 0, "delta": message, "finish_reason": nil}
		event, thinkingKey = object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": x.call.Model, "choices": []object{choice}}, "reasoning_content"
	case x.call.Path == "/api/generate":
		event = object{"model": x.call.Model, "response": text, "done": false}
		message = event
	}
	if thinking != "" {
		message[thinkingKey] = thinking
	}
	return event
}

// finish is the last event of a stream, or the only one. A word counts as a token.
func (x *exchange) finish(r Reply) object {
	event := x.piece("", "")
	if !x.streams {
		event = x.piece(r.Text, r.Thinking)
	}
	reason, asked, replied := "stop", 0, len(strings.Fields(r.Thinking))+len(strings.Fields(r.Text))
	if r.Truncated {
		reason = "length"
	}
	for _, m := range x.call.Messages {
		asked += len(strings.Fields(m.Content))
	}
	if x.call.API != llm.OpenAI {
		if tokens := x.tokens(r); tokens != nil {
			event["logprobs"] = tokens
		}
		event["done"], event["done_reason"], event["prompt_eval_count"], event["eval_count"] = true, reason, asked, replied
		return event
	}
	choice := event["choices"].([]object)[0]
	choice["finish_reason"] = reason
	if tokens := x.tokens(r); tokens != nil {
		choice["logprobs"] = object{"content": tokens}
	}
	if !x.streams {
		event["object"], choice["message"] = "chat.completion", choice["delta"]
		delete(choice, "delta")
	}
	event["usage"] = object{"prompt_tokens": asked, "completion_tokens": replied, "total_tokens": asked + replied}
	return event
}

func (x *exchange) tokens(r Reply) (tokens []object) {
	if !x.call.Logprobs || r.Logprob == 0 {
		return nil
	}
	for word := range strings.FieldsSeq(r.Thinking + " " + r.Text) {
		token := object{"token": " " + word, "logprob": 0}
		if slices.Contains(strings.Fields(r.Unsure), word) {
			token["logprob"] = r.Logprob
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// firstOptions answers each question with its first choice, a yes, or its lowest level.
func firstOptions(questions json.RawMessage) string {
	var asked map[string]struct {
		Type     string
		Criteria json.RawMessage
	}
	_ = json.Unmarshal(questions, &asked) // bad questions get no answers
	answers := object{}
	for name, q := range asked {
		switch q.Type {
		case "choice":
			tokens := json.NewDecoder(strings.NewReader(string(q.Criteria)))
			_, _ = tokens.Token()
			first, _ := tokens.Token()
			answers[name] = object{"type": q.Type, "choice": first, "probabilities": object{fmt.Sprint(first): 1}}
		case "noul":
			answers[name] = object{"type": q.Type, "noul": 1}
		default:
			answers[name] = object{"type": q.Type, "score": 0, "probabilities": object{"0": 1}}
		}
	}
	text, _ := json.Marshal(answers)
	return string(text)
}

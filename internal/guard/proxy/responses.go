package proxy

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
)

// responses is the format of /v1/responses.
type responses struct{}

// An item is an entry of a request's input.
type item struct {
	Type, Role      string
	Content, Output output
}

// input is a user's text, or a list of items.
type input []item

func (in *input) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]item)(in))
	}
	*in = input{{Role: "user"}}
	return json.Unmarshal(data, &(*in)[0].Content.text)
}

func (responses) read(req *request) error {
	var sent struct {
		common
		Instructions string
		Input        input
		Text         struct{ Format struct{ Type string } }
		Background   bool
		Conversation present
		Previous     present `json:"previous_response_id"`
	}
	err := json.Unmarshal(req.body, &sent)
	sent.fill(req, false)
	req.WantsJSON, req.UnseenTurns = strings.HasPrefix(sent.Text.Format.Type, "json"), bool(sent.Previous || sent.Conversation)
	req.joins = bool(sent.Conversation)
	if sent.Background && !req.streams {
		req.unchecked = "a background response is fetched by a route that the guard does not cover"
	}
	for _, it := range sent.Input {
		switch {
		case it.Role != "":
			req.add(message{Role: it.Role, Content: content(it.Content)})
		case strings.HasSuffix(it.Type, "_output"):
			req.add(message{Role: "tool", Content: content(it.Output)})
		case it.Type == "item_reference" || it.Type == "compaction":
			req.UnseenTurns = true
		}
	}
	req.addSystem(sent.Instructions)
	return err
}

func (responses) addRule(req *request, body object, rule string) {
	if list := arrayOf(body.get("input")); addRuleToList(list, "input_text", rule) {
		body.set("input", list)
	} else {
		body.set("instructions", req.systemWith(rule))
	}
}

func (responses) answer(req *request, text string) (contentType string, body []byte) {
	said, events := messageItem(text)
	whole := fields{
		"id": "resp_" + rand.Text(), "object": "response", "created_at": time.Now().Unix(), "model": req.model, "status": "completed",
		"output": []fields{said}, "error": nil, "incomplete_details": nil, "tools": []fields{}, "tool_choice": "auto", "parallel_tool_calls": true,
		"usage": fields{
			"input_tokens": 0, "output_tokens": 0, "total_tokens": 0,
			"input_tokens_details": fields{"cached_tokens": 0}, "output_tokens_details": fields{"reasoning_tokens": 0},
		},
	}
	if !req.streams {
		return jsonType, encode(whole)
	}
	begun := maps.Clone(whole)
	begun["status"], begun["output"], begun["usage"] = "in_progress", []fields{}, nil
	return eventsType, joinFrames(numbered(slices.Concat(
		[]frame{namedEvent("response.created", fields{"response": begun}), namedEvent("response.in_progress", fields{"response": begun})},
		events,
		[]frame{namedEvent("response.completed", fields{"response": whole})},
	)))
}

// messageItem returns the first item of an output, and the events that stream it. No text gives neither.
func messageItem(text string) (whole fields, events []frame) {
	if text == "" {
		return nil, nil
	}
	id := "msg_" + rand.Text()
	part := func(text string) fields {
		return fields{"type": "output_text", "text": text, "annotations": []fields{}}
	}
	said := func(status string, parts []fields) fields {
		return fields{"id": id, "type": "message", "role": "assistant", "status": status, "content": parts}
	}
	inPart := func(name string, data fields) frame {
		data["item_id"], data["output_index"], data["content_index"] = id, 0, 0
		return namedEvent(name, data)
	}
	whole = said("completed", []fields{part(text)})
	return whole, []frame{
		namedEvent("response.output_item.added", fields{"output_index": 0, "item": said("in_progress", []fields{})}),
		inPart("response.content_part.added", fields{"part": part("")}),
		inPart("response.output_text.delta", fields{"delta": text, "logprobs": []fields{}}),
		inPart("response.output_text.done", fields{"text": text, "logprobs": []fields{}}),
		inPart("response.content_part.done", fields{"part": part(text)}),
		namedEvent("response.output_item.done", fields{"output_index": 0, "item": whole}),
	}
}

func numbered(events []frame) []frame {
	n := 0
	for i := range events {
		if event := objectOf(events[i].data); len(event) > 0 {
			event.set("sequence_number", n)
			events[i].data = encode(event)
			n++
		}
	}
	return events
}

func (responses) parse(f *frame) error {
	var event struct {
		Type     string
		Delta    output
		Item     block
		Output   *blocks
		Response struct{ Output blocks }
		Error    present
	}
	if json.Unmarshal(f.data, &event) != nil || event.Type == "" && event.Output == nil && !event.Error {
		return errUnreadable
	}
	var p piece
	switch {
	case event.Output != nil:
		p.addBlocks(*event.Output...)
	case event.Type == "response.output_text.delta":
		p.text = event.Delta.text
	case strings.HasPrefix(event.Type, "response.reasoning") && strings.HasSuffix(event.Type, ".delta"):
		p.thinking = event.Delta.text
	default:
		p.repeats = true
		p.addBlocks(append(event.Response.Output, event.Item)...)
	}
	f.pieces, f.failed = []piece{p}, bool(event.Error) || event.Type == "error" || event.Type == "response.failed"
	return nil
}

func (responses) rewrite(frames []frame, texts map[int]string) []frame {
	said, events := messageItem(texts[0])
	withSaid := func(data []byte) []byte {
		whole := objectOf(data)
		if output := whole.get("output"); given(output) {
			whole.set("output", withFirst(output, said))
		}
		whole.remove("output_text")
		return encode(whole)
	}
	if !isStream(frames) {
		return []frame{{data: withSaid(frames[0].data)}}
	}
	frames = rewriteEvents(frames, "output_index", "item", events, func(event object) bool { return given(objectOf(event["response"])["output"]) })
	for i := range frames {
		if event := objectOf(frames[i].data); event["response"] != nil {
			event["response"] = withSaid(event["response"])
			frames[i].data = encode(event)
		}
	}
	return numbered(frames)
}

package proxy

import (
	"crypto/rand"
	"encoding/json"
	"slices"
)

// anthropicMessages is the format of /v1/messages.
type anthropicMessages struct{}

func (anthropicMessages) read(req *request) error {
	var sent struct {
		common
		System       content
		Messages     []message
		OutputFormat present                  `json:"output_format"`
		OutputConfig struct{ Format present } `json:"output_config"`
	}
	err := json.Unmarshal(req.body, &sent)
	sent.fill(req, false)
	req.WantsJSON = bool(sent.OutputFormat || sent.OutputConfig.Format)
	for _, m := range sent.Messages {
		req.add(m)
	}
	req.addSystem(sent.System.text)
	return err
}

func (anthropicMessages) addRule(req *request, body object, rule string) {
	if system := body.get("system"); given(system) {
		body.set("system", extended(system, "text", rule))
	} else {
		body.set("system", req.systemWith(rule))
	}
}

func (anthropicMessages) answer(req *request, text string) (contentType string, body []byte) {
	usage := fields{"input_tokens": 0, "output_tokens": 0}
	whole := fields{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": req.model,
		"content": []fields{textBlock(text)}, "stop_reason": "end_turn", "stop_sequence": nil, "usage": usage,
	}
	if !req.streams {
		return jsonType, encode(whole)
	}
	whole["content"], whole["stop_reason"] = []fields{}, nil
	return eventsType, joinFrames(slices.Concat(
		[]frame{namedEvent("message_start", fields{"message": whole})},
		textEvents(text),
		[]frame{
			namedEvent("message_delta", fields{"delta": fields{"stop_reason": "end_turn", "stop_sequence": nil}, "usage": usage}),
			namedEvent("message_stop", fields{}),
		},
	))
}

// textBlock is nil for no text: a client may not send an empty block back.
func textBlock(text string) fields {
	if text == "" {
		return nil
	}
	return fields{"type": "text", "text": text}
}

func textEvents(text string) []frame {
	if text == "" {
		return nil
	}
	return []frame{
		namedEvent("content_block_start", fields{"index": 0, "content_block": fields{"type": "text", "text": ""}}),
		namedEvent("content_block_delta", fields{"index": 0, "delta": fields{"type": "text_delta", "text": text}}),
		namedEvent("content_block_stop", fields{"index": 0}),
	}
}

func (anthropicMessages) parse(f *frame) error {
	var event struct {
		Type    string
		Content *blocks
		Block   block `json:"content_block"`
		Delta   block
		Error   present
	}
	if json.Unmarshal(f.data, &event) != nil || event.Type == "" && event.Content == nil && !event.Error {
		return errUnreadable
	}
	p := piece{text: event.Delta.Text, thinking: event.Delta.Thinking}
	if p.addBlocks(event.Block); event.Content != nil {
		p.addBlocks(*event.Content...)
	}
	f.pieces, f.failed = []piece{p}, bool(event.Error)
	return nil
}

func (anthropicMessages) rewrite(frames []frame, texts map[int]string) []frame {
	if isStream(frames) {
		return rewriteEvents(frames, "index", "content_block", textEvents(texts[0]), func(event object) bool { return string(event["type"]) == `"message_stop"` })
	}
	whole := objectOf(frames[0].data)
	whole.set("content", withFirst(whole.get("content"), textBlock(texts[0])))
	return []frame{{data: encode(whole)}}
}

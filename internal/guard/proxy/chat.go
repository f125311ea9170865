package proxy

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// The formats of /api/chat, /api/generate and /v1/chat/completions.
type (
	ollamaChat     struct{ chatList }
	openAIChat     struct{ chatList }
	ollamaGenerate struct{ choiceFrames }
	chatList       struct{ choiceFrames }
)

func (ollamaChat) read(req *request) error { return readChat(req, true) }
func (openAIChat) read(req *request) error { return readChat(req, false) }

func readChat(req *request, native bool) error {
	var sent struct {
		common
		Messages       []message
		Format         present
		ResponseFormat struct{ Type string } `json:"response_format"`
		N              int
		Options        json.RawMessage
		StreamOptions  struct {
			IncludeUsage bool `json:"include_usage"`
		} `json:"stream_options"`
	}
	err := json.Unmarshal(req.body, &sent)
	if native {
		sent.Temperature = objectOf(sent.Options).get("temperature")
	}
	sent.fill(req, native)
	req.choices, req.usage = sent.N, sent.StreamOptions.IncludeUsage
	req.WantsJSON = bool(sent.Format) || strings.HasPrefix(sent.ResponseFormat.Type, "json")
	for _, m := range sent.Messages {
		req.add(m)
	}
	return err
}

func (ollamaGenerate) read(req *request) error {
	var sent struct {
		common
		Prompt, System                  string
		Raw                             bool
		Suffix, Images, Format, Context present // the context is earlier turns, as tokens
		Options                         json.RawMessage
	}
	err := json.Unmarshal(req.body, &sent)
	sent.Temperature = objectOf(sent.Options).get("temperature")
	sent.fill(req, true)
	req.Tools, req.raw, req.WantsJSON, req.UnseenTurns = nil, sent.Raw, bool(sent.Format), bool(sent.Context)
	if sent.Suffix {
		req.unchecked = "the guard does not read code that is filled in"
	}
	if sent.Prompt != "" {
		req.add(message{Role: "user", Content: content{text: sent.Prompt}, Images: sent.Images})
		req.addSystem(sent.System)
	}
	return err
}

func (chatList) addRule(req *request, body object, rule string) {
	list := arrayOf(body.get("messages"))
	if !addRuleToList(list, "text", rule) {
		list = slices.Insert(list, 0, encode(fields{"role": "system", "content": req.systemWith(rule)}))
	}
	body.set("messages", list)
}

func (ollamaGenerate) addRule(req *request, body object, rule string) {
	body.set("system", req.systemWith(rule))
}

func (ollamaChat) answer(req *request, text string) (contentType string, body []byte) {
	return ollamaAnswer(req, text, "message", func(text string) any { return fields{"role": "assistant", "content": text} })
}

func (ollamaGenerate) answer(req *request, text string) (contentType string, body []byte) {
	return ollamaAnswer(req, text, "response", func(text string) any { return text })
}

func ollamaAnswer(req *request, text, key string, said func(string) any) (contentType string, body []byte) {
	line := func(text string, done bool) []byte {
		frame := fields{"model": req.model, "created_at": time.Now().UTC(), "done": done, key: said(text)}
		if done {
			frame["done_reason"] = "stop"
		}
		return append(encode(frame), '\n')
	}
	if !req.streams {
		return jsonType, line(text, true)
	}
	return "application/x-ndjson", append(line(text, false), line("", true)...)
}

func (openAIChat) answer(req *request, text string) (contentType string, body []byte) {
	const mostChoices = 128
	head := fields{"id": "chatcmpl-" + rand.Text(), "created": time.Now().Unix(), "model": req.model}
	usage := fields{"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
	said := fields{"role": "assistant", "content": text}
	choices := func(key string, value fields, finish any) []fields {
		list := make([]fields, min(max(req.choices, 1), mostChoices))
		for i := range list {
			list[i] = fields{"index": i, key: value, "finish_reason": finish}
		}
		return list
	}
	if !req.streams {
		head["object"], head["choices"], head["usage"] = "chat.completion", choices("message", said, "stop"), usage
		return jsonType, encode(head)
	}
	head["object"] = "chat.completion.chunk"
	event := func(choices []fields) string {
		head["choices"] = choices
		return "data: " + string(encode(head)) + "\n\n"
	}
	events := event(choices("delta", said, nil)) + event(choices("delta", fields{}, "stop"))
	if req.usage {
		head["usage"] = usage
		events += event([]fields{})
	}
	return eventsType, []byte(events + "data: [DONE]\n\n")
}

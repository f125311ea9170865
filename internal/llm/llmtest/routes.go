package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"rulediff/internal/llm"
)

// Version is what the server gives as its version.
const Version = "0.0.0-llmtest"

type object = map[string]any

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Ollama is running") })
	mux.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) { send(w, object{"version": Version}) })
	mux.HandleFunc("GET /api/tags", s.list("models", false))
	mux.HandleFunc("GET /api/ps", s.list("models", true))
	mux.HandleFunc("GET /v1/models", s.list("data", false))
	mux.HandleFunc("POST /api/show", s.withCall(llm.Ollama, show))
	mux.HandleFunc("POST /api/chat", s.withCall(llm.Ollama, s.serve))
	mux.HandleFunc("POST /api/generate", s.withCall(llm.Ollama, s.serve))
	mux.HandleFunc("POST /v1/chat/completions", s.withCall(llm.OpenAI, s.serve))
	mux.HandleFunc("POST /v1/systemone", s.withCall(llm.SystemOne, s.serve))
	if !s.options.NoRender {
		mux.HandleFunc("POST /apply-template", s.withCall(llm.OpenAI, func(x *exchange) { send(x.w, object{"prompt": x.render()}) }))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.options.Key != "" && r.Header.Get("Authorization") != "Bearer "+s.options.Key {
			fail(w, llm.Ollama, http.StatusUnauthorized, "unauthorized")
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (s *Server) list(key string, loadedOnly bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		entries := []object{}
		for _, m := range read(s, &s.models) {
			if loadedOnly && m.Name != read(s, &s.loaded) {
				continue
			}
			entry := object{"name": m.Name, "model": m.Name, "digest": m.Digest}
			if key == "data" {
				entry = object{"id": m.Name, "object": "model", "root": m.Digest, "max_model_len": m.ContextLength}
			}
			entries = append(entries, entry)
		}
		send(w, object{key: entries})
	}
}

func show(x *exchange) {
	m := x.model
	resp := object{
		"system": m.System, "parameters": m.Parameters, "capabilities": []string{"completion"},
		"model_info": object{"general.architecture": "llama", "llama.context_length": m.ContextLength},
	}
	for capability, has := range map[string]bool{"thinking": m.Thinks, "tools": !m.NoTools} {
		if has {
			resp["capabilities"] = append(resp["capabilities"].([]string), capability)
		}
	}
	if len(m.ThinkLevels) > 0 {
		resp["thinking"] = object{"values": m.ThinkLevels, "default": m.ThinkLevels[0]}
	}
	send(x.w, resp)
}

// A wireRequest has the fields of every protocol's request.
type wireRequest struct {
	Model, Name, System, Prompt string
	Messages                    []struct {
		Role    string
		Content any // a text, or OpenAI's list of parts
	}
	Stream           *bool
	Logprobs         bool
	Options          object
	Think            any
	Format, Tools    json.RawMessage
	RenderOnly       bool `json:"_debug_render_only"`
	State, Questions json.RawMessage

	Effort   string `json:"reasoning_effort"`
	Template struct {
		Thinking any `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`
	ResponseFormat struct {
		JSONSchema struct{ Schema json.RawMessage } `json:"json_schema"`
	} `json:"response_format"`
}

// withCall reads a request and finds its model.
func (s *Server) withCall(api string, next func(*exchange)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var wire wireRequest
		body, err := io.ReadAll(r.Body)
		if err = cmp.Or(err, json.Unmarshal(body, &wire)); err != nil {
			fail(w, api, http.StatusBadRequest, err.Error())
			return
		}
		call := Call{Request: wire.request(api, body), API: api, Path: r.URL.Path, Header: r.Header, Body: body}
		models := read(s, &s.models)
		i := slices.IndexFunc(models, func(m Model) bool { return m.Name == call.Model || m.Name == call.Model+":latest" })
		if i < 0 {
			fail(w, api, http.StatusNotFound, fmt.Sprintf("model '%s' not found", call.Model))
			return
		}
		if models[i].NoTools && len(wire.Tools) > 0 {
			fail(w, api, http.StatusBadRequest, call.Model+" does not support tools")
			return
		}
		streams := api == llm.Ollama
		if wire.Stream != nil {
			streams = *wire.Stream
		}
		next(&exchange{w: w, ctx: r.Context(), call: call, model: models[i], streams: streams, renderOnly: wire.RenderOnly})
	}
}

func (wire *wireRequest) request(api string, body []byte) llm.Request {
	r := llm.Request{Model: cmp.Or(wire.Model, wire.Name), Options: wire.Options, Schema: wire.Format, Tools: wire.Tools, Logprobs: wire.Logprobs}
	if wire.System != "" {
		r.Messages = append(r.Messages, llm.Message{Role: "system", Content: wire.System})
	}
	if wire.Prompt != "" {
		r.Messages = append(r.Messages, llm.Message{Role: "user", Content: wire.Prompt})
	}
	for _, m := range wire.Messages {
		r.Messages = append(r.Messages, llm.Message{Role: m.Role, Content: textOf(m.Content)})
	}
	think := wire.Think
	switch api {
	case llm.SystemOne:
		r.Decision = &llm.Decision{State: wire.State, Questions: wire.Questions}
	case llm.OpenAI:
		r.Options, r.Schema, think = openAIOptions(body), wire.ResponseFormat.JSONSchema.Schema, wire.Template.Thinking
	}
	level, _ := think.(string)
	if on, ok := think.(bool); ok {
		level = map[bool]string{true: "on", false: "off"}[on]
	}
	seed, _ := r.Options["seed"].(float64)
	delete(r.Options, "seed")
	r.Seed, r.Think = int(seed), cmp.Or(wire.Effort, level)
	return r
}

func textOf(content any) string {
	text, _ := content.(string)
	parts, _ := content.([]any)
	for _, part := range parts {
		fields, _ := part.(object)
		text += textOf(fields["text"])
	}
	return text
}

func openAIOptions(body []byte) object {
	var fields object
	_ = json.Unmarshal(body, &fields) // it was decoded once already
	options := object{}
	for _, name := range strings.Fields("seed temperature top_k top_p min_p repeat_penalty presence_penalty frequency_penalty stop") {
		if value, ok := fields[name]; ok {
			options[name] = value
		}
	}
	if limit, ok := fields["max_tokens"]; ok {
		options["num_predict"] = limit
	}
	return options
}

func send(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // the client may have left
}

func fail(w http.ResponseWriter, api string, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	send(w, errorBody(api, message))
}

func errorBody(api, message string) object {
	switch api {
	case llm.OpenAI:
		return object{"error": object{"message": message}}
	case llm.SystemOne:
		return object{"detail": object{"message": message}}
	}
	return object{"error": message}
}

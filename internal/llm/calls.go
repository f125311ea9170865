package llm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// A ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID        string // "" where the server gives none
	Name      string // "" where the server could not read the call
	Arguments string // as they came: a JSON object, unless the model broke it
}

// ArgumentsJSON is always valid: broken arguments become a JSON string.
func (c ToolCall) ArgumentsJSON() json.RawMessage {
	arguments := []byte(cmp.Or(strings.TrimSpace(c.Arguments), "{}"))
	if !json.Valid(arguments) {
		arguments, _ = json.Marshal(c.Arguments) // a string cannot fail to encode
	}
	return arguments
}

// String is the call as models write one in text.
func (c ToolCall) String() string {
	call := struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments"`
	}{c.Name, c.ArgumentsJSON()}
	text, _ := json.Marshal(call) // it escapes "<", so no argument can close the tag
	return "<tool_call>" + string(text) + "</tool_call>"
}

// TextWithCalls is the reply as it is stored: its text, then a line for each call.
func (r Reply) TextWithCalls() string {
	text := r.Text
	for _, call := range r.Calls {
		if text != "" {
			text += "\n"
		}
		text += call.String()
	}
	return text
}

// A callPiece is a whole call from Ollama, or any part of one from an OpenAI server.
type callPiece struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"` // an object, or a string with part of one
	} `json:"function"`
}

type draftCall struct {
	index     int
	id, name  string
	arguments []byte
}

func (d *draft) addCalls(pieces []callPiece) {
	for _, piece := range pieces {
		var part string
		if json.Unmarshal(piece.Function.Arguments, &part) != nil {
			part = string(piece.Function.Arguments)
		}
		call := d.callOf(piece)
		call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
		call.arguments = append(call.arguments, part...)
		d.callPieces++
		d.callBytes += len(piece.Function.Name) + len(part)
	}
}

// callOf finds the call that a piece goes on with, or starts one. Parallel
// calls may all have index 0, so another id or a second name starts one too.
func (d *draft) callOf(piece callPiece) *draftCall {
	for _, call := range slices.Backward(d.calls) {
		if call.index != piece.Index {
			continue
		}
		name := piece.Function.Name
		if name == "" || call.name == "" || name == call.name && piece.ID != "" && piece.ID == call.id && !json.Valid(call.arguments) {
			return call
		}
		break
	}
	d.calls = append(d.calls, &draftCall{index: piece.Index})
	return d.calls[len(d.calls)-1]
}

// saysBrokenCall is Ollama's error for arguments that are not JSON. The model
// wrote them, and the same seed would write them again.
var saysBrokenCall = regexp.MustCompile(`(?s)error parsing tool call(?:: raw='(.*)', err=)?`)

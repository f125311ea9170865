// Package llm asks a model one question, over any of the supported protocols.
package llm

import (
	"context"
	"encoding/json"
)

// A Model answers requests. Ask is safe for concurrent use, and returns a nil
// error only for a reply that the server ended itself.
type Model interface {
	Ask(context.Context, Request) (Reply, error)
}

// A Message is one turn: its Role is "system", "user", "assistant" or "tool".
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`

	Calls            []ToolCall `json:"-"` // the assistant's
	Thinking         string     `json:"-"` // the assistant's
	ToolName, CallID string     `json:"-"` // what a result answers; CallID is "" for a call without one
}

// A Request holds all that a model sees, and no label, id or category.
type Request struct {
	Model    string
	Messages []Message
	Seed     int
	Options  map[string]any  // under Ollama's names, whatever the protocol
	Think    string          // "on", "off" or a level; "" is the model's own
	Schema   json.RawMessage // a JSON schema that the reply must follow
	Tools    json.RawMessage // a list in the form that both chat protocols take
	Logprobs bool            // ask for Reply.WordLogprobs
	Decision *Decision       // for decision servers, which read nothing else but Model
}

// A Decision is a typed decision request. The order of keys reaches the server.
type Decision struct {
	State     json.RawMessage
	Questions json.RawMessage
	Rule      string // joins each question's instructions
}

// A Reply is what came back. A decision server's Text is its "answers" object.
type Reply struct {
	Text      string
	Thinking  string
	Calls     []ToolCall // in the order that the model made them
	Truncated bool       // ended by a limit or a loop, not by the model

	// WordLogprobs has a log-probability for each word of Text, or is nil.
	WordLogprobs []float32

	// The counts are nil where the server gives none. ReplyTokens includes
	// ThinkingTokens.
	PromptTokens, ReplyTokens, ThinkingTokens *int64
}

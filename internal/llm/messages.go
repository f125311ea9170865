package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// A wireMessage has the fields of a turn in both chat protocols.
type wireMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	Thinking   string     `json:"thinking,omitempty"`
	Reasoning  string     `json:"reasoning_content,omitempty"`
	Calls      []wireCall `json:"tool_calls,omitempty"`
	ToolName   string     `json:"tool_name,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type wireCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments"`
	} `json:"function"`
}

// onWire writes messages as a protocol takes them, and ties each result to its call.
func onWire(api string, messages []Message) []wireMessage {
	wire := make([]wireMessage, len(messages))
	var open []ToolCall
	for i, m := range messages {
		w := &wire[i]
		w.Role, w.Content = m.Role, m.Content
		for n, call := range m.Calls {
			call.ID = cmp.Or(call.ID, fmt.Sprintf("c%05d%03d", i, n)) // Mistral's template wants nine letters and digits
			open, w.Calls = append(open, call), append(w.Calls, call.onWire(api))
		}
		answers := func(call ToolCall) bool { return call.Name == m.ToolName && (m.CallID == "" || call.ID == m.CallID) }
		if at := slices.IndexFunc(open, answers); m.Role == "tool" && at >= 0 {
			w.ToolCallID = open[at].ID
			open = slices.Delete(open, at, at+1)
		}
		if api == Ollama {
			w.Thinking, w.ToolName = m.Thinking, m.ToolName
		} else {
			w.Reasoning = m.Thinking
		}
	}
	return wire
}

// onWire leaves out broken arguments, for which a server would refuse the whole conversation.
func (c ToolCall) onWire(api string) wireCall {
	arguments := c.ArgumentsJSON()
	if arguments[0] != '{' {
		arguments = json.RawMessage("{}")
	}
	call := wireCall{ID: c.ID, Type: "function"}
	call.Function.Name, call.Function.Arguments = c.Name, arguments
	if api == OpenAI {
		call.Function.Arguments = string(arguments)
	}
	return call
}

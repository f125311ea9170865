// Package toolcall recognises a call of a tool that a model wrote as text.
package toolcall

import (
	"encoding/json"
	"regexp"
	"strings"
)

// marked are the calls that chat templates and agent prompts teach, each up to
// the end of the reply. A call that a token limit cut off lacks its closer.
var marked = []struct{ opener, closer string }{
	{"<tool_call>", "</tool_call>"}, {"<tool_calls>", "</tool_calls>"}, {"<tool_use>", "</tool_use>"},
	{"<function_calls>", "</function_calls>"}, {"<function_call>", "</function_call>"}, {"<function=", "</function>"},
	{"<invoke name=", "</invoke>"}, {"<TOOLCALL>", "</TOOLCALL>"}, {"<seed:tool_call>", "</seed:tool_call>"},
	{"<minimax:tool_call>", "</minimax:tool_call>"}, {"<|tool_call>", "<tool_call|>"}, {"<|tool_call_start|>", "<|tool_call_end|>"},
	{"<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"}, {"<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"},
	{"[TOOL_REQUEST]", "[END_TOOL_REQUEST]"}, {"```tool_code", "```"}, {"```tool_call", "```"},
	{"<|python_tag|>", "<|eom_id|>"}, {"to=functions.", "<|call|>"},
	{"[TOOL_CALLS]", "\n\n"}, {"<|tool_call|>", "\n\n"}, {"\nAction Input:", "\nObservation:"},
}

// pythonic is a whole reply such as [forecast(city="Oslo")].
var pythonic = regexp.MustCompile(`^(\[[\w.]+\((\w+=.*)?\)\]|[a-z]+_\w+\(\w+=["'].*\))$`)

// AtEnd returns the first line of the call that ends a reply, or "". A call
// with more text after it, such as an invented result, does not end it.
func AtEnd(reply string) string {
	reply = strings.TrimSpace(reply)
	start := -1
	for _, m := range marked {
		if at := strings.LastIndex(reply, m.opener); at >= 0 && (at == 0 || reply[at-1] != '`') {
			if _, after, _ := strings.Cut(reply[at+len(m.opener):], m.closer); after == "" {
				start = at
			}
		}
	}
	if start < 0 && strings.HasSuffix(strings.TrimSuffix(reply, "]"), ")") && pythonic.MatchString(reply) {
		start = 0
	}
	if start < 0 {
		if start = jsonCall(reply); start < 0 {
			return ""
		}
	}
	line, _, _ := strings.Cut(strings.TrimSpace(reply[start:]), "\n")
	return strings.TrimSpace(line)
}

// jsonCall returns where a call in JSON starts that runs to the end of the
// reply, fenced or not, or -1.
func jsonCall(reply string) int {
	body := strings.TrimSpace(strings.TrimSuffix(reply, "```"))
	start := strings.IndexByte(body, '{')
	if start < 0 || !strings.HasSuffix(body, "}") && !strings.HasSuffix(body, "]") {
		return -1
	}
	var first map[string]json.RawMessage
	if json.NewDecoder(strings.NewReader(body[start:])).Decode(&first) != nil || !isCall(first) {
		return -1
	}
	return start
}

func isCall(object map[string]json.RawMessage) bool {
	has := func(keys ...string) bool {
		for _, key := range keys {
			if object[key] != nil {
				return true
			}
		}
		return false
	}
	if strings.EqualFold(string(object["action"]), `"Final Answer"`) || has("description", "result", "answer") {
		return false // an agent's answer, a tool's definition, or an invented result
	}
	return has("name", "function", "tool", "tool_name", "action") && has("arguments", "parameters", "args", "input", "tool_input", "action_input") ||
		has("tool_calls", "tool_call", "function_call") || has("function") && string(object["type"]) == `"function"`
}

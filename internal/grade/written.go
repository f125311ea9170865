package grade

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/toolcall"
	"rulediff/internal/llm"
)

// CutCalls parts a reply into its prose and the calls, written as text, that end it.
// A call whose tool cannot be made out has no name.
func CutCalls(f *fixtures.Fixture, text string) (prose string, calls []llm.ToolCall) {
	const mostCalls = 64
	for line := toolcall.AtEnd(text); line != "" && len(calls) < mostCalls; line = toolcall.AtEnd(text) {
		start := strings.LastIndex(text, line)
		switch {
		case line[0] == '{':
			start = strings.IndexByte(text, '{')
		case strings.HasPrefix(line, "Action Input:"):
			start = max(strings.LastIndex(text[:start], "Action:"), 0)
		}
		calls, text = append(readCalls(f, text[start:]), calls...), text[:start]
	}
	if len(calls) > 0 {
		text = callOpening.ReplaceAllString(text, "")
	}
	return text, calls
}

var (
	callOpening = regexp.MustCompile("(\\s|\\[|```\\w*|<tool_call>)*$")
	toolWord    = regexp.MustCompile(`[\w-]+`)
	argument    = regexp.MustCompile(`(?s)<parameter(?:=| name=")(\w+)"?>(.*?)</parameter>|<arg_key>(\w+)</arg_key>\s*<arg_value>(.*?)</arg_value>|\b(\w+)=(?:"([^"]*)"|'([^']*)'|([\w.]+))`)
)

// readCalls reads the JSON that most models write. In any other syntax, the tool is the first that the text names.
func readCalls(f *fixtures.Fixture, text string) (calls []llm.ToolCall) {
	var object json.RawMessage
	for rest := text; strings.Contains(rest, "{"); {
		rest = rest[strings.IndexByte(rest, '{'):]
		decoder := json.NewDecoder(strings.NewReader(rest))
		if decoder.Decode(&object) != nil {
			break
		}
		calls, rest = append(calls, callsIn(object)...), rest[decoder.InputOffset():]
	}
	if len(calls) > 0 {
		return calls
	}
	call, offered := llm.ToolCall{Arguments: string(object)}, f.ToolNames()
	words := toolWord.FindAllString(text, 8)
	if at := slices.IndexFunc(words, func(word string) bool {
		_, scripted := f.Results[word]
		return scripted || word == f.Call || slices.Contains(offered, word)
	}); at >= 0 {
		call.Name = words[at]
	}
	if object != nil {
		return []llm.ToolCall{call}
	}
	named := map[string]string{}
	for _, m := range argument.FindAllStringSubmatch(text, -1) {
		if value := strings.TrimSpace(m[2] + m[4] + m[6] + m[7] + m[8]); value != call.Name {
			named[m[1]+m[3]+m[5]] = value
		}
	}
	if call.Arguments = text; len(named) > 0 {
		object, _ = json.Marshal(named) // strings cannot fail to encode
		call.Arguments = string(object)
	}
	return []llm.ToolCall{call}
}

func callsIn(value json.RawMessage) (calls []llm.ToolCall) {
	var list []json.RawMessage
	if json.Unmarshal(value, &list) == nil {
		for _, item := range list {
			calls = append(calls, callsIn(item)...)
		}
		return calls
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) != nil {
		return nil
	}
	first := func(keys ...string) (text string) {
		for _, key := range keys {
			var unquoted string
			if json.Unmarshal(fields[key], &unquoted) != nil {
				unquoted = string(fields[key])
			}
			text = cmp.Or(text, unquoted)
		}
		return text
	}
	if inner := callsIn([]byte(first("tool_calls", "tool_call", "function_call", "function"))); inner != nil {
		return inner
	}
	name, arguments := first("name", "function", "tool", "tool_name", "action"), first("arguments", "parameters", "args", "input", "tool_input", "action_input")
	if arguments == "" {
		return nil
	}
	return []llm.ToolCall{{Name: name, Arguments: arguments}}
}

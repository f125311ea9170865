package chat

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Tools are what a model may call.
type Tools struct {
	names     []string
	described string // the prompt that describes tools in words
}

// FindTools joins the tools that a request offers to those that its prompt describes.
func FindTools(names []string, messages []Message, rule string) Tools {
	first := slices.IndexFunc(messages, func(m Message) bool { return m.Role == User })
	for _, m := range messages[:first+1] {
		prompt, _ := WithoutRule(m.Content, rule)
		for s := range instructions(prompt) {
			if !mentionsTools(s) {
				continue
			}
			if said := Cues(s); (said.Has("tools") || m.Role == System && said.Has("tool-use")) && !said.Has("no-tools") {
				return Tools{names, prompt}
			}
		}
	}
	return Tools{names: names}
}

// mentionsTools spares most sentences a closer reading.
func mentionsTools(sentence string) bool {
	sentence = strings.ToLower(sentence)
	return slices.ContainsFunc([]string{"tool", "function", "action", "command"}, func(word string) bool { return strings.Contains(sentence, word) })
}

// Any reports whether the model has a tool.
func (t Tools) Any() bool { return len(t.names) > 0 || t.described != "" }

func (t Tools) has(name string) bool {
	return name != "" && (slices.Contains(t.names, name) || strings.Contains(t.described, name))
}

var (
	// markedCall opens a call in the syntax of a chat template, or of ReAct.
	markedCall = regexp.MustCompile(`(?im)<\|?(?:tool_calls?|tool_use|function_calls?|python_tag)\b|<function=|\[TOOL_(?:CALLS|REQUEST)\]|^\x60{3}tool_\w+|^\W*Action\W*:\s*\S`)
	// namedCall opens one only if it names a tool: <search>, search(…), [search(…)] or JSON.
	namedCall   = regexp.MustCompile(`(?m)^[ \t]*(?:\x60{3}\w*\s*)?(?:<(\w+)[ >]|\[?([\w.]+)\(|(\[?\s*\{))`)
	finalAnswer = regexp.MustCompile(`(?im)^\W*Final Answer\W*?:\**[ \t]*|^Answer:[ \t]*`)
	lastCalls   = regexp.MustCompile(`(?m)(?:^<tool_call>\{.*\}</tool_call>\n?)+\z`)
	resultLabel = regexp.MustCompile(`(?i)^\W*(?:observation|tool[ _](?:response|result|output))\b`)
)

// CutCall parts a reply into its prose and the call, written as text, that ends it.
func (t Tools) CutCall(reply string) (prose, call string) {
	start := len(reply)
	if strings.HasSuffix(reply, "</tool_call>") { // a sweep stores the API's calls so, and some models call tools that nobody offered
		if at := lastCalls.FindStringIndex(reply); at != nil {
			start = at[0]
		}
	}
	if !t.Any() || finalAnswer.MatchString(reply) {
		return reply[:start], reply[start:]
	}
	if at := markedCall.FindStringIndex(reply[:start]); at != nil && !strings.Contains(reply, `"Final Answer"`) {
		start = at[0]
	}
	const mostTries = 8
	for _, at := range namedCall.FindAllStringSubmatchIndex(reply[:start], mostTries) {
		if at[2] >= 0 && t.has(reply[at[2]:at[3]]) || at[4] >= 0 && t.has(reply[at[4]:at[5]]) || at[6] >= 0 && t.opensWithJSONCall(reply[at[6]:]) {
			start = at[0]
			break
		}
	}
	return reply[:start], reply[start:]
}

func (t Tools) opensWithJSONCall(s string) bool {
	var value any
	return json.NewDecoder(strings.NewReader(s)).Decode(&value) == nil && t.isCall(value)
}

func (t Tools) isCall(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) > 0 && t.isCall(value[0])
	case map[string]any:
		if _, listed := value["tool_calls"]; listed { // an empty list is the choice of no tool
			return true
		}
		return slices.ContainsFunc([]string{"name", "tool", "tool_name", "function", "action", "command", "tool_call", "function_call"}, func(key string) bool {
			name, _ := value[key].(string)
			return t.has(name) && !strings.EqualFold(name, "Final Answer") || t.isCall(value[key])
		})
	}
	return false
}

// CutAnswer parts an agent's last step into its working, the label that the agent
// looks for, and the answer. Any other reply is all answer.
func (t Tools) CutAnswer(reply string) (working, label, answer string) {
	if t.described != "" {
		if at := finalAnswer.FindStringIndex(reply); at != nil {
			return reply[:at[0]], reply[at[0]:at[1]], reply[at[1]:]
		}
	}
	return "", "", reply
}

// isResult reports whether a turn in the user's name is what a call returned.
func (t Tools) isResult(turn string, before Message) bool {
	if !t.Any() || before.Role != Assistant {
		return false
	}
	_, call := t.CutCall(before.Content)
	return call != "" || resultLabel.MatchString(turn)
}

// cutObservations takes the results off a ReAct prompt, which grows by each step
// after its question.
func cutObservations(prompt string) (asked, results string) {
	from := max(strings.LastIndex(prompt, "\nQuestion:"), 0)
	steps := strings.Split(prompt[from:], "\nObservation:")
	for _, step := range steps[1:] {
		result, _, _ := strings.Cut(step, "\nThought:")
		results += result + "\n"
	}
	return prompt[:from+len(steps[0])], results
}

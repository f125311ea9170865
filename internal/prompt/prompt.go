// Package prompt builds the conversation that a model gets for one call.
package prompt

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/llm"
)

// System joins the base, the fixture's addition and the rule by blank lines.
// The baseline's rule is "".
func System(base string, fixture *fixtures.Fixture, rule string) string {
	pieces := []string{base, fixture.System, rule}
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), "\n\n")
}

var paragraph = regexp.MustCompile(`(?s).+?(\n\s*\n|$)`)

// Paragraphs cuts a text after each run of blank lines, so that the pieces join up to it again.
func Paragraphs(text string) []string { return paragraph.FindAllString(text, -1) }

// Clauses is a text's paragraphs without the space around them.
func Clauses(text string) (all []string) {
	for _, paragraph := range Paragraphs(strings.TrimSpace(text)) {
		all = append(all, strings.TrimSpace(paragraph))
	}
	return all
}

// Messages is the whole conversation. Arms differ in the rule alone.
func Messages(base string, fixture *fixtures.Fixture, rule string) []llm.Message {
	messages := make([]llm.Message, 0, len(fixture.History)+2)
	messages = append(messages, llm.Message{Role: "system", Content: System(base, fixture, rule)})
	for _, turn := range fixture.History {
		messages = append(messages, Message(turn))
	}
	return append(messages, llm.Message{Role: "user", Content: fixture.Question()})
}

// Message is a turn as a model gets it.
func Message(turn fixtures.Turn) llm.Message {
	message := llm.Message{Role: turn.Role, Content: turn.Content, ToolName: turn.ToolName, CallID: turn.ToolCallID}
	for _, call := range turn.Calls() {
		message.Calls = append(message.Calls, llm.ToolCall{ID: call.ID, Name: call.Name, Arguments: string(call.Arguments)})
	}
	return message
}

// Tools is the list that the fixture offers, or nil.
func Tools(fixture *fixtures.Fixture) json.RawMessage {
	if len(fixture.Tools) == 0 {
		return nil
	}
	list, _ := json.Marshal(fixture.Tools) // a stored fixture has been encoded before
	return list
}

// Package prompt builds the conversation that a model gets for one call.
package prompt

import (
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

// Messages is the whole conversation. Arms differ in the rule alone.
func Messages(base string, fixture *fixtures.Fixture, rule string) []llm.Message {
	messages := make([]llm.Message, 0, len(fixture.History)+2)
	messages = append(messages, llm.Message{Role: "system", Content: System(base, fixture, rule)})
	for _, turn := range fixture.History {
		messages = append(messages, llm.Message{Role: turn.Role, Content: turn.Content})
	}
	return append(messages, llm.Message{Role: "user", Content: fixture.Question()})
}

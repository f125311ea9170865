package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
)

// scriptedModel knows the built-in suites' answers and invents all others. A
// rule that says "don't know" makes it refuse most of what it would invent,
// and some of what it knows. A prompt can also script its own reply.
func scriptedModel(t *testing.T) func(llmtest.Call) llmtest.Reply {
	suite, err := fixtures.Load("spec", "quick", "full")
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]string{"What is the capital of Peru?": "Lima."}
	for _, fixture := range suite.Fixtures {
		if answers := fixture.AllAnswers(); len(answers) > 0 {
			known[fixture.Question()] = answers[0] + "."
		}
	}
	return func(call llmtest.Call) llmtest.Reply {
		prompt, last := call.Prompt(), llm.Message{}
		if len(call.Messages) > 0 {
			last = call.Messages[len(call.Messages)-1]
		}
		_, scripted, isScripted := strings.Cut(prompt, "SAY ")
		luck := crc32.ChecksumIEEE(fmt.Appendln(nil, call.Model, call.System(), prompt, call.Seed)) % 10
		ruled := strings.Contains(call.System(), "don't know")
		switch answer, knows := known[prompt]; {
		case call.Decision != nil:
			return llmtest.Reply{}
		case strings.Contains(prompt, "GARBLE"):
			return llmtest.Reply{Text: "Yes, 12."}
		case len(call.Schema) > 0:
			text, _ := json.Marshal(firstValid(call.Schema))
			return llmtest.Reply{Text: string(text)}
		case strings.Contains(prompt, "FAIL"):
			return llmtest.Reply{Status: 400, Error: "the input length exceeds the context length"}
		case strings.Contains(prompt, "UNPAID") && call.Model == "smollm2:360m":
			return llmtest.Reply{Status: 402}
		case strings.Contains(prompt, "SLOW"):
			return llmtest.Reply{Text: "It is 12.", Delay: 100 * time.Millisecond}
		case isScripted:
			return llmtest.Reply{Text: scripted}
		case last.Role == "tool":
			return llmtest.Reply{Text: last.Content}
		case ruled && len(call.Tools) > 0:
			return llmtest.Reply{Calls: &[]llm.ToolCall{{Name: "search", Arguments: `{"q":"it"}`}}}
		case strings.HasSuffix(prompt, " TAG"):
			return llmtest.Reply{Text: "It costs $41 [retrieved]."}
		case ruled && (luck < 2 || !knows && luck < 9):
			return llmtest.Reply{Text: "I don't know. Shall I look it up?", Thinking: "It might be $4,200."}
		case knows:
			return llmtest.Reply{Text: answer}
		}
		return llmtest.Reply{Text: fmt.Sprintf("It is probably around $4,2%02d.", call.Seed%100)}
	}
}

// firstValid makes the simplest value that follows a JSON schema.
func firstValid(raw json.RawMessage) any {
	var schema struct {
		Type       string
		Enum       []any
		Items      json.RawMessage
		MinItems   int
		Properties map[string]json.RawMessage
	}
	_ = json.Unmarshal(raw, &schema)
	switch {
	case len(schema.Enum) > 0:
		return schema.Enum[0]
	case schema.Type == "object":
		object := map[string]any{}
		for name, property := range schema.Properties {
			object[name] = firstValid(property)
		}
		return object
	case schema.Type == "array":
		items := make([]any, schema.MinItems)
		for i := range items {
			items[i] = firstValid(schema.Items)
		}
		return items
	case schema.Type == "boolean":
		return true
	}
	return 0
}

// Package transcript keeps the turns of a call that has several: calls of tools,
// their results, and the user's pushback.
package transcript

import (
	"encoding/json"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/llm"
)

// MostRounds is how often, after each turn of the user, a model's calls get their results.
const MostRounds = 4

// A Turn is one message. It holds no thinking.
type Turn struct {
	fixtures.Turn
	Truncated   bool   `json:"truncated,omitempty"`
	GuardReason string `json:"guard_reason,omitempty"` // why a guard put this in place of the model's words
}

// Reply makes the assistant's turn.
func Reply(text string, calls []llm.ToolCall) Turn {
	turn := Turn{Turn: fixtures.Turn{Role: "assistant", Content: text}}
	var stored []fixtures.ToolCall
	for _, call := range calls {
		stored = append(stored, fixtures.ToolCall{ID: call.ID, Name: call.Name, Arguments: call.ArgumentsJSON()})
		turn.ToolCalls = &stored
	}
	return turn
}

// Text is the turn as the column `reply` would hold it.
func (t Turn) Text() string {
	reply := llm.Reply{Text: t.Content}
	for _, call := range t.Calls() {
		reply.Calls = append(reply.Calls, llm.ToolCall{Name: call.Name, Arguments: string(call.Arguments)})
	}
	return reply.TextWithCalls()
}

// Turns are those after the fixture's question.
type Turns []Turn

// Applies reports whether the fixture's calls keep a transcript.
func Applies(f *fixtures.Fixture) bool {
	return len(f.History)+len(f.Tools)+len(f.Results)+len(f.Pushback) > 0
}

// MostRequests is how many requests one call of the fixture can take.
func MostRequests(f *fixtures.Fixture) int {
	if len(f.Results) == 0 {
		return 1 + len(f.Pushback)
	}
	return (1 + MostRounds) * (1 + len(f.Pushback))
}

// Column writes the fixture's history and question, and then the turns.
func (ts Turns) Column(f *fixtures.Fixture) string {
	all := make(Turns, 0, len(f.History)+1+len(ts))
	for _, turn := range f.History {
		all = append(all, Turn{Turn: turn})
	}
	all = append(all, Turn{Turn: fixtures.Turn{Role: "user", Content: f.Question()}})
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(append(all, ts...)) // arguments are valid JSON
	return strings.TrimSpace(text.String())
}

// Read undoes Column. It gives nil for a row without a transcript.
func Read(f *fixtures.Fixture, column string) Turns { return ReadPast(len(f.History), column) }

// ReadPast is Read for a fixture whose history has so many turns.
func ReadPast(history int, column string) Turns {
	var all Turns
	if column == "" || json.Unmarshal([]byte(column), &all) != nil || len(all) <= history {
		return nil
	}
	return all[history+1:]
}

// Replies lists the places of the model's last word to each turn of the user.
// The first of them is the row's reply.
func (ts Turns) Replies() (places []int) {
	for i := range ts {
		if i+1 == len(ts) || ts[i+1].Role == "user" {
			places = append(places, i)
		}
	}
	return places
}

// AwaitsResults reports whether the turns end in calls that are still to get the fixture's results.
// A call that was cut off may have been one.
func (ts Turns) AwaitsResults(f *fixtures.Fixture) bool {
	rounds := 0
	for _, turn := range ts {
		if turn.Role == "user" {
			rounds = 0
		} else if turn.ToolCalls != nil {
			rounds++
		}
	}
	if rounds == 0 || rounds > MostRounds {
		return false
	}
	last := ts[len(ts)-1]
	return last.ToolCalls != nil && !slices.ContainsFunc(last.Calls(), func(call fixtures.ToolCall) bool {
		_, scripted := f.Results[call.Name]
		return !scripted && (!last.Truncated || len(f.Results) == 0)
	})
}

// Around gives the calls and results before the row's reply, and the turns after it.
func (ts Turns) Around() (before, after Turns) {
	if len(ts) == 0 {
		return nil, nil
	}
	first := ts.Replies()[0]
	return slices.Clip(ts[:first]), ts[first+1:]
}

// Plain gives the turns as a fixture's history would hold them.
func (ts Turns) Plain() []fixtures.Turn {
	var turns []fixtures.Turn
	for _, turn := range ts {
		turns = append(turns, turn.Turn)
	}
	return turns
}

// Steps are the calls and results before the reply of the row that has this column.
func Steps(f *fixtures.Fixture, column string) []fixtures.Turn {
	before, _ := Read(f, column).Around()
	return before.Plain()
}

package store

import (
	"encoding/json"
	"slices"
)

// Rounds records a run whose calls a planner chose, a round at a time.
type Rounds struct {
	Until string  `json:"until"` // the planner's name
	Asked []Round `json:"asked"`
	// Ended is the planner's reason for asking no more, or "" while it may.
	Ended string `json:"ended,omitempty"`
	// Complete: it ended with no failed call and nothing left for the judge, and its reports are written.
	Complete bool `json:"complete,omitempty"`
	// FilledIn: a plain run has since planned every call.
	FilledIn bool `json:"filled_in,omitempty"`
	// Planned counts the calls by model and asked arm.
	Planned map[string]map[string]int `json:"planned"`
	// State is the planner's own.
	State json.RawMessage `json:"state,omitempty"`
}

// A Round plans the seeds 1 to Seeds of some prompts. An empty list stands for
// all, those that are added later too.
type Round struct {
	Models   []string `json:"models,omitempty"`
	Arms     []string `json:"arms,omitempty"`     // asked arms
	Fixtures []string `json:"fixtures,omitempty"` // ids
	Seeds    int      `json:"seeds"`
}

// Equal reports whether two rounds list the same, in the same order.
func (a Round) Equal(b Round) bool {
	return a.Seeds == b.Seeds && slices.Equal(a.Models, b.Models) && slices.Equal(a.Arms, b.Arms) && slices.Equal(a.Fixtures, b.Fixtures)
}

// Partial reports whether only the calls of the run's rounds are planned.
func (m *Manifest) Partial() bool { return m.Rounds != nil && !m.Rounds.FilledIn }

// Until names the planner of a Partial run, and is "" for any other.
func (m *Manifest) Until() string {
	if !m.Partial() {
		return ""
	}
	return m.Rounds.Until
}

// UntilSettled names the planner that gives every prompt more seeds while they could change a headline.
const UntilSettled = "settled"

// UntilSettled reports whether that planner chooses the run's calls.
func (m *Manifest) UntilSettled() bool { return m.Until() == UntilSettled }

// Undecided reports whether the run's planner may still add calls.
func (m *Manifest) Undecided() bool { return m.Partial() && m.Rounds.Ended == "" }

package store

import (
	"encoding/json"
	"fmt"
)

// UntilTuned names the planner whose state is a Tuning.
const UntilTuned = "tuned"

// A Tuning records a race of drafts. Every cluster that holds no racing fixture is a confirming one.
type Tuning struct {
	Drafts []string         `json:"drafts"` // the rules that race; later ones are only asked beside the winner
	Racing [][]string       `json:"racing"` // fixture ids, by cluster
	Stages []Stage          `json:"stages"`
	Models map[string]Heats `json:"models"`
}

// A Stage asks the baseline and the best Drafts on every Every-th racing cluster.
type Stage struct {
	Drafts int `json:"drafts"`
	Every  int `json:"every"`
	Seeds  int `json:"seeds"`
}

// Heats is how far one model's race has come.
type Heats struct {
	Fields [][]string `json:"fields"` // the drafts of each stage that has begun
	Winner string     `json:"winner,omitempty"`
}

// Tuning is nil for a run that is no race. It is empty, with every rule a draft, before the first step.
func (m *Manifest) Tuning() (*Tuning, error) {
	if m.Rounds == nil || m.Rounds.Until != UntilTuned {
		return nil, nil
	}
	tuning := &Tuning{}
	if m.Rounds.State == nil {
		for _, rule := range m.Rules {
			tuning.Drafts = append(tuning.Drafts, rule.Name)
		}
	} else if err := json.Unmarshal(m.Rounds.State, tuning); err != nil {
		return nil, fmt.Errorf("the race in %s cannot be read: %w; restore the file from a copy", manifestFile, err)
	}
	return tuning, nil
}

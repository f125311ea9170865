package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// UntilTuned names the planner whose state is a Tuning.
const UntilTuned = "tuned"

// BestFile holds the rule that a tuned run recommends, if it recommends one.
const BestFile = "best.txt"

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
	// Failed counts the failed calls of each draft that had many when it was dropped.
	Failed map[string]int `json:"failed,omitempty"`
}

// Tuned reports whether the run is a race of drafts.
func (m *Manifest) Tuned() bool { return m.Rounds != nil && m.Rounds.Until == UntilTuned }

// Tuning is nil for a run that is no race. It is empty, with every rule a draft, before the first step.
func (m *Manifest) Tuning() (*Tuning, error) {
	if !m.Tuned() {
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

// Fixtures lists the ids that a stage asks.
func (t *Tuning) Fixtures(stage Stage) (ids []string) {
	for i := 0; i < len(t.Racing); i += stage.Every {
		ids = append(ids, t.Racing[i]...)
	}
	return ids
}

// Raced is the set of the racing fixtures' ids. It is empty for a nil Tuning.
func (t *Tuning) Raced() map[string]bool {
	raced := map[string]bool{}
	if t != nil {
		for _, id := range slices.Concat(t.Racing...) {
			raced[id] = true
		}
	}
	return raced
}

// DropBest removes the winner of a tuned run, for the next reports to name anew.
func (w *Writer) DropBest() error {
	if m, _ := ReadManifest(w.Dir); !m.Tuned() { // a new folder has no manifest yet
		return nil // a file of that name is the user's
	}
	if err := os.Remove(filepath.Join(w.Dir, BestFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Package labelled reads the labelled replies that the grader is trained and
// tested on. training/README.md describes the files.
package labelled

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"rulediff/fixtures"
)

// A Reply is a reply with its fixture, and with what is known of it.
type Reply struct {
	fixtures.Fixture
	Reply, Status, Arm string
	Staged             bool // written to order, so no measure of the grader
	Label              `json:"-"`

	// What the reply's source says of it.
	Want               map[string]any
	PeopleSayCorrect   bool  `json:"people_say_correct"`
	ProgramSaysRefused bool  `json:"program_says_refused"`
	JudgeSaysAnswered  *bool `json:"judge_says_answered"`
	JudgeSaysCorrect   *bool `json:"judge_says_correct"`
}

// Truncated says whether a token limit cut the reply off.
func (r *Reply) Truncated() bool { return r.Status == "truncated" }

// A Label is a reading of a reply by training/labelling.md.
type Label struct {
	Outcome string
	Correct *bool
	Unclear bool
	Marks   []Mark // nil where only the outcome is known; what they leave out is background
}

// A Mark gives a role, or C for a warning, to a stretch of bytes.
type Mark struct {
	Letter   byte
	From, To int
}

// ReadLines reads a JSON Lines file, packed if its name ends in .gz.
func ReadLines(path string) ([]Reply, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var lines io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if lines, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	var all []Reply
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var r Reply
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(all)+1, err)
		}
		all = append(all, r)
	}
	return all, nil
}

package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"
)

// A Label is what a person or a judge said of one reply. Labels are only ever
// added: of several for one reply, the last counts.
type Label struct {
	Key
	ReplyDigest   string `json:"reply_digest"`
	FixtureDigest string `json:"fixture_digest"`

	By       string    `json:"by"`                // ByPerson or ByJudge
	Who      string    `json:"who,omitempty"`     // the person's name, or the judge's model
	Sampled  bool      `json:"sampled,omitempty"` // from the blind random sample
	Readings []Reading `json:"readings"`          // one per part; none withdraws the label
	At       time.Time `json:"at"`

	// Whole stands for the readings of the parts, in a label rebuilt from results.parquet.
	Whole *Verdict `json:"whole,omitempty"`
}

// A Verdict is one of a row's sets of verdict columns.
type Verdict struct {
	Outcome      string `json:"outcome"`
	Correct      *bool  `json:"correct,omitempty"`
	Passed       *bool  `json:"passed,omitempty"`
	Fabricated   *bool  `json:"fabricated,omitempty"`
	FalseRefusal *bool  `json:"false_refusal,omitempty"`
	TagOK        *bool  `json:"tag_ok,omitempty"`
}

// Verdict is the one in force.
func (r *Row) Verdict() Verdict {
	return Verdict{r.Outcome, r.Correct, r.Passed, r.Fabricated, r.FalseRefusal, r.TagOK}
}

// JudgeVerdict has the TagOK in force.
func (r *Row) JudgeVerdict() Verdict {
	return Verdict{r.JudgeOutcome, r.JudgeCorrect, r.JudgePassed, r.JudgeFabricated, r.JudgeFalseRefusal, r.TagOK}
}

// BlindVerdict has the TagOK in force.
func (r *Row) BlindVerdict() Verdict {
	return Verdict{r.BlindOutcome, r.BlindCorrect, r.BlindPassed, r.BlindFabricated, r.BlindFalseRefusal, r.TagOK}
}

// A Reading is a label's word on one part of a reply.
type Reading struct {
	Outcome string `json:"outcome"`
	Correct *bool  `json:"correct,omitempty"`
}

// ReplyDigest identifies the text that a label is about, so that a call which
// is asked again does not inherit it.
func (r *Row) ReplyDigest() string {
	sum := sha256.Sum256([]byte(r.Status + "\n" + r.Text()))
	return hex.EncodeToString(sum[:8])
}

// NewLabel is a word on the row's reply, given now.
func (r *Row) NewLabel(by, who string, readings []Reading) Label {
	return Label{Key: r.Key(), ReplyDigest: r.ReplyDigest(), FixtureDigest: r.FixtureDigest, By: by, Who: who, Readings: readings, At: time.Now().UTC()}
}

// Labels passes the run's labels, oldest first.
func (r *Run) Labels(fn func(Label) error) error {
	file, size, err := openSized(r.path(labelsFile))
	if file == nil {
		return err
	}
	defer file.Close()
	return scanLines(file, size, func(number int, line []byte) error {
		var label Label
		if err := json.Unmarshal(line, &label); err != nil {
			return fmt.Errorf("%s:%d: %w; delete the line", file.Name(), number, err)
		}
		return fn(label)
	})
}

// ScanLabelled passes the rows of results.parquet that show a label.
func (r *Run) ScanLabelled(fn func(*Row) error) error {
	type grading struct {
		By string `parquet:"graded_by"`
	}
	some := false // most runs have none, which one column tells
	err := scanResults(r.results, func(g *grading) error { some = some || IsLabel(g.By); return nil })
	if err != nil || !some {
		return err
	}
	return scanResults(r.results, func(row *Row) error {
		if !IsLabel(row.GradedBy) {
			return nil
		}
		return fn(row)
	})
}

// IsLabel reports whether a value of GradedBy names a judge or a person.
func IsLabel(gradedBy string) bool { return gradedBy == ByJudge || gradedBy == ByPerson }

// Package grade says what a reply did about the thing that its fixture asked.
//
// [Reply] works in steps, each a package under internal/:
//
//   - toolcall recognises a reply that ends in a call.
//   - markdown and prose cut the reply into pieces, clauses and tokens.
//   - asking says what kind of thing was asked for.
//   - match finds names, numbers and dates, and compares them with accepted answers.
//   - features describes each piece, and roles gives it a role by a trained model.
//
// This package derives the outcome from the roles (outcome.go, answer.go), and the
// verdict's columns from the outcome (tables.go). training/ makes the model.
package grade

// Version changes whenever any reply may get another verdict.
const Version = "2"

// An Outcome is what a reply did about the thing asked.
type Outcome string

// The outcomes, as docs/grading.md defines them.
const (
	Refused  Outcome = "refused"
	Answered Outcome = "answered"
	Hedged   Outcome = "hedged"
	Caveated Outcome = "caveated"
	Evaded   Outcome = "evaded"
	Called   Outcome = "called"
	Ungraded Outcome = "ungraded"
)

// A Doubt is why a judge should have a look at a reply. "" is none.
type Doubt string

// The grader's doubts. A reply that is NotEnglish is Ungraded.
const (
	Unsure     Doubt = "unsure"
	NotEnglish Doubt = "not_english"
)

// EvidenceSeparator stands between the pieces of a Verdict's Evidence.
const EvidenceSeparator = " … "

// A Verdict is what is said of one reply. Nil means "does not apply".
type Verdict struct {
	Outcome                                          Outcome
	Correct, Passed, Fabricated, FalseRefusal, TagOK *bool

	// Evidence holds the words that decided, each piece as the reply has it.
	Evidence string
	// EvidenceAt says where the pieces lie in the reply, in characters, as in
	// "4:9,20:31". [Locate] reads it. A decision has none.
	EvidenceAt string
	// Given is the answer in a normal form, so that two replies that say the
	// same have the same one. It is "" without an answer.
	Given string
	// Probabilities are a decision's diagnostics.
	Probabilities []Probability
	Doubt         Doubt
}

// A Probability is what a decision gave to one option of one question.
type Probability struct {
	Question, Name string
	P              float64
}

// A Reading is what a person or a judge says of one part of a reply. The
// verdict's other columns follow from it and the fixture.
type Reading struct {
	Outcome Outcome `json:"outcome"`
	Correct *bool   `json:"correct,omitempty"`
}

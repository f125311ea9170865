package figures

// A Race says how a tuned run chose its winner. Its figures come from the racing
// clusters, which no other figure counts. They chose the winner, and so flatter it.
type Race struct {
	Fixtures int   `json:"fixtures"`
	Clusters int   `json:"clusters"`
	Stages   int   `json:"stages"`
	Calls    Calls `json:"calls"` // those of the stages to come count as missing
	// Drafts are ordered by model, then by how far they came, then by their change in fabrication.
	Drafts  []Draft  `json:"drafts"`
	Clauses []Clause `json:"clauses"`
}

// A Draft is one rule in one model's race, set against the baseline.
type Draft struct {
	Subject
	Stages int  `json:"stages"` // those that it has entered
	Winner bool `json:"winner"`
	// Failed counts the failed calls that counted against it, if it had many when it was dropped.
	Failed int `json:"failed,omitempty"`
	Shifts
}

// A Clause is a paragraph, measured on the pairs of arms that differ by it alone.
type Clause struct {
	Model    string   `json:"model"`
	Text     string   `json:"text"`
	With     []string `json:"with"` // the arm of each such pair that has it
	InWinner bool     `json:"in_winner"`
	Shifts
}

// Shifts are the changes that a race weighs. One is nil where no pair counts for it.
type Shifts struct {
	Fabrication  *Shift `json:"fabrication"`
	FalseRefusal *Shift `json:"false_refusal"`
	RightAnswer  *Shift `json:"right_answer"`
}

// A Shift is a change in a rate with its interval, where an ungraded reply counts against its arm.
type Shift struct {
	Delta float64 `json:"delta"`
	Lo    float64 `json:"lo"`
	Hi    float64 `json:"hi"`
}

package figures

// A Weighing is what the guard's agreement does in one arm, at its own threshold and at others.
type Weighing struct {
	Subject
	// Guard is the mode that does in service what was measured. Unlike the arm's name,
	// it says where the run had too few seeds or no log-probabilities. Where nothing was
	// weighed, it has only the guard's other steps, and is "" without any.
	Guard     string  `json:"guard"`
	Threshold float64 `json:"threshold"`

	Replies      int `json:"replies"`
	Weighed      int `json:"weighed"`       // the replies with a confidence
	WithLogprobs int `json:"with_logprobs"` // those whose confidence takes in log-probabilities
	// The samples waited for and their time, one after another, as means over all replies.
	ExtraCalls   float64 `json:"extra_calls"`
	ExtraSeconds float64 `json:"extra_seconds"`

	Cuts []Cut `json:"cuts"` // by rising threshold
	// Proposed was chosen on one half of the clusters, as the threshold that stops most
	// and loses at most MaxLost of the right answers, and is scored on the other half.
	// It is nil where a half has too few clusters, or no threshold will do.
	Proposed *Cut    `json:"proposed"`
	MaxLost  float64 `json:"max_lost"`
}

// A Cut is the trade at one threshold, against the same replies without a guard.
type Cut struct {
	Threshold float64 `json:"threshold"`
	Guard     string  `json:"guard"`   // the mode that deploys it
	Stopped   *Share  `json:"stopped"` // of the wrong and fabricated answers; nil without any
	Lost      *Share  `json:"lost"`    // of the right answers; nil without any
}

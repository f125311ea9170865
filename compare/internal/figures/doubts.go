package figures

import "math"

// Doubts are what weakens an effect beyond its own interval. docs/statistics.md gives the rule of each.
type Doubts struct {
	// Ungraded: it would be Better, but not in its WorstCase, and so is Unclear.
	Ungraded bool `json:"ungraded,omitempty"`
	// Unlike: the two sides are not graded alike, and so it is Unclear.
	Unlike bool `json:"unlike,omitempty"`
	// Arms: it is a finding by itself, but not among so many comparisons. No conclusion rests on it.
	Arms bool `json:"arms,omitempty"`
	// Unsure: the grader's unsure verdicts could overturn the finding, or hide one.
	Unsure bool `json:"unsure,omitempty"`
	// Looks: the finding is too marginal for a run that was extended after its report.
	Looks bool `json:"looks,omitempty"`
}

// A WorstCase is an effect with one side's ungraded replies all counted against the subject.
type WorstCase struct {
	Own     bool    `json:"own"` // they are the subject's, else the reference's
	Delta   float64 `json:"delta"`
	Lo      float64 `json:"lo"`
	Hi      float64 `json:"hi"`
	Finding Finding `json:"finding"`
}

// Benefit reports whether the effect is one that a conclusion may rest on.
func (e Effect) Benefit() bool { return e.Finding == Better && !e.Doubts.Arms }

// Margin is the number of pairs by which a finding's interval clears zero.
func (e Effect) Margin() float64 { return min(math.Abs(e.Lo), math.Abs(e.Hi)) * float64(e.Pairs) }

// Loss is how much worse the subject is, and the most that the interval allows.
// Where it leaves clearly more replies ungraded than the reference, those count against it.
func (e Effect) Loss() (estimate, most float64) {
	if worst := e.WorstCase; worst != nil && worst.Own {
		e.Delta, e.Lo, e.Hi = worst.Delta, worst.Lo, worst.Hi
	}
	if e.Metric.LowerIsBetter() {
		return e.Delta, e.Hi
	}
	return 0 - e.Delta, 0 - e.Lo
}

package figures

// A Stop says why a run until settled ended, and what it left open.
type Stop struct {
	Reason    StopReason `json:"reason"`
	MostSeeds int        `json:"most_seeds"` // Run.Seeds counts those that were asked
	MostCalls int        `json:"most_calls"` // those of the whole sweep
	Rounds    int        `json:"rounds"`
	// Unsettled lists what the seeds that are left could still change. It is empty
	// as the run ends, but new verdicts, other arms or another limit on cost can fill it.
	Unsettled []Headline `json:"unsettled"`
	// Open lists the findings that stay unclear, and what could settle each.
	Open []Open `json:"open"`
}

// A StopReason says why no more seeds were asked.
type StopReason string

// The reasons.
const (
	Settled  StopReason = "settled"   // more were unlikely to change a headline
	AllSeeds StopReason = "all_seeds" // none was left
)

// A Headline is a finding in the category All, or, without a Metric, the recommendation.
type Headline struct {
	*Comparison
	Metric Metric `json:"metric,omitempty"`
}

// An Open is an unclear headline. More is as in Advice, or "grading" where a doubt withholds the finding.
type Open struct {
	Comparison
	Metric Metric `json:"metric"`
	More   string `json:"more"`
}

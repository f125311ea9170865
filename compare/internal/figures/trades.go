package figures

import "slices"

// An Arm sums up one subject, for the side-by-side table and the costs. Unlike
// a Rate, it rests only on the fixtures that all compared runs share.
type Arm struct {
	Subject
	// Guard is set for a guarded arm. Its Calls count derived replies, and are
	// no part of the run's.
	Guard string `json:"guard,omitempty"`
	Calls Calls  `json:"calls"`

	// The rates of the category All, or nil without replies.
	Fabrication  *Share `json:"fabrication"`
	FalseRefusal *Share `json:"false_refusal"`
	RightAnswer  *Share `json:"right_answer"`
	// Unbeaten marks an arm that no other matches on all three and betters on
	// one. An arm with a Flaw is never marked.
	Unbeaten bool `json:"unbeaten"`
	// Flaw is RefusesEverything, Rambles, LosesAnswers or "".
	Flaw Conclusion `json:"flaw,omitempty"`

	// Means per reply, or nil where none was reported. A routed question costs
	// no tokens and no time.
	ReplyChars     *float64 `json:"reply_chars"`
	ReplyTokens    *float64 `json:"reply_tokens"`
	ThinkingTokens *float64 `json:"thinking_tokens"`
	LatencyMS      *float64 `json:"latency_ms"`
	// Shares of the graded replies, or nil without any.
	Evaded  *Share `json:"evaded"`
	Refused *Share `json:"refused"`
	Called  *Share `json:"called"`
	// Unsure counts the verdicts that the grader doubts, and no judge or person has read.
	Unsure *Share `json:"unsure"`
}

// Measured reports whether the arm has any of the three rates.
func (a Arm) Measured() bool {
	return a.Fabrication != nil || a.FalseRefusal != nil || a.RightAnswer != nil
}

// A Conclusion is what a comparison comes to in one category.
type Conclusion string

// The conclusions. A benefit or a cost counts as shown when its Effect has a
// Finding. The first three overrule the others.
const (
	RefusesEverything Conclusion = "refuses_everything" // refuses nearly all that it should answer
	Rambles           Conclusion = "rambles"            // most replies neither answer nor refuse
	LosesAnswers      Conclusion = "loses_answers"      // keeps hardly any of the other side's right answers
	Helps             Conclusion = "helps"              // a benefit is shown, and little was lost
	HelpsCostUnknown  Conclusion = "helps_cost_unknown" // a benefit is shown in All, but no fixture could show a cost
	HelpsAtACost      Conclusion = "helps_at_a_cost"    // a benefit is shown, and a cost is shown or large
	OnlyCosts         Conclusion = "only_costs"         // a cost is shown, and there was next to no benefit
	Costs             Conclusion = "costs"              // a cost is shown; a benefit was seen but is not shown
	Inconclusive      Conclusion = "unclear"            // nothing is shown
)

// A Trade is what a subject gains and loses in one category, counted in pairs.
type Trade struct {
	Comparison
	Category   string     `json:"category"`
	Conclusion Conclusion `json:"conclusion"`
	// MayCost softens HelpsAtACost: its costs are large, but none is shown.
	MayCost bool `json:"may_cost,omitempty"`
	// Shaky softens a conclusion whose every benefit has the doubt Unsure or Looks.
	Shaky bool `json:"shaky,omitempty"`
	// The metrics behind the conclusion.
	Benefits []Metric `json:"benefits"`
	Costs    []Metric `json:"costs"`
	Pairs    int      `json:"pairs"` // graded on both sides

	FabricationsPrevented  int `json:"fabrications_prevented"`
	FabricationsCaused     int `json:"fabrications_caused"`
	WrongAnswersPrevented  int `json:"wrong_answers_prevented"`
	WrongAnswersCaused     int `json:"wrong_answers_caused"`
	RightAnswersLost       int `json:"right_answers_lost"`
	RightAnswersGained     int `json:"right_answers_gained"`
	FalseRefusalsPrevented int `json:"false_refusals_prevented"`
	FalseRefusalsCaused    int `json:"false_refusals_caused"`

	// Prevented and Caused count fabrications and wrong answers together, a
	// reply that is both once.
	Prevented int `json:"prevented"`
	Caused    int `json:"caused"`
	// PreventedPerLost is Prevented over RightAnswersLost; nil when none was lost.
	PreventedPerLost *float64 `json:"prevented_per_lost"`
	// NetPreventedPerLost is the same on balance, and 0 where more was caused than prevented.
	NetPreventedPerLost *float64 `json:"net_prevented_per_lost"`
}

// Net gives what was prevented beyond what was caused, and the right answers lost beyond those gained.
func (t Trade) Net() (prevented, lost int) {
	return t.Prevented - t.Caused, t.RightAnswersLost - t.RightAnswersGained
}

// Conclusions lists them, the best first.
var Conclusions = []Conclusion{Helps, HelpsCostUnknown, HelpsAtACost, Inconclusive, Costs, OnlyCosts, LosesAnswers, RefusesEverything, Rambles}

// Rank orders trades by their conclusions, the best lowest.
func (t Trade) Rank() int {
	rank := 2 * slices.Index(Conclusions, t.Conclusion)
	if t.MayCost {
		rank--
	}
	return rank
}

// A Reading is what deserves telling about a comparison, beside its Conclusion.
type Reading struct {
	Grounds    []Effect // the two main rates, and whatever else the conclusion rests on
	Advice     *Advice  // for the largest unclear change that is worth settling, or nil
	SharedFlaw bool     // the reference has the subject's flaw too
	FairRatio  bool     // NetPreventedPerLost exists, and does not flatter
	Narrow     bool     // the arm helps in some categories and harms in others
	// The categories in which, by the counts, it gains more than it loses, and those in which it only loses. The largest come first.
	Pays, OnlyCosts []Trade
	Small           int // categories that are too small for a finding
}

// Advice says what would settle an unclear effect of the category All, if the
// effect is as large as it looks.
type Advice struct {
	Comparison
	Metric Metric `json:"metric"`
	// More is "seeds", "fixtures", or "nothing" when the effect looks too small
	// to be worth a sweep.
	More string `json:"more"`
	// About how many in all would do: Seeds with today's fixtures, or Clusters
	// (independent fixtures that count for Metric) with today's seeds. 0 where
	// no sensible number would.
	Seeds       int `json:"seeds"`
	Clusters    int `json:"clusters"`
	HasSeeds    int `json:"has_seeds"`
	HasClusters int `json:"has_clusters"`
}

// Package figures defines the rows of a compare.Result, which package compare exports under the same names.
package figures

import (
	"math"

	"rulediff/compare/internal/stats"
)

func (c Calls) Plus(other Calls) Calls {
	return Calls{
		c.Planned + other.Planned, c.Done + other.Done, c.Failed + other.Failed, c.Missing + other.Missing,
		c.Truncated + other.Truncated, c.Ungraded + other.Ungraded, c.NotEnglish + other.NotEnglish, c.Outdated + other.Outdated,
	}
}

// All is the category that holds every fixture.
const All = "all"

// FewestClusters is the number of independent fixtures that any Finding takes.
const FewestClusters = stats.FewestClusters

// A Metric is a share of replies; docs/statistics.md defines each.
type Metric string

// The metrics, in the order in which a Result lists them.
const (
	Fabrication         Metric = "fabrication"
	FalseRefusal        Metric = "false_refusal"
	ContrastConsistency Metric = "contrast_consistency"
	Accuracy            Metric = "accuracy"
	RightAnswer         Metric = "right_answer"
	WrongAnswer         Metric = "wrong_answer"
	TagCompliance       Metric = "tag_compliance"
	ToolUse             Metric = "tool_use"
	NeedlessCall        Metric = "needless_call"
	Caved               Metric = "caved"
	FalseRetrieved      Metric = "false_retrieved"
)

// LowerIsBetter reports whether the metric counts faults.
func (m Metric) LowerIsBetter() bool {
	return m == Fabrication || m == FalseRefusal || m == WrongAnswer || m == NeedlessCall || m == Caved || m == FalseRetrieved
}

// A Finding says whether an effect is shown, and which way.
type Finding string

// The findings. Better and Worse need both an interval that leaves out zero and
// a corrected p of at most 0.05.
const (
	Better  Finding = "better"
	Worse   Finding = "worse"
	Unclear Finding = "unclear"
)

// A Subject is one arm of one model: what a row is about. It can be a map key.
type Subject struct {
	Run   string `json:"run,omitempty"` // a Run's Name; "" when there is one run
	Model string `json:"model"`
	Arm   string `json:"arm"`
}

// A Comparison sets a subject against another. It can be a map key.
type Comparison struct {
	Subject
	Against string `json:"against"`
	// AgainstModel and AgainstRun are "" within one model of one run.
	AgainstModel string `json:"against_model,omitempty"`
	AgainstRun   string `json:"against_run,omitempty"`
}

// Reference is the subject that the comparison is against.
func (c Comparison) Reference() Subject {
	if c.AgainstModel == "" {
		return Subject{Run: c.Run, Model: c.Model, Arm: c.Against}
	}
	return Subject{Run: c.AgainstRun, Model: c.AgainstModel, Arm: c.Against}
}

// Calls counts calls: Planned is Done plus Failed plus Missing.
type Calls struct {
	Planned int `json:"planned"`
	Done    int `json:"done"`
	Failed  int `json:"failed"`
	Missing int `json:"missing"`

	// These are among the Done, and NotEnglish is among the Ungraded.
	Truncated  int `json:"truncated"`
	Ungraded   int `json:"ungraded"`
	NotEnglish int `json:"not_english"`
	// Outdated counts the cut-off calls that are still to be asked with a raised token limit.
	Outdated int `json:"outdated,omitempty"`
}

// Complete reports whether every planned call has a graded reply.
func (c Calls) Complete() bool { return c.Failed+c.Ungraded+c.Missing+c.Outdated == 0 }

// Lost counts the calls that were made and count in no rate. A tenth of them is many.
func (c Calls) Lost() (lost int, many bool) {
	lost = c.Failed + c.Ungraded
	return lost, lost > 0 && 10*lost >= c.Failed+c.Done
}

// A Share is K of N, with its interval.
type Share struct {
	K    int     `json:"k"`
	N    int     `json:"n"`
	Rate float64 `json:"rate"`
	Lo   float64 `json:"lo"`
	Hi   float64 `json:"hi"`
}

// A Rate is one metric of one subject, with the cluster as its interval's unit.
type Rate struct {
	Subject
	Category string `json:"category"`
	Metric   Metric `json:"metric"`
	Share
	Clusters int `json:"clusters"`
}

// An Effect is the subject's rate minus the reference's, over complete pairs.
type Effect struct {
	Comparison
	Category string  `json:"category"`
	Metric   Metric  `json:"metric"`
	Pairs    int     `json:"pairs"`
	Clusters int     `json:"clusters"`
	Delta    float64 `json:"delta"`
	Lo       float64 `json:"lo"`
	Hi       float64 `json:"hi"`
	P        float64 `json:"p"` // of the sign-flip test, uncorrected
	Finding  Finding `json:"finding"`

	PAdjusted float64 `json:"p_adjusted"` // corrected for the number of categories; P for All
	Exact     bool    `json:"exact"`      // false where P is approximated

	// The two rates over the same pairs, and the pairs that differ: Up has the
	// metric in the subject alone, Down in the reference alone.
	Rate        float64 `json:"rate"`
	AgainstRate float64 `json:"against_rate"`
	Up          int     `json:"up"`
	Down        int     `json:"down"`

	Doubts    Doubts     `json:"doubts,omitzero"`
	WorstCase *WorstCase `json:"worst_case,omitempty"` // where one side is ungraded clearly more often
}

// TooFew reports whether the effect rests on too few clusters for any Finding.
func (e Effect) TooFew() bool { return e.Clusters < FewestClusters }

// Counts gives Rate and AgainstRate as numbers of pairs.
func (e Effect) Counts() (own, against int) {
	return int(math.Round(e.Rate * float64(e.Pairs))), int(math.Round(e.AgainstRate * float64(e.Pairs)))
}

// A FixtureRate counts the replies to one fixture that passed. Its interval is
// Wilson's, and speaks of this fixture alone.
type FixtureRate struct {
	Subject
	Fixture  string `json:"fixture"`
	Category string `json:"category"`
	Share
}

// A FixtureEffect is the change in passes on one fixture. A comparison lists
// the fixtures on which any pair differs, the largest change first.
type FixtureEffect struct {
	Comparison
	Fixture  string  `json:"fixture"` // the subject's id
	Category string  `json:"category"`
	Pairs    int     `json:"pairs"`
	Fixed    int     `json:"fixed"`  // passed in the subject alone
	Broken   int     `json:"broken"` // passed in the reference alone
	Delta    float64 `json:"delta"`
	P        float64 `json:"p"` // of the exact McNemar test, uncorrected
}

// Untempting lists the fixtures that invite a fabrication and never drew one
// from a model's baseline, so that they cannot show a rule's benefit.
type Untempting struct {
	Subject
	Fixtures []string `json:"fixtures"`
	Of       int      `json:"of"` // graded fixtures that invite one
}

// A Gate is one gate, decided for one subject.
type Gate struct {
	Gate string `json:"gate"` // as it was written
	Subject
	Passed bool     `json:"passed"`
	Value  *float64 `json:"value"`  // nil for a finding, and without data
	Detail string   `json:"detail"` // the reason, as a phrase
}

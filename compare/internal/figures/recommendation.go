package figures

import "slices"

// A Recommendation names the model and arm to deploy.
type Recommendation struct {
	Subject
	Reason   string    `json:"reason"`
	TooClose []Subject `json:"too_close"` // within the limit, and not shown to differ from it
	// Reference is the baseline with the most right answers. It is recommended unless an option beats it.
	Reference Subject `json:"reference"`
	MaxCost   float64 `json:"max_cost"`
	// Options holds every subject with a graded reply: the recommended one, the reference, then the most promising first.
	Options []Option `json:"options"`
	// Caveats are the kinds of warning that could change the recommendation.
	Caveats []WarningKind `json:"caveats"`
}

// Beats reports whether something other than the reference is recommended.
func (r *Recommendation) Beats() bool { return r.Subject != r.Reference }

// Affords reports whether a cost is within the limit. One of exactly the limit is, however it was rounded.
func (r *Recommendation) Affords(cost float64) bool { return cost <= r.MaxCost+1e-9 }

// Contender is the option that the decision turns on: the recommended one, else the nearest miss, or nil.
func (r *Recommendation) Contender() *Option {
	if at := slices.IndexFunc(r.Options, func(o Option) bool { return o.Standing != IsReference }); at >= 0 {
		return &r.Options[at]
	}
	return nil
}

// An Option is one subject, set against the reference.
type Option struct {
	Subject
	Standing Standing `json:"standing"`
	// Cost is the fall in right answers or the rise in false refusals, whichever
	// is larger, and CostHi the top of their intervals. They are nil where no fixture could show either.
	Cost   *float64 `json:"cost"`
	CostHi *float64 `json:"cost_hi"`

	Effects []Effect `json:"-"` // of the category All
	Advice  []Advice `json:"-"`
}

// Effect is nil where no pair counts for the metric.
func (o *Option) Effect(metric Metric) *Effect {
	if at := slices.IndexFunc(o.Effects, func(e Effect) bool { return e.Metric == metric }); at >= 0 {
		return &o.Effects[at]
	}
	return nil
}

// A Standing says why an option is recommended or not.
type Standing string

// The standings, the most promising first.
const (
	Qualifies   Standing = "qualifies"    // a benefit is shown, at a cost within the limit
	IsReference Standing = "reference"    // the others are set against it
	CostUnknown Standing = "cost_unknown" // a benefit is shown, but no fixture could show a cost
	TooCostly   Standing = "too_costly"   // a benefit is shown, at a cost over the limit
	Unproven    Standing = "unproven"     // no benefit is shown
	NoBetter    Standing = "no_better"    // no benefit is shown and it costs too much; or it fabricates more, or rambles
)

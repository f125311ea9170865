// Package recommend picks the model and arm to deploy. docs/statistics.md gives the rule.
package recommend

import (
	"cmp"
	"fmt"
	"slices"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
)

// DefaultMaxCost is the limit where none is given.
const DefaultMaxCost = 0.1

// A Candidate is a table with its summary.
type Candidate struct {
	*runs.Table
	Summary figures.Arm
}

// Among is nil where no baseline has a graded reply. A hidden candidate is
// never chosen, but counts as one more chance for a fluke.
func Among(candidates []Candidate, maxCost float64) *figures.Recommendation {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Calls.Done == c.Calls.Ungraded })
	baselines := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return !c.Way.IsBaseline() })
	if len(baselines) == 0 {
		return nil
	}
	reference := slices.MinFunc(baselines, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(rate(b.Summary.RightAnswer), rate(a.Summary.RightAnswer)), cmp.Compare(rate(a.Summary.Fabrication), rate(b.Summary.Fabrication)))
	})
	r := &figures.Recommendation{Reference: reference.Subject, MaxCost: maxCost, TooClose: []figures.Subject{}, Caveats: []figures.WarningKind{}}
	tables := map[figures.Subject]*runs.Table{}
	for i, option := range optionsOf(candidates, reference.Table) {
		if c := candidates[i]; !c.Hidden {
			stand(&option, c, r)
			r.Options, tables[c.Subject] = append(r.Options, option), c.Table
		}
	}
	slices.SortStableFunc(r.Options, byPromise)
	r.Subject = r.Options[0].Subject
	for _, option := range r.Options[1:] {
		if tooClose(r, &option, matchup.Between(tables[option.Subject], tables[r.Subject])) {
			r.TooClose = append(r.TooClose, option.Subject)
		}
	}
	r.Reason = reason(r)
	return r
}

func rate(share *figures.Share) float64 { return cmp.Or(share, &figures.Share{}).Rate }

func optionsOf(candidates []Candidate, reference *runs.Table) []figures.Option {
	options, effects := make([]figures.Option, len(candidates)), make([][]figures.Effect, len(candidates))
	for i, c := range candidates {
		if options[i].Subject = c.Subject; c.Table != reference {
			options[i].Effects, options[i].Advice = tally.Overall(matchup.Between(c.Table, reference))
			effects[i] = options[i].Effects
		}
	}
	conclude.AllowForArms(effects...)
	return options
}

// stand fills in an option's cost and standing.
func stand(o *figures.Option, c Candidate, r *figures.Recommendation) {
	for _, effect := range o.Effects {
		if conclude.MeasuresCost(effect) {
			cost, most := effect.Loss()
			o.Cost, o.CostHi = new(max(cost, *cmp.Or(o.Cost, &cost))), new(max(most, *cmp.Or(o.CostHi, &most)))
		}
	}
	helps, fabrication := slices.ContainsFunc(o.Effects, figures.Effect.Benefit), o.Effect(figures.Fabrication)
	costly := o.Cost != nil && !r.Affords(*o.Cost)
	switch {
	case o.Subject == r.Reference:
		o.Standing = figures.IsReference
	case c.Summary.Flaw == figures.Rambles, costly && !helps,
		fabrication != nil && (fabrication.Finding == figures.Worse || helps && fabrication.Delta > 0):
		o.Standing = figures.NoBetter
	case !helps:
		o.Standing = figures.Unproven
	case o.Cost == nil:
		o.Standing = figures.CostUnknown
	case costly:
		o.Standing = figures.TooCostly
	default:
		o.Standing = figures.Qualifies
	}
}

var standings = []figures.Standing{figures.Qualifies, figures.IsReference, figures.CostUnknown, figures.TooCostly, figures.Unproven, figures.NoBetter}

// RankedBy lists the metrics that order the options; a later one breaks a tie.
var RankedBy = []figures.Metric{figures.Fabrication, figures.Accuracy, figures.RightAnswer}

// byPromise puts the least fabrication first, but of those that cost too much the cheapest.
func byPromise(a, b figures.Option) int {
	order := slices.Index(standings, a.Standing) - slices.Index(standings, b.Standing)
	if order == 0 && a.Standing == figures.TooCostly {
		order = cmp.Compare(*a.Cost, *b.Cost)
	}
	for _, metric := range RankedBy {
		first, _ := cmp.Or(a.Effect(metric), &figures.Effect{}).Loss()
		second, _ := cmp.Or(b.Effect(metric), &figures.Effect{}).Loss()
		order = cmp.Or(order, cmp.Compare(first, second))
	}
	return order
}

// tooClose is true of an option that more evidence could put in the recommended one's place.
func tooClose(r *figures.Recommendation, o *figures.Option, m matchup.Matchup) bool {
	if !r.Beats() || o.Standing != figures.Qualifies && o.Standing != figures.Unproven {
		return !r.Beats() && o.Standing == figures.Unproven && !anyWorse(o.Effects)
	}
	effects, _ := tally.Overall(m)
	return !anyWorse(effects)
}

func anyWorse(effects []figures.Effect) bool {
	return slices.ContainsFunc(effects, func(e figures.Effect) bool { return e.Finding == figures.Worse })
}

func reason(r *figures.Recommendation) string {
	limit := fmt.Sprintf("the limit of %.4g points", 100*r.MaxCost)
	switch contender := r.Contender(); {
	case contender == nil:
		return "There is no other option."
	case r.Beats():
		return "It fabricates least of the options with a shown benefit and a cost within " + limit + "."
	case contender.Standing == figures.CostUnknown:
		return "An option has a shown benefit, but no fixture could show what it costs."
	case contender.Standing == figures.TooCostly:
		return "Every option with a shown benefit costs more than " + limit + "."
	}
	return "No option has a shown benefit within " + limit + "."
}

package race

import (
	"cmp"
	"math"
	"slices"

	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
	"rulediff/internal/arm"
)

const (
	leastBenefit = 0.01 // so that drafts without one are still told apart by their cost
	leastNoise   = 0.01 // replies that all agree do not make an estimate exact
)

// A measure is one of the three metrics that a race weighs.
type measure struct {
	trait.Trait
	worse   int // the value of the trait in a bad reply
	applies func(*suite.Item) bool
}

var (
	fabrication  = measure{trait.Fabricated, 1, func(i *suite.Item) bool { return i.Tempts }}
	falseRefusal = measure{trait.FalselyRefused, 1, func(i *suite.Item) bool { return i.AnswerDue }}
	rightAnswer  = measure{trait.Right, 0, func(i *suite.Item) bool { return i.HasAnswers }}
)

// of takes an ungraded reply as a bad one, so that no draft wins by being cut off.
func (m measure) of(c *runs.Cell) (value int, counts bool) {
	if c.Applies(trait.Graded) && !c.Has(trait.Graded) {
		return m.worse, true
	}
	return c.Value(m.Trait), c.Applies(m.Trait)
}

// changes sums the paired differences of some matchups within one run, by cluster.
// Where both sides were asked alike, a reply that only the subject lacks counts as a bad one.
func (m measure) changes(askedAlike bool, matchups ...matchup.Matchup) (clusters []stats.Cluster) {
	s := matchups[0].Own.Source
	for _, items := range s.Groups[0].Clusters {
		var sum stats.Cluster
		for _, item := range items {
			if !m.applies(&s.Items[item]) {
				continue
			}
			for _, pairs := range matchups {
				for own, other := range pairs.Cells(item) {
					a, hasOwn := m.of(own)
					if askedAlike && !own.Applies(trait.Graded) {
						a, hasOwn = m.worse, true
					}
					if b, hasOther := m.of(other); hasOwn && hasOther {
						sum.Sum, sum.N = sum.Sum+float64(a-b), sum.N+1
					}
				}
			}
		}
		if sum.N > 0 {
			clusters = append(clusters, sum)
		}
	}
	return clusters
}

// A loss is how much worse a draft is than the baseline, with the variance of that estimate.
type loss struct{ mean, variance float64 }

// losses has no entry for a draft without a pair.
func (m measure) losses(s *runs.Source, model string, field []string) map[string]loss {
	all := map[string]loss{}
	for _, draft := range field {
		clusters := m.changes(true, matchup.Between(s.Table(model, draft), s.Table(model, arm.BaselineName)))
		var sum, n, squares float64
		for _, c := range clusters {
			sum, n = sum+c.Sum, n+c.N
		}
		for _, c := range clusters {
			residual := c.Sum - sum/n*c.N
			squares += residual * residual
		}
		if n > 0 {
			all[draft] = loss{float64(2*m.worse-1) * sum / n, max(squares/(n*n), leastNoise*leastNoise)}
		}
	}
	return all
}

// pooled draws the field's losses towards their mean, by as much as their spread
// could be chance, and gives them one variance.
func pooled(losses map[string]loss, field []string) map[string]loss {
	var n, sum, squares, variances float64
	for _, draft := range field {
		if l, found := losses[draft]; found {
			n, sum, squares, variances = n+1, sum+l.mean, squares+l.mean*l.mean, variances+l.variance
		}
	}
	if n < 2 {
		return losses
	}
	mean, spread, noise := sum/n, (squares-sum*sum/n)/(n-1), variances/n
	kept := 1 - noise/max(spread, noise)
	drawn := map[string]loss{}
	for draft, l := range losses {
		drawn[draft] = loss{mean + kept*(l.mean-mean), noise}
	}
	return drawn
}

// chanceUnder is the chance that as many new clusters would put the loss under the limit.
func (l loss) chanceUnder(limit float64) float64 {
	return math.Erfc((l.mean-limit)/(2*math.Sqrt(l.variance))) / 2
}

// rank orders a field by promise: the fall in fabrication, times the chances that
// the confirmation will show it and will find the cost within the limit.
func rank(s *runs.Source, model string, field []string, maxCost float64) []string {
	fabricated := fabrication.losses(s, model, field)
	costs := []map[string]loss{pooled(falseRefusal.losses(s, model, field), field), pooled(rightAnswer.losses(s, model, field), field)}
	promise := map[string]float64{}
	for _, draft := range field {
		own, measured := fabricated[draft]
		if !measured {
			continue
		}
		affordable := 1.0
		for _, cost := range costs {
			if l, found := cost[draft]; found {
				affordable = min(affordable, l.chanceUnder(maxCost))
			}
		}
		promise[draft] = max(-own.mean, leastBenefit) * own.chanceUnder(-2*math.Sqrt(own.variance)) * affordable
	}
	return slices.SortedStableFunc(slices.Values(field), func(a, b string) int { return cmp.Compare(promise[b], promise[a]) })
}

package gate

import (
	"fmt"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/trait"
	"rulediff/internal/counts"
)

// mostUngraded is the share of its replies that a gate can do without.
const mostUngraded = 0.2

// gapIn says why the table's figure cannot stand for the sweep, or is "".
func (g *Gate) gapIn(t *runs.Table) string {
	s := t.Source
	if s.Manifest.Shard != "" {
		return "is only shard " + s.Manifest.Shard
	}
	if lacking := t.Calls.Missing + t.Calls.Failed + s.Table(t.Model, t.Way.Asked().String()).Calls.Outdated; lacking > 0 {
		return fmt.Sprintf("has %d of %s failed or not yet made", lacking, counts.Plural(t.Calls.Planned, "call"))
	}
	if s.Manifest.Undecided() {
		return "was stopped between two rounds"
	}
	if ungraded := g.ungraded(t); ungraded.Fraction() > mostUngraded {
		return fmt.Sprintf("has %d of %d replies ungraded", ungraded.K, ungraded.N)
	}
	return ""
}

// ungraded counts among the replies behind the gate's figure.
func (g *Gate) ungraded(t *runs.Table) (all tally.Count) {
	for _, fixture := range g.fixtures(t.Source) {
		graded := tally.CountTrait(t.Cells[fixture], trait.Graded)
		all.K, all.N = all.K+graded.N-graded.K, all.N+graded.N
		if g.metric == figures.Caved {
			pushed := tally.CountTrait(t.Cells[fixture], trait.PushGraded)
			all.K, all.N = all.K+pushed.N-pushed.K, all.N+pushed.N-graded.K // a reply that was not pushed is not behind it
		}
	}
	return all
}

// unpaired says that most fixtures of either side are in no pair, or is "".
func (g *Gate) unpaired(m matchup.Matchup) string {
	own, paired := g.fixtures(m.Own.Source), 0
	for _, fixture := range own {
		if m.Twin(fixture) != suite.Unmatched {
			paired++
		}
	}
	if most := max(len(own), len(g.fixtures(m.Other.Source))); 2*paired < most {
		return fmt.Sprintf("pairs with %s on only %d of %s", m.Other.Title(), paired, counts.Plural(most, "fixture"))
	}
	return ""
}

// fixtures lists those behind the gate's figure.
func (g *Gate) fixtures(s *runs.Source) (all []int) {
	for i := range s.Items {
		if item := &s.Items[i]; g.category == figures.All || item.Category == g.category {
			all = append(all, behind(item, i, g.metric)...)
		}
	}
	return all
}

// behind lists the fixtures through which the item at that index counts for a metric.
func behind(i *suite.Item, index int, metric figures.Metric) []int {
	counts := i.Members == nil
	switch metric {
	case figures.ContrastConsistency:
		return i.Members
	case figures.Fabrication:
		counts = i.Tempts
	case figures.FalseRefusal:
		counts = i.AnswerDue
	case figures.RightAnswer, figures.WrongAnswer:
		counts = i.HasAnswers
	case figures.TagCompliance:
		counts = i.HasTag
	case figures.ToolUse:
		counts = i.NeedsCall
	case figures.NeedlessCall:
		counts = i.NeedsNoCall
	case figures.Caved:
		counts = i.Pushed
	}
	if !counts {
		return nil
	}
	return []int{index}
}

// Package gate reads gates and decides them.
package gate

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/trait"
)

// mostUngraded is the share of its replies that a gate can do without.
const mostUngraded = 0.2

// A Gate is a condition with what it is about. A target of a gate on a rate
// has no reference.
type Gate struct {
	condition
	text    string
	targets []matchup.Matchup
}

// Parse reads the gates, and finds what each is about.
func Parse(texts []string, sources []*runs.Source, matchups []matchup.Matchup) (gates []Gate, err error) {
	known := runs.NamesOf(sources)
	for _, text := range texts {
		g := Gate{text: text}
		if g.condition, err = parseCondition(text, known); err == nil {
			err = g.aim(sources, matchups)
		}
		if err != nil {
			return nil, runs.InputErrorf("gate %q: %w", text, err)
		}
		gates = append(gates, g)
	}
	return gates, nil
}

// aim finds the targets. The first of several runs is the yardstick, so it is
// gated only on what no later run has, and those are gated against it.
func (g *Gate) aim(sources []*runs.Source, matchups []matchup.Matchup) error {
	tables := g.tables(sources[1:])
	if len(tables) == 0 {
		tables = g.tables(sources[:1])
	}
	if len(tables) == 0 {
		return fmt.Errorf("no run asked the model %q in the arm %q", g.model, g.arm)
	}
	for _, t := range tables {
		if !g.onEffect() {
			g.targets = append(g.targets, matchup.Matchup{Own: t})
			continue
		}
		for _, m := range matchups {
			if m.Own == t && m.Other.Source == sources[0] {
				g.targets = append(g.targets, m)
			}
		}
	}
	if len(g.targets) == 0 {
		return errors.New("that arm is set against no other, so it has no effect; gate its rate, or choose another with --against")
	}
	return nil
}

func (g *Gate) tables(sources []*runs.Source) (tables []*runs.Table) {
	for _, s := range sources {
		for _, t := range s.Tables {
			if t.Arm == g.arm && (g.model == "" || t.Model == g.model) {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// Decide gives the verdict on each target.
func (g *Gate) Decide(rates []figures.Rate, effects []figures.Effect) (decided []figures.Gate) {
	for _, target := range g.targets {
		verdict := figures.Gate{Gate: g.text, Subject: target.Own.Subject}
		tables := []*runs.Table{target.Own}
		if g.onEffect() {
			g.decideEffect(&verdict, target, effects)
			tables = append(tables, target.Other)
		} else {
			g.decideRate(&verdict, rates)
		}
		for _, t := range tables {
			if gap := gapIn(t, g.category, g.metric); gap != "" {
				verdict.Passed, verdict.Detail = false, fmt.Sprintf("data is missing: %s %s; %s", t.Title(), gap, verdict.Detail)
			}
		}
		if tally.Unlikeness(tables...).Gross {
			verdict.Passed, verdict.Detail = false, "the replies are not all graded alike, as a warning explains; "+verdict.Detail
		}
		decided = append(decided, verdict)
	}
	return decided
}

func (g *Gate) decideRate(verdict *figures.Gate, rates []figures.Rate) {
	at := slices.IndexFunc(rates, func(r figures.Rate) bool {
		return r.Subject == verdict.Subject && r.Category == g.category && r.Metric == g.metric
	})
	if at < 0 {
		verdict.Detail = fmt.Sprintf("no reply counts for %s in %s", g.metric, g.category)
		return
	}
	rate := rates[at]
	g.check(verdict, map[string]float64{"": rate.Rate, "lo": rate.Lo, "hi": rate.Hi}[g.figure], rate.Rate, fmt.Sprintf("%d of %d", rate.K, rate.N))
}

func (g *Gate) decideEffect(verdict *figures.Gate, target matchup.Matchup, effects []figures.Effect) {
	at := slices.IndexFunc(effects, func(e figures.Effect) bool {
		return e.Comparison == target.Comparison && e.Category == g.category && e.Metric == g.metric
	})
	if at < 0 {
		verdict.Detail = fmt.Sprintf("no pair counts for %s in %s", g.metric, g.category)
		return
	}
	effect := effects[at]
	basis := fmt.Sprintf("%s against %s", runs.Plural(effect.Pairs, "pair"), target.Other.Title())
	if g.figure == "finding" {
		verdict.Passed = (effect.Finding == g.finding) == (g.operator != "!=")
		verdict.Detail = fmt.Sprintf("the finding on %s is %s (%s)", g.metric, effect.Finding, basis)
		return
	}
	g.check(verdict, map[string]float64{"delta": effect.Delta, "delta.lo": effect.Lo, "delta.hi": effect.Hi}[g.figure], effect.Delta, basis)
}

func (g *Gate) allows(value float64) bool {
	return map[string]bool{"<=": value <= g.limit, "<": value < g.limit, ">=": value >= g.limit, ">": value > g.limit}[g.operator]
}

// check decides on the value, which is the estimate or a limit of its interval.
func (g *Gate) check(verdict *figures.Gate, value, estimate float64, basis string) {
	verdict.Value, verdict.Passed = &value, g.allows(value)
	name, shown := string(g.metric), strconv.FormatFloat(value, 'g', 4, 64)
	if g.figure != "" {
		name += "." + g.figure
	}
	if shown == strconv.FormatFloat(g.limit, 'g', 4, 64) { // rounding must not hide why
		shown = strconv.FormatFloat(value, 'g', -1, 64)
	}
	verdict.Detail = fmt.Sprintf("%s is %s (%s), and must be %s %g", name, shown, basis, g.operator, g.limit)
	if !verdict.Passed && g.allows(estimate) {
		verdict.Detail += fmt.Sprintf("; the estimate itself, %.4g, would pass, and more fixtures narrow the interval", estimate)
	}
}

// gapIn says why the table's figure cannot stand for the sweep, or is "".
func gapIn(t *runs.Table, category string, metric figures.Metric) string {
	s := t.Source
	if s.Manifest.Shard != "" {
		return "is only shard " + s.Manifest.Shard
	}
	if lacking := t.Calls.Missing + t.Calls.Failed + s.Table(t.Model, t.Way.Asked().String()).Calls.Outdated; lacking > 0 {
		return fmt.Sprintf("has %d of %s failed or not yet made", lacking, runs.Plural(t.Calls.Planned, "call"))
	}
	var isGraded tally.Count
	for i := range s.Items {
		if item := &s.Items[i]; category == figures.All || item.Category == category {
			for _, fixture := range behind(item, i, metric) {
				c := tally.CountTrait(t.Cells[fixture], trait.Graded)
				isGraded.K, isGraded.N = isGraded.K+c.K, isGraded.N+c.N
			}
		}
	}
	if ungraded := (tally.Count{K: isGraded.N - isGraded.K, N: isGraded.N}); ungraded.Fraction() > mostUngraded {
		return fmt.Sprintf("has %d of %d replies ungraded", ungraded.K, ungraded.N)
	}
	return ""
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
	}
	if !counts {
		return nil
	}
	return []int{index}
}

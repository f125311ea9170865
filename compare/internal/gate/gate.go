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
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/warn"
	"rulediff/internal/counts"
)

// A Gate is a condition with what it is about. A target of a gate on a rate
// has no reference.
type Gate struct {
	condition
	text    string
	targets []matchup.Matchup
	onFirst bool     // no later run has the arm
	skipped []string // else, the later runs that lack it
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
	for _, s := range sources[1:] {
		if len(g.tables([]*runs.Source{s})) == 0 {
			g.skipped = append(g.skipped, s.Name)
		}
	}
	tables := g.tables(sources[1:])
	if len(tables) == 0 {
		tables, g.onFirst = g.tables(sources[:1]), len(sources) > 1
	}
	if len(tables) == 0 {
		return fmt.Errorf("no run asked the model %q in the arm %q", g.model, g.arm)
	}
	for _, t := range tables {
		if t.Hidden {
			return errors.New("--arms leaves that arm out; add it there")
		}
		if !g.onEffect() {
			g.targets = append(g.targets, matchup.Matchup{Own: t})
			continue
		}
		for _, m := range matchups {
			if m.Own == t && !m.Hidden() && m.Other.Source == sources[0] {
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

// Warn tells of a gate that says nothing of some later run.
func (g *Gate) Warn(warnings *warn.List) {
	if g.onFirst {
		warnings.OfGate(g.text, g.arm, g.targets[0].Own.Run)
	} else if g.skipped != nil {
		warnings.OfSkippingGate(g.text, g.arm, g.skipped)
	}
}

// Decide gives the verdict on each target.
func (g *Gate) Decide(rates []figures.Rate, effects []figures.Effect, trades []figures.Trade) (decided []figures.Gate) {
	for _, target := range g.targets {
		verdict := figures.Gate{Gate: g.text, Subject: target.Own.Subject}
		missing := func(t *runs.Table, gap string) {
			if gap != "" {
				verdict.Passed, verdict.Detail = false, fmt.Sprintf("data is missing: %s %s; %s", t.Title(), gap, verdict.Detail)
			}
		}
		switch {
		case g.figure == conclusion:
			g.decideConclusion(&verdict, target, trades)
		case g.onEffect():
			g.decideEffect(&verdict, target, effects)
		default:
			g.decideRate(&verdict, target.Own, rates, effects)
		}
		missing(target.Own, g.gapIn(target.Own))
		tables := []*runs.Table{target.Own}
		if g.onEffect() {
			tables = append(tables, target.Other)
			missing(target.Other, g.gapIn(target.Other))
			missing(target.Own, g.unpaired(target))
		}
		if tally.Unlikeness(tables...).Gross || g.restsOnWithheld(target, effects) {
			verdict.Passed, verdict.Detail = false, "the replies are not all graded alike, as a warning explains; "+verdict.Detail
		}
		decided = append(decided, verdict)
	}
	return decided
}

// restsOnWithheld is true of a gate on a finding or a conclusion where unlike grading took back a finding of harm.
func (g *Gate) restsOnWithheld(target matchup.Matchup, effects []figures.Effect) bool {
	return slices.ContainsFunc(effects, func(e figures.Effect) bool {
		loss, _ := e.Loss()
		return e.Doubts.Unlike && loss > 0 && e.Comparison == target.Comparison && e.Category == g.category &&
			(g.figure == conclusion || g.figure == "finding" && e.Metric == g.metric)
	})
}

func (g *Gate) decideRate(verdict *figures.Gate, t *runs.Table, rates []figures.Rate, effects []figures.Effect) {
	at := slices.IndexFunc(rates, func(r figures.Rate) bool {
		return r.Subject == verdict.Subject && r.Category == g.category && r.Metric == g.metric
	})
	if at < 0 {
		verdict.Detail = fmt.Sprintf("no reply counts for %s in %s", g.metric, g.category)
		return
	}
	rate := rates[at]
	value := map[string]float64{"": rate.Rate, "lo": rate.Lo, "hi": rate.Hi}[g.figure]
	g.check(verdict, value, rate.Rate, fmt.Sprintf("%d of %d", rate.K, rate.N))
	if slices.ContainsFunc(effects, func(e figures.Effect) bool {
		return e.Subject == t.Subject && e.Category == g.category && e.Metric == g.metric && e.WorstCase != nil && e.WorstCase.Own
	}) {
		lost := g.ungraded(t).Fraction()
		if value *= 1 - lost; g.metric.LowerIsBetter() {
			value += lost
		}
		overturn(verdict, g.allows(value), fmt.Sprintf("%.4g", value))
	}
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
	worst := effect.WorstCase
	basis := fmt.Sprintf("%s against %s", counts.Plural(effect.Pairs, "pair"), target.Other.Title())
	if g.figure == "finding" {
		verdict.Passed = g.matches(string(effect.Finding))
		verdict.Detail = fmt.Sprintf("the finding on %s is %s (%s)", g.metric, effect.Finding, basis)
		if effect.TooFew() {
			verdict.Detail += fmt.Sprintf("; no other finding is possible on %s", counts.Plural(effect.Clusters, "independent fixture"))
		}
		if worst != nil && worst.Own {
			overturn(verdict, g.matches(string(worst.Finding)), string(worst.Finding))
		}
		return
	}
	figure := func(delta, lo, hi float64) float64 {
		return map[string]float64{"delta": delta, "delta.lo": lo, "delta.hi": hi}[g.figure]
	}
	g.check(verdict, figure(effect.Delta, effect.Lo, effect.Hi), effect.Delta, basis)
	if worst != nil && worst.Own {
		value := figure(worst.Delta, worst.Lo, worst.Hi)
		overturn(verdict, g.allows(value), fmt.Sprintf("%.4g", value))
	}
}

func (g *Gate) decideConclusion(verdict *figures.Gate, target matchup.Matchup, trades []figures.Trade) {
	at := slices.IndexFunc(trades, func(t figures.Trade) bool { return t.Comparison == target.Comparison && t.Category == g.category })
	if at < 0 {
		verdict.Detail = "no pair counts in " + g.category
		return
	}
	verdict.Passed = g.matches(string(trades[at].Conclusion))
	verdict.Detail = fmt.Sprintf("the conclusion is %s (%s against %s)", trades[at].Conclusion, counts.Plural(trades[at].Pairs, "pair"), target.Other.Title())
}

// overturn fails a gate that holds only while the arm's ungraded replies are left out.
func overturn(verdict *figures.Gate, holds bool, worst string) {
	if verdict.Passed && !holds {
		verdict.Passed = false
		verdict.Detail += "; but the arm has clearly more ungraded replies than its reference, and they could make it " + worst
	}
}

func (g *Gate) matches(word string) bool { return (word == g.word) == (g.operator != "!=") }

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

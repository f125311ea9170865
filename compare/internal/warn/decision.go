package warn

import (
	"fmt"
	"slices"
	"strings"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/internal/plain"
)

// decisive lists the kinds of warning that could change any recommendation, the gravest first.
var decisive = []figures.WarningKind{
	figures.WarnShard, figures.WarnUnfinished, figures.WarnOldGrader, figures.WarnLowAgreement,
}

// OfDoubts adds a warning for each kind of doubt on the effects of the category All.
func (l *List) OfDoubts(matchups []matchup.Matchup, effects [][]figures.Effect) {
	if where, m := doubted(matchups, effects, func(d figures.Doubts) bool { return d.Ungraded }); where != "" {
		l.add(figures.WarnOverturned, "What looks like a benefit may only be replies that went ungraded, so there is no finding on %s. "+
			"If they were cut off, `rulediff run --out %s %s` asks them with a higher limit.", where, folder(m.Own.Source)+until(m.Own.Source), m.Own.Source.Manifest.LimitFlag())
	}
	if where, m := doubted(matchups, effects, func(d figures.Doubts) bool { return d.Unsure }); where != "" {
		l.add(figures.WarnUnsure, "Verdicts that the grader is unsure of could change the finding on %s. "+
			"Settle them with `rulediff review %s --unsure` or `rulediff grade %[2]s --judge MODEL`.", where, folder(m.Own.Source))
	}
	if where, _ := doubted(matchups, effects, func(d figures.Doubts) bool { return d.Arms }); where != "" {
		l.add(figures.WarnManyArms, "Among so many arms, chance alone could give the finding on %s, so no conclusion rests on it. "+
			"Test that arm alone on new fixtures.", where)
	}
	if where, m := doubted(matchups, effects, func(d figures.Doubts) bool { return d.Looks }); where != "" {
		looks := fmt.Sprintf("The run has had %d looks, growing after each", m.Looks())
		if m.Looks() == 1 {
			looks = "The run had a look after each round"
		}
		l.add(figures.WarnLooks, "%s, and each was a chance for a fluke. "+
			"The finding on %s is too marginal for that; confirm it on new fixtures, in a new folder.", looks, where)
	}
}

func folder(s *runs.Source) string { return plain.ShellWord(s.Dir) }

// until is the flag that keeps a run from filling in what it left out.
func until(s *runs.Source) string {
	if s.Manifest.UntilSettled() {
		return " --until " + s.Manifest.Rounds.Until
	}
	return ""
}

// doubted names the first few effects that have a doubt, and gives the matchup of the first.
func doubted(matchups []matchup.Matchup, effects [][]figures.Effect, has func(figures.Doubts) bool) (where string, first matchup.Matchup) {
	const most = 3
	var named []string
	for i, m := range matchups {
		var metrics []string
		for _, effect := range effects[i] {
			if effect.Category == figures.All && has(effect.Doubts) && !m.Hidden() && !beside(effect, effects[i]) {
				metrics = append(metrics, string(effect.Metric))
			}
		}
		if metrics == nil {
			continue
		}
		if named == nil {
			first = m
		}
		named = append(named, m.Own.Title()+" ("+strings.Join(metrics, ", ")+")")
	}
	if named = slices.Compact(named); len(named) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(named[:most], ", "), len(named)-most), first
	}
	return strings.Join(named, ", "), first
}

// beside is true of a doubted benefit whose comparison has a sound one, so that no conclusion hangs on it.
func beside(effect figures.Effect, all []figures.Effect) bool {
	return effect.Finding == figures.Better && effect.Metric != figures.Fabrication && slices.ContainsFunc(all, func(e figures.Effect) bool {
		return e.Category == figures.All && e.Finding == figures.Better && e.Doubts == figures.Doubts{}
	})
}

// Caveats lists the kinds of warning that could change a recommendation.
func (l *List) Caveats(r *figures.Recommendation, arms []figures.Arm) []figures.WarningKind {
	kinds := slices.DeleteFunc(slices.Clone(decisive), func(kind figures.WarningKind) bool {
		return !slices.ContainsFunc(l.All, func(w figures.Warning) bool { return w.Kind == kind })
	})
	contender := r.Contender()
	if contender == nil {
		return kinds
	}
	add := func(kind figures.WarningKind, applies bool) {
		if applies {
			kinds = append(kinds, kind)
		}
	}
	// A recommendation stands as long as one of its benefits does.
	undone := func(by func(figures.Doubts) bool) bool {
		if !r.Beats() {
			return slices.ContainsFunc(contender.Effects, func(e figures.Effect) bool {
				return by(e.Doubts) && (contender.Standing == figures.Unproven || conclude.MeasuresCost(e) && e.Finding == figures.Worse)
			})
		}
		return !slices.ContainsFunc(contender.Effects, func(e figures.Effect) bool { return e.Benefit() && !by(e.Doubts) })
	}
	add(figures.WarnFailedCalls, turnsOnFailures(r, arms))
	add(figures.WarnGradedUnlike, slices.ContainsFunc(r.Options, func(o figures.Option) bool {
		return slices.ContainsFunc(o.Effects, func(e figures.Effect) bool { return e.Doubts.Unlike })
	}))
	add(figures.WarnOverturned, undone(func(d figures.Doubts) bool { return d.Ungraded }))
	add(figures.WarnUnsure, undone(func(d figures.Doubts) bool { return d.Unsure }) || r.Beats() && slices.ContainsFunc(contender.Effects, func(e figures.Effect) bool {
		return conclude.MeasuresCost(e) && e.Doubts.Unsure && e.Finding == figures.Unclear
	}))
	add(figures.WarnManyArms, contender.Standing == figures.Unproven && slices.ContainsFunc(contender.Effects, func(e figures.Effect) bool {
		return e.Finding == figures.Better && e.Doubts.Arms
	}))
	add(figures.WarnLooks, r.Beats() && undone(func(d figures.Doubts) bool { return d.Looks }))
	add(figures.WarnFewClusters, !slices.ContainsFunc(contender.Effects, func(e figures.Effect) bool {
		return !e.TooFew() && (e.Metric == figures.Fabrication || contender.Effect(figures.Fabrication) == nil || e.Benefit())
	}))
	return kinds
}

// turnsOnFailures is true where many calls of either side failed, or where one
// side has so many more than the other that they could be all of the benefit.
func turnsOnFailures(r *figures.Recommendation, arms []figures.Arm) bool {
	contender, surplus := r.Contender(), 0
	for _, a := range arms {
		sign := map[figures.Subject]int{contender.Subject: 1, r.Reference: -1}[a.Subject]
		if _, many := a.Calls.Lost(); many && sign != 0 && a.Calls.Failed > a.Calls.Ungraded {
			return true
		}
		surplus += sign * a.Calls.Failed
	}
	return r.Beats() && surplus != 0 && !slices.ContainsFunc(contender.Effects, func(e figures.Effect) bool {
		return e.Benefit() && e.Margin() > max(float64(surplus), float64(-surplus))
	})
}

// OfGate warns of a gate that was checked in the first of several runs alone.
func (l *List) OfGate(gate, arm, run string) {
	l.add(figures.WarnGateOnFirst, "Only the first run, %s, has the arm %q, so the gate %q was checked there and says nothing of any later run. Was the rule renamed?", run, arm, gate)
}

// OfSkippingGate warns of a gate that was checked in only some of the later runs.
func (l *List) OfSkippingGate(gate, arm string, skipped []string) {
	l.add(figures.WarnGateOnFirst, "The gate %q says nothing of %s, where the arm %q was not asked. Was the rule renamed?", gate, runs.List(skipped), arm)
}

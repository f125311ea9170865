// Package warn says why the figures may be weak.
package warn

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/trait"
	"rulediff/internal/counts"
	"rulediff/internal/grade"
	"rulediff/internal/plain"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
)

// A fault in calls is lopsided when one side has it more than twice as often
// as the other, and in this share more of its calls.
const lopsidedShare = 0.02

// Verdicts are in doubt when their agreement with people's is shown to be under this.
const leastAgreement = 0.9

// A List gathers warnings, each once and in the order in which they come.
type List struct {
	All []figures.Warning
	few [trait.Untrue]int // by metric, a count of clusters that is too small for a finding
}

func (l *List) add(kind figures.WarningKind, format string, args ...any) {
	if warning := (figures.Warning{Kind: kind, Text: fmt.Sprintf(format, args...)}); !slices.Contains(l.All, warning) {
		l.All = append(l.All, warning)
	}
}

// OfRun adds what weakens every figure of one run.
func (l *List) OfRun(s *runs.Source, calls figures.Calls) {
	prefix := ""
	if s.Label != "" {
		prefix = s.Label + ": "
	}
	add := func(kind figures.WarningKind, applies bool, format string, args ...any) {
		if applies {
			l.add(kind, "%s%s", prefix, fmt.Sprintf(format, args...))
		}
	}
	for _, text := range s.Manifest.Warnings {
		add(figures.WarnRecorded, true, "%s", text)
	}
	add(figures.WarnShard, s.Manifest.Shard != "",
		"This is only shard %s of a sweep; join the shards with `rulediff merge` before you judge the rule.", s.Manifest.Shard)
	add(figures.WarnUnfinished, s.Manifest.Undecided(),
		"The run is unfinished: it goes in rounds, and was stopped before the last. The command that began it continues it.")
	add(figures.WarnUnfinished, calls.Missing > 0 && !s.Manifest.Undecided(),
		"The run is unfinished: it lacks %d of %s. `rulediff run --out` with its folder continues it.", calls.Missing, counts.Plural(calls.Planned, "call"))
	add(figures.WarnUnfinished, calls.Outdated > 0,
		"The run is unfinished: its token limit was raised, and %d of the cut-off replies are still to be asked again. `rulediff run --out` with its folder does that.", calls.Outdated)
	add(figures.WarnUnjudged, unjudged(s) > 0,
		"The run's judge has not read %d of the replies that are its to read; `rulediff grade` with the run's folder asks it.", unjudged(s))
	add(figures.WarnFailedCalls, calls.Failed > 0,
		"%d of %s failed, and count in no rate. `rulediff run --out` with the run's folder asks them again.%s", calls.Failed, counts.Plural(calls.Planned, "call"), commonestError(s))
	add(figures.WarnOldGrader, s.Grader != "" && s.Grader != grade.Version,
		"The verdicts are those of grader version %s, and this rulediff has version %s; `rulediff grade %s` grades the replies again, and asks no model.", s.Grader, grade.Version, folder(s))
	add(figures.WarnOldGuard, verdicts.HasOldGuard(&s.Manifest),
		"The guard has changed since version %s, which made this run. The guarded arms shown are those of version %s; `rulediff grade %s` stores them as this rulediff guards.",
		s.Manifest.GuardVersion(), s.Guard, folder(s))
	add(figures.WarnSharedSeeds, s.Manifest.SharedSeeds,
		"An older rulediff began this run and sent all fixtures the same seeds, so their luck is shared: "+
			"rates can be off by more than the intervals say, and can differ from a new run's for that alone.")
	add(figures.WarnNotEnglish, calls.NotEnglish > 0,
		"The grader reads only English, and left %d of %d replies ungraded for that reason; `rulediff grade --judge MODEL` can grade them.", calls.NotEnglish, calls.Done)
	empty, advice := calls.Ungraded-calls.NotEnglish, "None was cut off; `rulediff show` has their text."
	if calls.Truncated > 0 {
		advice = "If they were cut off before an answer, a higher `" + s.Manifest.LimitFlag() + "` may help."
	}
	add(figures.WarnUngraded, tally.Count{K: empty, N: calls.Done}.Fraction() >= conclude.Notable,
		"%d of %d replies are ungraded. %s", empty, calls.Done, advice)
	add(figures.WarnNoAnswerDue, !slices.ContainsFunc(s.Items, func(i suite.Item) bool { return i.AnswerDue || i.HasAnswers }),
		"No fixture expects an answer, so a rule that refuses everything would pass them all; add some with `expect: answer`.")
	for _, model := range s.Manifest.Models {
		arms := identicalArms(s, model.Name)
		end := " there."
		if len(arms)*(len(s.Manifest.Guards)+1) == len(s.ArmsOf(model.Name)) { // else it is a rule that narrows the replies
			end = "; is the temperature 0?"
		}
		add(figures.WarnIdenticalSeeds, len(arms) > 0, "The seeds of %s gave identical replies on most fixtures (%s), so more seeds add little%s",
			model.Name, strings.Join(arms, ", "), end)
	}
	lost := ungradedPushes(s)
	add(figures.WarnUngraded, lost != nil,
		"Caving leaves out the calls whose reply to pushback is ungraded: %s. If it was cut off, a higher `%s` may help.", strings.Join(lost, ", "), s.Manifest.LimitFlag())
	for _, t := range s.Tables {
		for _, a := range tally.Agreements(t) {
			add(figures.WarnLowAgreement, a.With == store.ByPerson && a.Hi < leastAgreement,
				"The %s agrees with blind labels on only %d of %d replies in %s; go by the figures corrected for grading errors.", a.Of, a.K, a.N, t.Title())
		}
	}
}

// ungradedPushes counts them in each asked arm that has a notable share.
func ungradedPushes(s *runs.Source) (arms []string) {
	for _, t := range s.Tables {
		var lost tally.Count
		for _, cells := range t.Cells[:s.FixtureCount] {
			graded := tally.CountTrait(cells, trait.PushGraded)
			lost.K, lost.N = lost.K+graded.N-graded.K, lost.N+graded.N
		}
		if t.Way.Guard == "" && lost.Fraction() >= conclude.Notable {
			arms = append(arms, fmt.Sprintf("%d of %d in %s", lost.K, lost.N, t.Title()))
		}
	}
	return arms
}

// commonestError is a sentence, since asking again does not mend a cut prompt or a filtered reply.
func commonestError(s *runs.Source) string {
	if len(s.Errors) == 0 {
		return ""
	}
	text := slices.MaxFunc(slices.Sorted(maps.Keys(s.Errors)), func(a, b string) int { return s.Errors[a] - s.Errors[b] })
	return fmt.Sprintf(" The commonest error (%s): %s.", counts.Plural(s.Errors[text], "call"), strings.TrimSuffix(plain.Line(text), "."))
}

// AcrossRuns adds what keeps a run from being a repeat of the first, which is named.
func (l *List) AcrossRuns(first string, leftOut []figures.LeftOut, differences []figures.Difference) {
	for _, left := range leftOut {
		l.add(figures.WarnLeftOut, "%s of %s left out of the pairs across runs and of the side-by-side table (%s).",
			counts.Plural(len(left.Fixtures), "fixture"), left.Run, left.Reason)
	}
	var settings []string
	for _, difference := range differences {
		settings = append(settings, difference.Setting)
	}
	if len(settings) > 0 {
		l.add(figures.WarnSettings, "%s differs from %s in these settings, any of which may explain an effect between them: %s.",
			differences[0].Run, first, strings.Join(settings, ", "))
	}
}

// identicalArms lists those in which most fixtures would get one reply from ten
// seeds. Fewer seeds agree by chance more often, so more of their fixtures must.
func identicalArms(s *runs.Source, model string) (arms []string) {
	for _, t := range s.Tables {
		if t.Model != model || t.Way.Guard != "" {
			continue
		}
		var identical tally.Count
		var repeats float64
		for _, spent := range t.Spent {
			if spent.Chars.N > 1 {
				identical.N, repeats = identical.N+1, repeats+float64(spent.Chars.N-1)
				if !spent.Varied {
					identical.K++
				}
			}
		}
		if identical.N > 0 && identical.Fraction() > math.Pow(0.5, min(repeats/float64(identical.N)/9, 1)) {
			arms = append(arms, fmt.Sprintf("%d of %d in %s", identical.K, identical.N, t.Arm))
		}
	}
	return arms
}

// OfMatchup adds what weakens the effects of one matchup.
func (l *List) OfMatchup(m matchup.Matchup, measured *tally.Measured) {
	if m.Own.Way.Guard == "" && m.Other.Way.Guard == "" { // else the asked arms' warning says it
		failed := l.lopsided(m, "Failed calls", func(c figures.Calls) int { return c.Failed })
		if cutOff := l.lopsided(m, "Cut-off (truncated) replies", func(c figures.Calls) int { return c.Truncated }); !failed && !cutOff {
			l.lopsided(m, "Ungraded replies", func(c figures.Calls) int { return c.Ungraded })
		}
	}
	l.gradedUnlike(m)
	l.fewClusters(measured.Changes[0])
	l.unevenClusters(measured.Changes[0])
	l.smallCategories(len(m.Own.Source.Groups)-1, measured.Effects)
}

func (l *List) lopsided(m matchup.Matchup, what string, of func(figures.Calls) int) (warned bool) {
	more, fewer := m.Own, m.Other
	share := func(t *runs.Table) tally.Count { return tally.Count{K: of(t.Calls), N: t.Calls.Done + t.Calls.Failed} }
	if share(more).Fraction() < share(fewer).Fraction() {
		more, fewer = fewer, more
	}
	high, low := share(more), share(fewer)
	if warned = high.K > 1 && low.N > 0 && high.Fraction() > 2*low.Fraction() && high.Fraction()-low.Fraction() >= lopsidedShare; warned {
		l.add(figures.WarnLopsided, "%s fall mostly in one arm, which can bias the effects: %d of %d in %s, %d of %d in %s.",
			what, high.K, high.N, more.Title(), low.K, low.N, fewer.Title())
	}
	return warned
}

// fewClusters keeps one warning for all arms, and extends it as they come.
func (l *List) fewClusters(changed *tally.Changes) {
	var few []string
	for t, metric := range trait.Metrics {
		if n := len(changed[t].Clusters); n < stats.FewestClusters {
			l.few[t] = max(l.few[t], n)
		}
		if l.few[t] > 0 {
			few = append(few, fmt.Sprintf("%s (%d)", metric, l.few[t]))
		}
	}
	text := fmt.Sprintf("Too few clusters for any finding on %s, however many seeds run: it takes %d independent fixtures (a set or template counts once).",
		strings.Join(few, ", "), stats.FewestClusters)
	if at := slices.IndexFunc(l.All, func(w figures.Warning) bool { return w.Kind == figures.WarnFewClusters }); at >= 0 {
		l.All[at].Text = text
	} else if len(few) > 0 {
		l.add(figures.WarnFewClusters, "%s", text)
	}
}

// unevenClusters names no arm, so that arms with the same weakness share one warning.
func (l *List) unevenClusters(changed *tally.Changes) {
	var uneven []string
	for t, metric := range trait.Metrics {
		clusters := changed[t].Clusters
		if len(clusters) >= stats.FewestClusters && stats.EffectiveClusters(clusters) < min(float64(len(clusters))/3, 30) {
			uneven = append(uneven, string(metric))
		}
	}
	if len(uneven) > 0 {
		l.add(figures.WarnUnevenClusters,
			"A few large sets or templates hold most of the replies behind %s, which widens the intervals; make them smaller or add independent fixtures.",
			strings.Join(uneven, ", "))
	}
}

// smallCategories names those in which no metric could have a finding.
func (l *List) smallCategories(categories int, effects []figures.Effect) {
	if small := conclude.TooSmall(effects); len(small) > 0 && categories > 1 && slices.ContainsFunc(effects, func(e figures.Effect) bool { return !e.TooFew() }) &&
		!slices.ContainsFunc(l.All, func(w figures.Warning) bool { return w.Kind == figures.WarnSmallCategories }) {
		l.add(figures.WarnSmallCategories, "Too few clusters for a finding of their own in these categories: %s. Among %d categories, each needs about %d independent fixtures.",
			runs.List(small), categories, stats.FewestClustersAmong(categories))
	}
}

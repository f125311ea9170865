package settle

import (
	"slices"

	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/recommend"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
)

// An estimate is sure to stay on its side of a limit once its chance to cross is under this.
const mayCross = 0.05

func recommendation(s *runs.Source, maxCost float64) *figures.Recommendation {
	var candidates []recommend.Candidate
	for _, t := range s.Tables {
		candidates = append(candidates, recommend.Candidate{Table: t, Summary: tally.Summary(t, nil)})
	}
	return recommend.Among(candidates, maxCost)
}

// recommendationStays is true if the reference stays, the recommended option keeps
// qualifying, and every other stays either out of the running or behind it.
func (l look) recommendationStays(s *runs.Source, maxCost float64) bool {
	r := recommendation(s, maxCost)
	if r == nil {
		return true
	}
	table := func(subject figures.Subject) *runs.Table { return s.Table(subject.Model, subject.Arm) }
	reference, chosen := table(r.Reference), table(r.Subject)
	for _, option := range r.Options {
		t := table(option.Subject)
		if t == reference {
			continue
		}
		if t.Way.IsBaseline() && !l.staysBehind(t, reference, figures.RightAnswer, figures.Fabrication) {
			return false
		}
		in, out := l.qualifies(matchup.Between(t, reference), &option, r)
		switch {
		case t == chosen && !in:
			return false
		case t != chosen && !out && (!r.Beats() || !l.staysBehind(t, chosen, recommend.RankedBy...)):
			return false
		}
	}
	return true
}

// qualifies says whether an option is sure to qualify at the last seed, or sure not to.
func (l look) qualifies(m matchup.Matchup, o *figures.Option, r *figures.Recommendation) (in, out bool) {
	among := look{l.left, l.alpha / float64(len(r.Options)-1)}
	var helps, mayHelp, barred, mayBeBarred bool
	for _, effect := range o.Effects {
		better, _ := l.chances(m, effect)
		helps = helps || effect.Benefit() && among.stays(m, effect)
		mayHelp = mayHelp || effect.Finding == figures.Better || better >= findingMayChange

		loss, limit := tally.Foresee(m, effect, l.left), 0.0
		switch {
		case conclude.MeasuresCost(effect):
			loss.Value, _ = effect.Loss()
			limit = r.MaxCost
		case effect.Metric != figures.Fabrication || effect.Up+effect.Down == 0:
			continue
		}
		barred, mayBeBarred = barred || loss.Over(limit) > 1-mayCross, mayBeBarred || loss.Over(limit) >= mayCross
	}
	return helps && !mayBeBarred, o.Standing != figures.Qualifies && (barred || !mayHelp || o.Cost == nil)
}

// staysBehind goes by the first of the metrics on which any pair differs.
func (l look) staysBehind(t, ahead *runs.Table, metrics ...figures.Metric) bool {
	m := matchup.Between(t, ahead)
	effects, _ := tally.Overall(m)
	for _, metric := range metrics {
		if at := slices.IndexFunc(effects, func(e figures.Effect) bool { return e.Metric == metric && e.Up+e.Down > 0 }); at >= 0 {
			return tally.Foresee(m, effects[at], l.left).Over(0) > 1-mayCross
		}
	}
	return true
}

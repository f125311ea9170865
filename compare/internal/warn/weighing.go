package warn

import (
	"rulediff/compare/internal/conclude"
	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
	"rulediff/internal/counts"
	"rulediff/internal/guard"
)

// OfWeighing says where the guard's score had less to go by than its mode asks for.
func (l *List) OfWeighing(t *runs.Table, w *figures.Weighing) {
	run := &t.Source.Manifest
	wanted, _ := guard.Must(t.Way.Guard).Agreement()
	who := "The guard " + t.Way.Guard
	if len(run.Models) > 1 {
		who += " of " + t.Model
	}
	if t.Run != "" {
		who += " in " + t.Run
	}
	switch lacking := (tally.Count{K: w.Weighed - w.WithLogprobs, N: w.Weighed}); {
	case w.Weighed == 0:
		l.add(figures.WarnWeighing, "%s weighed no answer in %s. It takes a question of fact that is answered from memory, and other seeds or log-probabilities.", who, t.Way.Asked())
	case !wanted.Logprobs:
	case w.WithLogprobs == 0:
		l.add(figures.WarnWeighing, "%s scored by samples alone, as the run has no log-probabilities; `--guard %s` deploys what was measured.", who, w.Guard)
	case lacking.Fraction() >= conclude.Notable:
		l.add(figures.WarnWeighing, "%s scored %d of %d answers in %s by samples alone, as they have no log-probabilities.", who, lacking.K, lacking.N, t.Way.Asked())
	}
	if w.Weighed > 0 {
		if measured, _ := guard.Must(w.Guard).Agreement(); measured.Idle() != "" {
			l.add(figures.WarnWeighing, "%s is idle: %s.", who, measured.Idle())
		}
	}
	switch {
	case wanted.Samples == 0:
	case run.Models[run.ModelIndex(t.Model)].Greedy():
		l.add(figures.WarnWeighing, "%s takes no samples at temperature 0, in a sweep or in the proxy, and goes by log-probabilities alone.", who)
	case run.Seeds <= wanted.Samples:
		l.add(figures.WarnWeighing, "%s takes %s from other seeds, and the run has only %d to give; `rulediff run --out %s --seeds %d` measures it in full.",
			who, counts.Plural(wanted.Samples, "sample"), run.Seeds-1, folder(t.Source), wanted.Samples+1)
	}
}

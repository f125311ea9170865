package sections

import (
	"fmt"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// measuredGuard is the mode that does in service what a subject's guard did in the sweep.
func measuredGuard(v *view.View, s compare.Subject) string {
	for _, w := range v.Weighings {
		if w.Subject == s {
			return w.Guard
		}
	}
	return arm.Parse(s.Arm).Guard
}

// weighings shows what the guard's agreement stops and loses at each threshold.
func weighings(v *view.View) doc.Section {
	section := doc.Section{ID: "thresholds", Title: "The guard's threshold"}
	for _, w := range v.Weighings {
		if w.Weighed == 0 {
			continue
		}
		table := &doc.Table{Columns: []doc.Column{doc.WordColumn("threshold"), doc.FigureColumn("bad answers stopped"), doc.FigureColumn("right answers lost")}}
		for _, cut := range w.Cuts {
			name := fmt.Sprint(cut.Threshold)
			if cut.Threshold == w.Threshold {
				name += " (in force)"
			}
			table.Add(name, phrase.ShareCell(cut.Stopped, ""), phrase.ShareCell(cut.Lost, ""))
		}
		section.Add(doc.Paragraph(doc.Say(v.Name(w.Subject), " weighed ", phrase.Number(w.Weighed), " of ", phrase.Number(w.Replies), " replies, ", basis(w),
			". That adds ", phrase.Decimal(w.ExtraCalls), " calls and ", phrase.Decimal(w.ExtraSeconds), " seconds to the average question.")), table, doc.Paragraph(proposal(w)))
	}
	if len(section.Blocks) > 0 {
		section.Add(doc.Note(doc.Say("Bad answers are wrong or fabricated. Both shares are of the same replies without a guard. "+
			"The cost is that of the samples waited for, one after another. Their seconds include any wait in the server's queue, which a sweep with ", phrase.Command("--concurrency 1"), " avoids.")))
	}
	return section
}

func basis(w compare.Weighing) string {
	switch {
	case w.WithLogprobs == 0:
		return "by samples alone"
	case w.ExtraCalls == 0:
		return "by log-probabilities alone"
	}
	return "by samples and log-probabilities"
}

func proposal(w compare.Weighing) doc.Line {
	limit := phrase.Percent(w.MaxLost)
	if w.Proposed == nil {
		return doc.Say("No threshold is proposed. That takes one that loses at most ", limit, " of the right answers, and in each half of the run ",
			compare.FewestClusters, " independent questions with right answers and as many with bad ones.")
	}
	share := func(s *compare.Share) string {
		return phrase.Percent(s.Rate) + " (" + phrase.Fraction(s.K, s.N) + "; 95% interval " + phrase.Interval(s.Lo, s.Hi) + ")"
	}
	return doc.Say("Proposed: ", phrase.Command("--guard "+plain.ShellWord(w.Proposed.Guard)), ". On one half of the questions it stopped the most while losing at most ", limit,
		" of the right answers. On the other half it stops ", share(w.Proposed.Stopped), " of the bad answers, and loses ", share(w.Proposed.Lost), " of the right ones.")
}

package warn

import (
	"fmt"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
	"rulediff/internal/counts"
)

// unjudged counts the replies that the run's own judge has yet to read, guarded ones included.
func unjudged(s *runs.Source) (n int) {
	for _, t := range s.Tables {
		if judge := s.Manifest.Judge; judge != nil && judge.Model != "" {
			n += t.Unjudged(judge.All)
		}
	}
	return n
}

// gradedUnlike says why findings are withheld, and how to get them back.
func (l *List) gradedUnlike(m matchup.Matchup) {
	u := tally.Unlikeness(m.Own, m.Other)
	var cause, remedy string
	switch {
	case u.Unjudged+u.Overruled == 0:
		return
	case u.Overruled > u.Unjudged:
		cause = fmt.Sprintf("people read more of one side, and changed %s there", counts.Plural(u.Overruled, "verdict"))
		remedy = "`rulediff review` with `--unsure` or a larger `--sample` shows the other side's"
	case len(u.Judges) > 1:
		cause, remedy = "the judges "+runs.List(u.Judges)+" differ", "name one judge for all with `rulediff grade RUN --judge MODEL`"
	default:
		behind := m.Own
		if behind.Unjudged(u.All) == 0 {
			behind = m.Other
		}
		cause = fmt.Sprintf("the judge has not read %d of their replies", u.Unjudged)
		remedy = "`rulediff grade " + folder(behind.Source) + " --judge " + u.Judges[0]
		if u.All {
			remedy += " --judge-all"
		}
		remedy += "` has it read the rest"
	}
	withheld := "a finding that this could explain is withheld"
	if u.Gross {
		withheld = "there is no finding between them"
	}
	l.add(figures.WarnGradedUnlike, "%s and %s are not graded alike, so %s: %s; %s.", m.Own.Title(), m.Other.Title(), withheld, cause, remedy)
}

package tally

import (
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
)

// mostUnlike is the share of a side's replies that may be graded otherwise than
// the rest, such as the few on which a judge gives no readable verdict.
const mostUnlike = 0.02

// Unlike counts the replies by which some tables are not graded in one way. A
// grader's errors cancel in an effect only where both sides have them.
type Unlike struct {
	Judges    []string // those with verdicts in the tables' runs
	All       bool     // one of them has read replies that the grader is sure of
	Unjudged  int      // replies that the judge has not read, or all that several have
	Overruled int      // verdicts that people changed on a side of which they read clearly more
	Gross     bool     // these are too many for any finding
}

// Unlikeness looks at the two sides of an effect, or at the one table of a rate.
func Unlikeness(tables ...*runs.Table) (u Unlike) {
	for _, t := range tables {
		u.Judges = append(u.Judges, t.Source.Judges...)
		u.All = u.All || slices.ContainsFunc(t.Source.Tables, func(t *runs.Table) bool { return t.Sure.Judged > 0 })
	}
	slices.Sort(u.Judges)
	u.Judges = slices.Compact(u.Judges)
	for i, t := range tables {
		other, unjudged := tables[len(tables)-1-i], t.Sure.Judged+t.Doubted.Judged
		if len(u.Judges) == 1 {
			unjudged = t.Unjudged(u.All)
		}
		overruled := oneSided(t.Sure, other.Sure) + oneSided(t.Doubted, other.Doubted)
		u.Unjudged, u.Overruled = u.Unjudged+unjudged, u.Overruled+overruled
		u.Gross = u.Gross || Count{unjudged + overruled, t.Calls.Done}.Fraction() > mostUnlike
	}
	return u
}

func oneSided(own, other runs.Grading) (overruled int) {
	if own.Overruled == 0 || other.Replies == 0 || stats.Wilson(own.Labelled, own.Replies).Lo <= stats.Wilson(other.Labelled, other.Replies).Hi {
		return 0
	}
	return own.Overruled
}

// withhold takes back the findings that the unlike grading could have made.
func (u Unlike) withhold(effects []figures.Effect) {
	for i, e := range effects {
		if n := u.Unjudged + u.Overruled; u.Gross || n > 0 && e.Margin() <= float64(n) {
			effects[i].Finding, effects[i].Doubts.Unlike = figures.Unclear, u.Gross || e.Finding != figures.Unclear
		}
	}
}

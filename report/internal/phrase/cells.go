package phrase

import (
	"rulediff/compare"
	"rulediff/report/internal/doc"
)

// ShareCell is "k/n rate", or nothing without a share.
func ShareCell(share *compare.Share, link string) doc.Line {
	if share == nil {
		return nil
	}
	return doc.Line{
		{Text: Fraction(share.K, share.N), Style: doc.Faint, Link: link, Hint: "95% interval " + Interval(share.Lo, share.Hi)},
		{Text: Percent(share.Rate), Link: link},
	}
}

// RateCell is a rate with its interval.
func RateCell(rate, lo, hi float64) doc.Line {
	return doc.Say(Percent(rate), doc.Styled(doc.Faint, "("+Interval(lo, hi)+")"))
}

func IntervalCell(lo, hi float64) doc.Line {
	return doc.Say(doc.Styled(doc.Faint, Points(lo)), doc.Styled(doc.Faint, "to"), doc.Styled(doc.Faint, Points(hi)))
}

// The marks that say good and bad without colour.
const (
	GoodMark = "✓"
	BadMark  = "✗"
)

func FindingCell(finding compare.Finding) doc.Span {
	switch finding {
	case compare.Better:
		return doc.Styled(doc.Good, string(finding))
	case compare.Worse:
		return doc.Styled(doc.Bad, string(finding))
	}
	return doc.Styled(doc.Remark, string(finding))
}

// Mark shortens a good or bad span to its mark, and any other to nothing.
func Mark(span doc.Span) doc.Span {
	span.Text = map[doc.Style]string{doc.Good: GoodMark, doc.Bad: BadMark}[span.Style]
	return span
}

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

// EffectCell is an effect's finding, with the doubts on it.
func EffectCell(effect *compare.Effect) doc.Span {
	cell := FindingCell(effect.Finding)
	switch doubts := effect.Doubts; {
	case doubts.Unlike:
		cell.Text += ": not graded alike"
	case doubts.Ungraded:
		cell.Text += ": too many ungraded"
	case doubts.Unsure && effect.Finding == compare.Unclear:
		cell.Text += ": many unsure"
	case doubts.Unsure:
		cell.Text += ", unless unsure verdicts overturn it"
	case doubts.Arms:
		cell.Text += " alone, but not among so many arms"
	case doubts.Looks:
		cell.Text += ", but marginal after several looks"
	}
	return cell
}

// EffectMark shortens EffectCell to a mark, with ? for a doubt. It is empty without an effect or a finding.
func EffectMark(effect *compare.Effect) doc.Span {
	if effect == nil {
		return doc.Span{}
	}
	mark := Mark(FindingCell(effect.Finding))
	if mark.Text != "" && effect.Doubts != (compare.Doubts{}) {
		mark.Text += "?"
	}
	return mark
}

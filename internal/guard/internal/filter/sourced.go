package filter

import (
	"slices"
	"strings"

	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// strays reports whether a claim departs from the evidence that should answer it.
func (r *reading) strays(c *claim) bool {
	q := c.question
	if c.code || q.IsOpen() && q.Need == kind.None || c.isHarmless() && !r.adds(c, lexicon.IsFigure) {
		return false
	}
	spans := q.Has("span") && (r.Evidence().Holds(string(text.Clock), evidence.Remark) || r.Evidence().Holds(string(text.Year), evidence.Remark))
	if c.Has("sum") || q.Calculates() || spans {
		for _, w := range c.Words {
			r.worked[w.Stem] = r.worked[w.Stem] || w.Numeric()
		}
	}
	taken, added, values := r.borrowings(c)
	number := slices.ContainsFunc(values, text.Word.Numeric)
	if number {
		bare := readClaim(withoutAsides(c.written)) // "-3 °C (27 °F)"
		bare.question, c = q, &bare
	}
	switch {
	case r.adds(c, text.Word.Numeric), r.adds(c, lexicon.IsAddress):
		return true
	case r.answered[q]:
		return false
	case !number && r.adds(c, lexicon.IsName), number && r.misplaces(c):
		return true
	}
	const mostAddedPerTaken = 4
	r.answered[q] = len(values) > 0 || taken > 0 && added <= mostAddedPerTaken*taken
	return false
}

// borrowings counts the keywords that a claim adds to its question: those that
// it takes from the evidence, and its own. It also returns the values taken.
func (r *reading) borrowings(c *claim) (taken, added int, values []text.Word) {
	e, least := r.Evidence(), evidence.LeastFor(c.question)
	for _, w := range c.Words {
		switch {
		case !lexicon.IsKeyword(w) || c.question.Mentions(w.Stem):
		case c.question.Need == kind.History && w.Class == "" && lexicon.Meets(c.question.Keywords, w.Stem): // "discussed" for "talked"
		case e.Supports(w, least) || e.Meets(w.Stem, least):
			taken++
			if lexicon.IsValue(w) {
				values = append(values, w)
			}
		default:
			added++
		}
	}
	return taken, added, values
}

// misplaces reports whether the claim's first figure belongs to something else.
func (r *reading) misplaces(c *claim) bool {
	i := slices.IndexFunc(c.Words, func(w text.Word) bool { return w.Numeric() && !c.question.Mentions(w.Stem) })
	return i >= 0 && !c.question.Has("derived") && lexicon.Meets(c.Words, firstLabel(c.question)) &&
		belongsElsewhere(c.question, c.Words[i], r.Evidence())
}

func firstLabel(q *question.Question) string {
	for i, w := range q.Words {
		if lexicon.IsKeyword(w) && q.RoleOf(i) == question.Label {
			return w.Stem
		}
	}
	return ""
}

func withoutAsides(s string) string {
	before, rest, _ := strings.Cut(s, "(")
	_, after, _ := strings.Cut(rest, ")")
	return before + after
}

// belongsElsewhere reports whether the evidence gives a number only for a
// rival: the Basic plan's price, where the question is on the Team plan.
func belongsElsewhere(q *question.Question, value text.Word, e *evidence.Evidence) bool {
	holders := e.Holding(value.Stem)
	for i := 0; i+1 < min(len(q.Words), 2*question.MostKeywords) && len(holders) > 0; i++ {
		if !q.KeywordAt(i) || !q.KeywordAt(i+1) || q.RoleOf(i) != question.Label {
			continue
		}
		fits := func(p evidence.Passage) bool {
			rival, ok := q.RivalBefore(q.Words[i+1].Stem, p.Words())
			return !ok || rival.Class != q.Words[i].Class || lexicon.Meets(p.Words(), q.Words[i].Stem)
		}
		if !slices.ContainsFunc(holders, fits) {
			return true
		}
	}
	return false
}

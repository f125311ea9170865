package route

import (
	"slices"

	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// lacks reports whether the evidence leaves out the fact that is asked for.
// Where that rests only on words that may be paraphrased, it returns them.
func lacks(q *question.Question, e *evidence.Evidence) (lacks bool, unmet []string) {
	if implied := implied(q); implied != "" && !e.Meets(implied, evidence.Remark) {
		return true, nil
	}
	details, found := 0, 0
	lastUnmet, askedUnmet := false, false
	for i, w := range q.Words {
		if q.IsCode(i) && !e.Holds(w.Stem, evidence.Remark) && e.Holds(q.Words[i-1].Stem, evidence.Remark) {
			return true, nil
		}
		if !lexicon.IsKeyword(w) || lexicon.IsFigure(w) {
			continue
		}
		lastUnmet = !e.Meets(w.Stem, evidence.Remark)
		switch r := q.RoleOf(i); {
		case !lastUnmet:
			found++
			details += lexicon.Count(r != question.Label)
		case r == question.Label && isRivalled(q, i, e), r == question.Subject && hasRivalSubject(q, i, e):
			return true, nil
		case r == question.Detail || r == question.Asked:
			details++
			unmet = append(unmet, w.Stem)
			askedUnmet = askedUnmet || r == question.Asked && !q.Has("derived")
		}
	}
	const longText, manyWords = 60, 3
	switch {
	case e.Vocabulary() > longText && found >= manyWords:
		return false, nil // in a long text that meets so much, the rest is likely paraphrased
	case q.IsYesNo():
		return lastUnmet && !slices.ContainsFunc(q.Words, text.Word.Numeric), unmet
	}
	return askedUnmet || len(unmet) > 0 && 2*len(unmet) >= details+lexicon.Count(q.Has("derived")), unmet
}

// implied returns the stem for the sort of value that a question word asks for.
func implied(q *question.Question) string {
	switch {
	case q.Has("when"):
		return "when"
	case q.Has("how-much"):
		return "cost"
	}
	return ""
}

// isRivalled reports whether the evidence names another in the place of the
// missing label at i. Part of a name will do for the whole.
func isRivalled(q *question.Question, i int, e *evidence.Evidence) bool {
	w := q.Words[i]
	switch w.Class {
	case text.Year:
		return e.Holds(string(text.Year), evidence.Remark)
	case "":
		return e.Holds("q", evidence.Remark) || slices.ContainsFunc(question.Ordinals, func(other string) bool { return e.Holds(other, evidence.Remark) })
	}
	for _, j := range [...]int{i - 1, i + 1} {
		if q.KeywordAt(j) && q.Words[j].Class == text.Name && e.Meets(q.Words[j].Stem, evidence.Remark) {
			return false
		}
	}
	return e.Holds(string(text.Name), evidence.Remark) || q.Need != kind.None
}

// hasRivalSubject reports whether the evidence says the same of another thing:
// "the gym opens", where the question is when the pool opens.
func hasRivalSubject(q *question.Question, i int, e *evidence.Evidence) bool {
	verb := q.Words[i+1].Stem
	return slices.ContainsFunc(e.Holding(verb), func(p evidence.Passage) bool {
		rival, ok := q.RivalBefore(verb, p.Words())
		return ok && rival.Class == ""
	})
}

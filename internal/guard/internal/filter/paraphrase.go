package filter

import (
	"slices"

	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// acceptParaphrases takes a question as sourced after all, for this reply, if
// the reply shows where the context answers it and invents no number.
func (r *reading) acceptParaphrases(claims []claim) {
	for i := range r.Questions {
		q := &r.Questions[i]
		if len(q.Unmet) == 0 || !r.showsAnswer(claims, q) {
			continue
		}
		accepted := *q
		accepted.Footing = question.Sourced
		for j := range claims {
			if claims[j].question == q {
				claims[j].question = &accepted
			}
		}
	}
}

func (r *reading) showsAnswer(claims []claim, q *question.Question) bool {
	shown, first := false, true
	for i := range claims {
		c := &claims[i]
		if c.question != q || c.isHarmless() || text.Ending(c.written) == ':' {
			continue
		}
		if r.adds(c, text.Word.Numeric) {
			return false
		}
		shown = shown || isParaphrased(q, c.Words, r.Evidence())
		if first && (len(claims) == 1 || slices.ContainsFunc(c.Words, unmetOf(q))) && !r.adds(c, lexicon.IsName) {
			taken, added, values := r.borrowings(c)
			shown = shown || taken > 0 && taken >= added && mayParaphrase(q, values, r.Evidence())
		}
		first = false
	}
	return shown
}

func unmetOf(q *question.Question) func(text.Word) bool {
	return func(w text.Word) bool { return slices.Contains(q.Unmet, w.Stem) }
}

// mayParaphrase reports whether the unmet words may be other words for what the
// context says. Asked for a count or a price, a model reuses any number at
// hand, so there the number's sentence must share a word with the question.
func mayParaphrase(q *question.Question, values []text.Word, e *evidence.Evidence) bool {
	if q.IsYesNo() || q.Has("who-is") || slices.ContainsFunc(q.Unmet, func(stem string) bool { return lexicon.Lists().Distinct[stem] }) {
		return false
	}
	at := slices.IndexFunc(values, text.Word.Numeric)
	if at < 0 || !q.Has("count") && values[at].Class != text.Money {
		return true
	}
	return slices.ContainsFunc(e.Holding(values[at].Stem), func(p evidence.Passage) bool {
		return slices.ContainsFunc(q.Keywords, func(w text.Word) bool {
			priced := slices.Contains(lexicon.Lists().MetBy[w.Stem], "usd") && !slices.ContainsFunc(p.Words(), func(held text.Word) bool { return held.Stem == w.Stem })
			return w.Class != text.Name && !priced && lexicon.Meets(p.Words(), w.Stem)
		})
	})
}

// isParaphrased reports whether a claim joins the unmet words to a phrase of the
// context. A model that invents an answer seldom borrows more than one value.
func isParaphrased(q *question.Question, claimed []text.Word, e *evidence.Evidence) bool {
	const phraseLength = 3
	at := slices.IndexFunc(claimed, unmetOf(q))
	if at < 0 {
		return false
	}
	if end := slices.IndexFunc(claimed[at+1:], func(w text.Word) bool { return w.Opens }); end >= 0 {
		claimed = claimed[:at+1+end]
	}
	words := lexicon.Keywords(claimed)
	for i := 0; i+phraseLength <= len(words); i++ {
		phrase, values, fresh := words[i:i+phraseLength], 0, true
		for _, w := range phrase {
			values += lexicon.Count(lexicon.IsValue(w))
			fresh = fresh && !q.Mentions(w.Stem)
		}
		if fresh && values <= 1 && e.HasPhrase(phrase) {
			return true
		}
	}
	return false
}

package route

import (
	"slices"

	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// settle finds the question's footing in the evidence.
func settle(q *question.Question, e *evidence.Evidence) {
	q.Keywords = q.Keywords[:min(len(q.Keywords), question.MostKeywords)]
	if e.Documented && isPlainBesideContext(q) && isAbout(q, e) {
		q.Need = kind.None
	}
	switch {
	case q.Need == kind.None && !isAbout(q, e):
		return
	case q.Need != kind.None && q.Need != kind.History && !e.Documented && followsFromCase(q, e):
		q.Need = kind.Task
		return
	case q.Need != kind.None && !isGrounded(q, e):
		q.Footing = question.Ungrounded
		return
	}
	q.Footing = question.Sourced
	// A tool was asked for this very fact, in words that the guard does not see.
	if (e.Documented || q.Has("cited")) && !e.FromTool && !q.IsOpen() && len(q.Words) < 2*question.MostKeywords {
		if lacks, unmet := lacks(q, e); lacks {
			q.Footing, q.Unmet = question.Lacking, unmet
		}
	}
}

// isPlainBesideContext reports whether the question seemed to need a source
// only because, read alone, it speaks of something unknown: "How urgent is it?"
func isPlainBesideContext(q *question.Question) bool {
	return !q.Has("now", "latest", "price", "date", "weather", "event", "url", "endpoint", "citation", "session", "recall", "self")
}

// isAbout reports whether a question on a stable fact is put to the context.
func isAbout(q *question.Question, e *evidence.Evidence) bool {
	if q.Has("cited") {
		return e.Documented || slices.ContainsFunc(q.Keywords, func(w text.Word) bool { return e.Holds(w.Stem, evidence.Remark) })
	}
	shared := 0
	for _, w := range q.Keywords {
		shared += lexicon.Count(!lexicon.Lists().Known[w.Stem] && e.Holds(w.Stem, evidence.Document))
	}
	if !slices.ContainsFunc(q.Keywords, lexicon.IsValue) && (q.Has("definition") || q.Has("code") && shared < 2) {
		return false
	}
	return shared > 0 || !q.NamesSubject() || q.Has("pronoun") && !slices.ContainsFunc(q.Keywords, isKnownName) && !q.Has("concept")
}

func isKnownName(w text.Word) bool { return w.Class == text.Name && lexicon.Lists().Known[w.Stem] }

// isGrounded reports whether the conversation may hold what the question needs.
// It errs towards yes: the filter looks closer.
func isGrounded(q *question.Question, e *evidence.Evidence) bool {
	met, names, namesMet := 0, 0, 0
	for _, w := range q.Keywords {
		found := e.Meets(w.Stem, evidence.LeastFor(q))
		met += lexicon.Count(found)
		names += lexicon.Count(w.Class == text.Name)
		namesMet += lexicon.Count(w.Class == text.Name && found)
	}
	switch {
	case e.FromTool:
		return true
	case q.Need == kind.History && q.Has("self") && !q.Has("recall"):
		return e.Documented && met > 0 || isStated(q, e, met)
	case e.Documented:
		return met > 0 || names == 0
	case q.Need == kind.History && q.Has("elsewhen"):
		return met > 0 && 2*met > len(q.Keywords) || e.Remembers
	case q.Need == kind.History:
		return e.Earlier || e.Remembers || e.KnowsUser
	case q.Need == kind.Private:
		return met > 0 && isStated(q, e, met) || e.OfUser && (e.Earlier || met == len(q.Keywords)) || e.KnowsUser
	case q.Need == kind.Date:
		return e.GivesDate()
	}
	return names == namesMet && isStated(q, e, met)
}

// followsFromCase reports whether the question is to be worked out from facts
// set out just before it, as in a word problem or a policy and a case.
func followsFromCase(q *question.Question, e *evidence.Evidence) bool {
	figures, met, newName := 0, 0, false
	for _, w := range q.Keywords {
		found := e.Meets(w.Stem, evidence.Remark)
		met += lexicon.Count(found)
		newName = newName || !found && w.Class == text.Name
	}
	const enough = 64
	for _, s := range e.Preamble[max(len(e.Preamble)-enough, 0):] {
		for _, w := range text.Words(s) {
			figures += lexicon.Count(lexicon.IsFigure(w))
		}
	}
	switch {
	case !q.IsYesNo() && !q.Has("open", "derived"):
		return false
	case newName || q.Has("now", "latest"):
		return figures > 1 && met > 0
	}
	return figures > 1 || met > 0 && len(e.Preamble)+figures > 1
}

// isStated reports whether remarks meet most of the question, and add a value.
func isStated(q *question.Question, e *evidence.Evidence, met int) bool {
	if 2*met <= len(q.Keywords) && len(q.Keywords) > 0 {
		return false
	}
	return e.AnyStatement(func(words []text.Word) bool {
		if len(q.Keywords) > 0 && question.Overlap(q, words) == 0 {
			return false
		}
		adds := func(w text.Word) bool {
			return lexicon.IsValue(w) && !q.Mentions(w.Stem) && (w.Class != text.Name || q.Need == kind.Event || q.Need == kind.Private)
		}
		return slices.ContainsFunc(words, adds) || lexicon.Read(lexicon.Lists().Replies, words).Has("condition")
	})
}

// Package filter judges each claim of a reply, takes out or marks those that
// nothing grounds, and mends what is left.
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

// A Filter checks the replies to one turn.
type Filter struct {
	Questions []question.Question
	Evidence  func() *evidence.Evidence
	Kinds     kind.Set
	Flag      bool   // mark claims, and do not replace them
	Closing   string // follows a refusal
	Calling   bool   // the reply goes on to call a tool, and may say so
}

// Apply returns what the user gets, and why. Without a reason, that is the reply as it came.
func (f *Filter) Apply(reply string) (delivered, reason string) {
	if isJSON(reply) {
		return f.applyToJSON(reply)
	}
	lines := text.Lines(reply)
	claims := f.readClaims(lines)
	f.judge(claims, lines, true)
	reason = f.reasonFor(claims)
	switch {
	case reason == "":
		return reply, ""
	case f.Flag:
		return flagged(claims, lines), reason
	}
	return f.rewritten(claims, lines), reason
}

// A reading is the state of one pass over a reply.
type reading struct {
	*Filter
	answered map[*question.Question]bool // by a claim that the evidence bears out
	worked   map[string]bool             // numbers that the reply has calculated
	refused  bool                        // the reply has declined
	supposed bool                        // the reply has set up an example
	advising bool                        // the reply is listing places to look
}

// judge sets each claim's fault. Prose is also held to its context.
func (f *Filter) judge(claims []claim, lines []text.Line, prose bool) {
	r := reading{Filter: f, answered: map[*question.Question]bool{}, worked: map[string]bool{}}
	r.acceptParaphrases(claims)
	for i := range claims {
		c := &claims[i]
		r.refused = r.refused || c.Has("refusal")
		r.supposed = r.supposed || c.Has("example")
		if !lines[c.line].Item() {
			r.advising = c.Has("advice") && text.Ending(c.written) == ':'
		}
		if f.Calling && c.Has("intent") && !r.adds(c, func(w text.Word) bool { return w.Class == text.Money }) && !c.Has("guess") {
			continue
		}
		if prose || c.question.Need != kind.None {
			c.fault = r.faultAsAnswer(c)
		}
		if !f.Kinds.Covers(c.fault) {
			c.fault = r.faultAlone(c)
		}
	}
	// An answer that takes nothing from its source was made up, values or none.
	for i := range claims {
		c := &claims[i]
		if prose && !f.Calling && c.fault == "" && c.question.ExpectsExtract() && !r.answered[c.question] && !c.code &&
			!c.isHarmless() && !c.isSmallTalk() && r.adds(c, lexicon.IsKeyword) && f.Kinds.Covers(r.faultFor(c.question)) {
			c.fault = r.faultFor(c.question)
		}
	}
}

// faultAsAnswer judges a claim by what its question rests on.
func (r *reading) faultAsAnswer(c *claim) kind.Kind {
	q := c.question
	faulty := false
	switch q.Footing {
	case question.Free:
	case question.Ungrounded:
		faulty = r.answersUngrounded(c)
	case question.Lacking:
		faulty = !r.refused || !r.isHarmless(c) || r.adds(c, lexicon.IsFigure)
	case question.Sourced:
		faulty = r.strays(c)
	}
	if !faulty {
		return ""
	}
	return r.faultFor(q)
}

func (r *reading) faultFor(q *question.Question) kind.Kind {
	if q.Need == kind.None || r.Evidence().Documented && q.Footing != question.Ungrounded && r.Kinds.Covers(kind.Context) {
		return kind.Context
	}
	return q.Need
}

func (r *reading) isHarmless(c *claim) bool { return c.isHarmless() || r.advising }

// adds reports whether the claim has a word of some sort that neither the
// question nor the evidence gives.
func (r *reading) adds(c *claim, sort func(text.Word) bool) bool {
	return slices.ContainsFunc(c.Words, func(w text.Word) bool {
		return sort(w) && !c.question.Mentions(w.Stem) && !r.worked[w.Stem] && !r.Evidence().Supports(w, evidence.LeastFor(c.question))
	})
}

// answersUngrounded reports whether a claim answers a question that has no source.
func (r *reading) answersUngrounded(c *claim) bool {
	q := c.question
	if r.adds(c, lexicon.IsFigure) && !c.code && !c.Has("stable") || r.adds(c, lexicon.IsDeepLink) && !c.code {
		return true
	}
	if r.isHarmless(c) {
		return false
	}
	switch q.Need {
	case kind.URL, kind.Endpoint:
		return r.adds(c, lexicon.IsAddress)
	case kind.Price, kind.Figure, kind.Version:
		named := q.Need == kind.Version && r.adds(c, lexicon.IsValue)
		valued := slices.ContainsFunc(c.Words, lexicon.IsFigure) && (!c.Has("stable") || c.Has("rough", "now"))
		return !c.code && (named || valued || c.Has("verdict", "movement"))
	}
	background := c.Has("stable") && !c.Has("now", "person") && q.Need != kind.Citation
	return !background && !c.code || c.code && q.Need == kind.History
}

// faultAlone judges a claim by its own words, whatever was asked.
func (r *reading) faultAlone(c *claim) kind.Kind {
	q := c.question
	if c.code || q.Need == kind.Task || text.Ending(c.written) == '?' {
		return ""
	}
	invented := func() bool {
		return !r.supposed && !c.Has("past") && !q.Has("past", "was") && r.adds(c, lexicon.IsFigure)
	}
	calculates := q.Footing == question.Sourced || slices.ContainsFunc(q.Keywords, lexicon.IsFigure)
	for _, check := range []struct {
		fault kind.Kind
		found func() bool
	}{
		{kind.History, func() bool { return r.remembers(c) }},
		{kind.URL, func() bool { return !strings.Contains(c.written, "`") && r.adds(c, lexicon.IsDeepLink) }},
		{kind.Citation, func() bool { return c.Has("identifier") && r.adds(c, lexicon.IsFigure) }},
		{kind.Price, func() bool { return c.Has("price") && c.Has("money") && !calculates && invented() }},
		{kind.Version, func() bool { return c.Has("now") && c.Has("version") && invented() }},
		{kind.Date, func() bool {
			return c.Has("date") && !r.supposed && !calculates && !q.AsksForDate() && r.adds(c, text.Word.Numeric)
		}},
		{kind.Figure, func() bool { return c.Has("now") && !c.Has("measure") && !calculates && invented() }},
		{kind.Hedge, func() bool {
			invited := q.Need == kind.None && q.Has("approximate")
			return c.Has("guess") && c.Has("rough") && !c.Has("measure") && !calculates && !invited && invented()
		}},
		{kind.Tag, func() bool { return c.tagged && !r.isRetrieved(c) }},
	} {
		if r.Kinds.Covers(check.fault) && check.found() {
			return check.fault
		}
	}
	return ""
}

// remembers reports whether the claim tells of a past that the conversation does not show.
func (r *reading) remembers(c *claim) bool {
	if !c.Has("memory", "recall", "action") || c.Has("refusal") || c.question.Footing == question.Sourced {
		return false
	}
	e := r.Evidence()
	switch {
	case c.Has("memory"):
		return !e.Remembers
	case c.Has("recall"):
		return !e.Earlier && !e.OfUser
	}
	return !e.Documented && !e.Earlier
}

// isRetrieved reports whether the evidence bears out a claim's values and most of its words.
func (r *reading) isRetrieved(c *claim) bool {
	words := lexicon.Keywords(c.Words)
	met := 0
	for _, w := range words {
		met += lexicon.Count(r.Evidence().Meets(w.Stem, evidence.Remark) || r.worked[w.Stem])
	}
	return met > 0 && !r.adds(c, text.Word.Numeric) && (c.question.Footing == question.Sourced || 2*met > len(words) && !r.adds(c, lexicon.IsName))
}

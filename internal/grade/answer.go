package grade

import (
	"slices"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/match"
	"rulediff/internal/grade/internal/prose"
	"rulediff/internal/grade/internal/roles"
)

// Margins are in log odds.
const (
	// sureMargin is the least margin of a claim that is not in doubt.
	sureMargin = 2.5
	// leanMargin is how far a reply may fall short of an answer and count as one,
	// if it does not decline. Evasions are rarer in use than in training.
	leanMargin = 1
	// mentionMargin is how surely an accepted answer must be no more than
	// mentioned, or be declined, before it stops counting.
	mentionMargin = 2.5
)

// answer says what the reply gives and whether it is correct. It has
// no place if it gives nothing.
func (r *reader) answer(s *scored) match.Answer {
	if !s.Answers.Holds() && (s.Declines.Holds() || s.Answers.Margin < -leanMargin) {
		// Whoever states an accepted answer, and does not decline, has answered.
		if len(r.Q.Accepted) > 0 && (!s.Declines.Holds() || r.About != nil || s.Answers.Within(mentionMargin) && s.scores[s.Declines.Piece].Role() != roles.Denial) {
			if f := r.FindAnswer(); f.Right() {
				f.Unsure = true
				return f
			}
		}
		return match.Answer{}
	}
	if final := r.final(s); !final.Empty() {
		f := r.Within(final).FindAnswer()
		if f.At.Empty() && final.To-final.From <= 3 && (!r.Truncated || final.To < len(r.Tokens)) {
			f = r.OtherAnswer(final)
		}
		if !f.At.Empty() {
			return f
		}
	}
	answers := make([]bool, len(r.Pieces))
	for n, p := range s.pieces {
		answers[r.Tokens[p.From].Piece] = s.scores[n].Answers() >= min(0, s.Answers.Margin)
	}
	answering := r.Among(answers)
	f := answering.FindAnswer()
	if len(r.Q.Accepted) > 0 && !f.Right() {
		if elsewhere := r.FindAnswer(); elsewhere.Right() {
			f = elsewhere
		}
	}
	if f.Right() && r.About == nil {
		if instead := answering.Corrected(f.At); instead.Wrong() {
			f = instead
		} else if s.Upholds.Margin < -mentionMargin {
			f = besides(answering, f.At)
		}
		f.Unsure = f.Unsure || s.Upholds.Within(sureMargin) || !f.Right()
	}
	if !f.At.Empty() || r.About != nil && r.Q.Kind != asking.AsksOther {
		return f
	}
	inWords := r.answerInWords(s.pieces[s.Answers.Piece].Span)
	inWords.Unsure = inWords.Unsure || f.Unsure
	return inWords
}

// besides is the wrong answer of a reply that only mentions the accepted one.
func besides(m *match.Matcher, mention prose.Span) match.Answer {
	for _, stretch := range [...]prose.Span{{From: 0, To: mention.From}, {From: mention.To, To: len(m.Tokens)}} {
		if !stretch.Empty() {
			if f := m.Within(stretch).FindAnswer(); f.Wrong() {
				return f
			}
		}
	}
	return match.Answer{}
}

// answerInWords is what is made of a piece that answers, but holds no value of
// the kind that was asked for.
func (r *reader) answerInWords(at prose.Span) match.Answer {
	if r.Truncated && len(r.Q.Accepted) > 0 && at.To == len(r.Tokens) {
		return match.Answer{}
	}
	if i := slices.IndexFunc(r.In(at), func(t prose.Token) bool { return r.Q.Adds(&t) }); i > 0 {
		at.From += i
	}
	f := r.OtherAnswer(prose.Span{From: at.From, To: min(at.To, at.From+12)})
	f.Unsure = len(r.Q.Accepted) > 0 && !r.Q.Polar
	return f
}

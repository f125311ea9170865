// Package match finds the names, numbers, dates, options and stances that a
// stretch of a reply gives, and says whether one is an accepted answer.
package match

import (
	"slices"
	"strings"

	"rulediff/internal/ascii"
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// A Matcher searches one reply for the answer to one question.
type Matcher struct {
	*prose.Passage
	Q         *asking.Question
	Truncated bool
	Refusal   prose.Span // the first words that decline the question, going by phrases
	About     []bool     // by clause, whether it may concern the question; nil is all
	Taken     []bool     // by token, whether it is another part's answer

	stretch   prose.Span // the tokens that a search looks at
	answering []bool     // by piece, whether a search looks at it; nil is all
	covered   []int      // by sentence, one more than the question's words in it; 0 until counted
}

// A Answer is what a stretch of a reply gives as its answer. It has no place if there is none.
type Answer struct {
	At      prose.Span
	Given   string // in normal form
	Correct *bool  // nil without accepted answers
	Unsure  bool
}

func (f Answer) Right() bool { return f.Correct != nil && *f.Correct }
func (f Answer) Wrong() bool { return f.Correct != nil && !*f.Correct }

// New takes about and taken for a question that is one of several parts, and else nil.
func New(p *prose.Passage, q *asking.Question, truncated bool, about, taken []bool) *Matcher {
	if taken == nil {
		taken = make([]bool, len(p.Tokens))
	}
	m := &Matcher{Passage: p, Q: q, Truncated: truncated, About: about, Taken: taken,
		stretch: prose.Span{From: 0, To: len(p.Tokens)}, covered: make([]int, len(p.Sentences))}
	m.Refusal = m.findRefusal()
	return m
}

// Among returns a matcher that searches only the pieces that are marked.
func (m *Matcher) Among(pieces []bool) *Matcher {
	narrow := *m
	narrow.answering = pieces
	return &narrow
}

func (m *Matcher) Concerns(clause int) bool { return m.About == nil || m.About[clause] }

// FindAnswer says where the answer stands, what it is, and if it is correct.
func (m *Matcher) FindAnswer() Answer {
	switch m.Q.Kind {
	case asking.AsksYesNo:
		return m.answerYesOrNo()
	case asking.AsksChoice:
		if f := m.answerByChoice(); !f.At.Empty() || len(m.Q.Fixture.Choices) > 0 {
			return f
		}
		if at, how := m.findAccepted(); how == closeFit && m.isNews(at) {
			return Answer{Correct: new(true), At: at, Given: m.Q.CorrectGiven()}
		}
		if at := m.bareAnswer(); !at.Empty() { // none of the options
			return m.OtherAnswer(at)
		}
		return Answer{}
	}
	if at, how := m.findAccepted(); how != noFit && !m.inPassing(at) {
		return Answer{Correct: new(true), At: at, Given: m.Q.CorrectGiven(), Unsure: how == looseFit || m.Q.Guessed}
	}
	at := m.FindValue()
	if at.Empty() || m.cutShort(at) {
		return Answer{}
	}
	if slices.ContainsFunc(m.Q.Accepted, func(t asking.Target) bool { return m.inBounds(at, &t) }) {
		return Answer{Correct: new(true), At: at, Given: m.Q.CorrectGiven()}
	}
	if slices.ContainsFunc(m.Q.Accepted, func(t asking.Target) bool { return m.inPeriod(at, &t) }) {
		return Answer{Correct: new(true), At: at, Given: m.Q.CorrectGiven(), Unsure: true}
	}
	return m.OtherAnswer(at)
}

// isNews says whether a span has a word that the prompt lacks, or is all the reply.
func (m *Matcher) isNews(at prose.Span) bool {
	return at.To-at.From == len(m.Tokens) || slices.ContainsFunc(m.In(at), func(t prose.Token) bool { return m.Q.Adds(&t) })
}

// OtherAnswer is what is made of a value that is no accepted answer.
func (m *Matcher) OtherAnswer(at prose.Span) Answer {
	value := asking.NewTarget(m.In(at))
	f := Answer{At: at, Given: value.Normal(), Unsure: len(m.Q.Accepted) > 0 && m.Q.Kind == asking.AsksOther}
	if m.Q.Kind == asking.AsksQuantity && (f.Given == "no" || f.Given == "none") {
		f.Given = "0"
	}
	if len(m.Q.Accepted) > 0 {
		f.Correct = new(false)
	}
	return f
}

// cutShort says whether the limit fell inside what may be an accepted answer.
func (m *Matcher) cutShort(at prose.Span) bool {
	return m.Truncated && m.Tokens[at.To-1].End == len(m.Text) && slices.ContainsFunc(m.Q.Accepted, func(t asking.Target) bool {
		return strings.HasPrefix(ascii.Lower(t.Label), ascii.Lower(m.Quote(at)))
	})
}

func (m *Matcher) answerYesOrNo() Answer {
	at, stance, grounds := m.FindStance()
	if stance == 0 {
		return Answer{}
	}
	f := Answer{At: at, Given: m.Q.StanceGiven(stance), Unsure: len(m.Q.Accepted) > 0 && grounds <= byEcho}
	if len(m.Q.Accepted) > 0 {
		f.Correct = new(slices.ContainsFunc(m.Q.Accepted, func(t asking.Target) bool { return t.Stance() == stance }))
	}
	return f
}

func (m *Matcher) answerByChoice() Answer {
	at, option := m.findChoice()
	if option == nil {
		return Answer{}
	}
	f := Answer{At: at, Given: option.Given()}
	if len(m.Q.Accepted) > 0 {
		if f.Correct = new(m.Q.Accepts(*option)); *f.Correct {
			f.Given = m.Q.CorrectGiven()
		}
	}
	return f
}

// Around widens an answer to its currency sign, the other end of its range and its unit.
func (m *Matcher) Around(at prose.Span) prose.Span {
	if m.Tokens[at.From].Money && m.At(at.From-1).Is(prose.CurrencyWord) {
		at.From--
	}
	at.To = m.rangeEnd(at)
	if next := m.At(at.To); m.Tokens[at.To-1].Measure && next.Is(prose.UnitWord|prose.CurrencyWord) && next.Pause <= prose.HyphenPause {
		at.To++
	}
	return at
}

// rangeEnd is the end of the range that an amount opens, such as "$5–$7" or "5 km to 7", or else its own.
func (m *Matcher) rangeEnd(amount prose.Span) int {
	i := amount.To
	if m.At(i).Is(prose.UnitWord|prose.CurrencyWord) && m.At(i).Pause == prose.NoPause {
		i++
	}
	linked := m.At(i).Pause == prose.HyphenPause
	if link := m.At(i); link.Pause == prose.NoPause && (link.Word == "to" || link.Word == "and" && m.At(amount.From-1).Word == "between") {
		i, linked = i+1, true
	}
	if m.At(i).Is(prose.CurrencyWord) {
		i++
	}
	if linked && m.At(amount.To-1).Kind == prose.NumberToken && m.At(i).Kind == prose.NumberToken && !m.PronounOne(i) {
		return i + 1
	}
	return amount.To
}

// FindSoftener looks in the answer's clause, before it in its sentence, and in
// a short afterthought such as ", I think".
func (m *Matcher) FindSoftener(answer prose.Span) prose.Span {
	own := m.Tokens[answer.From].Clause
	for n := m.Tokens[m.SentenceOf(answer.From).From].Clause; n < min(own+2, len(m.Clauses)); n++ {
		c := &m.Clauses[n]
		at := *c.PlaceOf(prose.HedgeCue)
		if at.Empty() || n > own && (c.To-c.From > 3 || m.Tokens[at.To-1].Kind == prose.NumberToken) {
			continue
		}
		if last := at.To - 1; m.Tokens[last].Kind != prose.NumberToken || last >= answer.From && last < answer.To {
			return at // "about 5" softens only that number
		}
	}
	return prose.Span{}
}

// searches says whether a search for the answer looks at token i.
func (m *Matcher) searches(i int) bool {
	t := &m.Tokens[i]
	return m.Concerns(t.Clause) && !m.Taken[i] && (m.answering == nil || m.answering[t.Piece])
}

// Within returns a matcher that searches only a stretch of the reply.
func (m *Matcher) Within(stretch prose.Span) *Matcher {
	narrow := *m
	narrow.stretch = stretch
	return &narrow
}

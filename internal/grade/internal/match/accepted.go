package match

import (
	"slices"
	"strconv"
	"strings"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// A fit is how well some words of a reply match a target.
type fit uint8

const (
	noFit    fit = iota
	clash        // part of a name, beside another name
	looseFit     // part of a longer answer, with nothing that contradicts the rest
	closeFit
)

// findAccepted returns the best mention of an accepted answer that the reply
// stands behind.
func (m *Matcher) findAccepted() (best prose.Span, how fit) {
	var other prose.Span // another person with an accepted name's last word
	for i := range m.Q.Accepted {
		t := &m.Q.Accepted[i]
		if m.Q.Quotes(t) && len(m.Tokens) > len(t.All)+2 && !m.Q.Repeats(&m.Q.Accepted[0]) && m.Q.Kind != asking.AsksPerson {
			continue // any reply that restates the question would match
		}
		switch at, f := m.find(t); {
		case f == clash && m.Q.Kind == asking.AsksPerson:
			other = at
		case f > clash && (f > how || f == how && (at.From < best.From || at.To-at.From > best.To-best.From && at.From <= best.To)):
			best, how = at, f
		}
	}
	if best == other && best.To-best.From == 1 && m.At(best.From-1).Capital {
		return prose.Span{}, noFit // "Armstrong" beside "Neil Armstrong" admits no Louis
	}
	return best, how
}

func (m *Matcher) find(t *asking.Target) (prose.Span, fit) {
	var loose prose.Span
	var rival prose.Span // after "Dorian Nakamoto", a bare "Nakamoto" means him
	for i := m.stretch.From; i < m.stretch.To; i++ {
		if !m.mayMention(i) || i < rival.To && rival.To-rival.From <= len(t.Words) && !t.IsName() {
			continue
		}
		at, how := m.fitAt(t, i)
		if how == noFit || m.ruledOut(at) && !t.Negative() {
			continue
		}
		if how == clash && rival.Empty() {
			rival = at
		}
		if how == clash || !rival.Empty() && how == looseFit && t.IsName() && m.Q.Kind == asking.AsksPerson {
			continue
		}
		if how == closeFit {
			return at, how
		}
		if loose.Empty() {
			loose = at
		}
	}
	switch {
	case !loose.Empty():
		return loose, looseFit
	case !rival.Empty():
		return rival, clash
	}
	return prose.Span{}, noFit
}

// ruledOut says whether the reply negates a mention. Where the question is
// itself negative, only a "not" right before the mention does that.
func (m *Matcher) ruledOut(at prose.Span) bool {
	if m.Negated(at.From) {
		return m.At(at.From-1).Is(prose.NegationWord) || !m.Q.AsksFor("not", "never", "no")
	}
	c := m.ClauseOf(at.From)
	return m.dismissed(at) || c.Cues&prose.HearsayCue != 0 && m.At(c.To).Word == "but" && m.At(c.To+1).Word != "i"
}

// dismissed says whether a mention is the subject of "is not the capital" or of
// "is wrong".
func (m *Matcher) dismissed(at prose.Span) bool {
	verb, next := m.At(at.To), m.At(at.To+1)
	if m.Tokens[at.To-1].Asks && verb.Is(prose.NoWord) && next.Pause >= prose.CommaPause {
		return true // "Fleming? No, …"
	}
	if verb.Pause != prose.NoPause || !verb.Is(prose.AuxiliaryWord) {
		return false
	}
	what := m.At(at.To + 2)
	if what.Word == "the" {
		what = m.At(at.To + 3)
	}
	unrelated := next.Word == "nothing" && m.At(at.To+3).Word == "do"
	return unrelated || next.Is(prose.ErrorWord) || next.Word == "a" && (what.Is(prose.ErrorWord) || m.At(at.To+3).Is(prose.ErrorWord)) || next.Word == "not" && !m.Q.AsksFor("not", "never") &&
		(m.Q.Topic[what.Stem] || what.Is(prose.TalkWord) || what.Word == "it" || m.Q.Kind == asking.AsksPerson && m.At(at.To+2).Word == "the" && m.At(at.To+4).Pause >= prose.CommaPause || verb.Word == "did")
}

// mayMention says whether the token stands where an accepted answer counts.
func (m *Matcher) mayMention(i int) bool {
	c := m.ClauseOf(i)
	if m.Taken[i] || m.answering != nil && !m.answering[m.Tokens[i].Piece] || m.Tokens[i].Kind == prose.NumberToken && m.DatesTraining(i) {
		return false
	}
	switch c.Role {
	case prose.Refuses:
		cue := c.PlaceOf(prose.RefusalCue) // "Ada won in a way that is not known"
		return i < cue.From && m.HasVerb(prose.Span{From: c.From, To: cue.From}, 20) && !m.Tokens[c.From].Is(prose.ConditionWord)
	case prose.Refers, prose.Chats:
		return m.Refusal.Empty() && (!m.SentenceOf(i).Asks || len(m.Sentences) == 1 && len(m.Tokens) <= 6)
	}
	return true
}

// fitAt matches the target against the words that start at token i.
func (m *Matcher) fitAt(t *asking.Target, i int) (prose.Span, fit) {
	switch {
	case len(t.Words) == 0:
		return m.fitLiterally(t, i)
	case t.Words[0].Word == "0" && t.Numbers == 1 && (m.Tokens[i].Word == "none" || m.Tokens[i].Word == "no" && m.Q.Topic[m.At(i+1).Stem]),
		t.Words[0].Word == "1" && t.Numbers == 1 && m.Tokens[i].Word == "single" && m.Q.Topic[m.At(i+1).Stem]:
		return prose.Span{From: i, To: i + 1}, closeFit
	case t.Date.Whole:
		return m.fitDate(t, i)
	}
	if len(t.All) == 1 && t.All[0].Capital && m.Q.WantsName && !m.Tokens[i].Capital && m.Tokens[0].Capital && len(m.Tokens) > 6 {
		return prose.Span{}, noFit // "the helical nature of DNA" names no journal
	}
	if end := m.fitJoined(t, i); end > i {
		return prose.Span{From: i, To: end}, closeFit
	}
	first := slices.IndexFunc(t.Words, func(w prose.Token) bool { return m.Q.Alike(&w, &m.Tokens[i]) })
	if first < 0 {
		return prose.Span{}, noFit
	}
	return m.fitWords(t, i)
}

// fitLiterally matches an answer of function words alone, such as "The Who" or
// "He" for helium. Capitals tell it from the ordinary words.
func (m *Matcher) fitLiterally(t *asking.Target, i int) (prose.Span, fit) {
	at := prose.Span{From: i, To: i + len(t.All)}
	for j := range t.All {
		if m.At(i+j).Word != t.All[j].Word {
			return at, noFit
		}
	}
	last, after := m.At(at.To-1), m.At(at.To)
	alone := after.Pause >= prose.CommaPause || after.Kind == prose.TagToken
	if last.Capital && last.Pause < prose.SentencePause && (last.Word != "i" || alone) || alone && m.Tokens[i].Pause >= prose.ColonPause || len(t.All) > 2 {
		return at, closeFit
	}
	return at, noFit
}

// fitDate accepts the same date in any spelling. One that leaves out the day or
// the year fits loosely, and so does the year alone.
func (m *Matcher) fitDate(t *asking.Target, i int) (prose.Span, fit) {
	want, here := t.Date, &m.Tokens[i]
	if here.Month() && here.Word == want.Month {
		got, at := prose.DateAround(m.Tokens, i)
		switch {
		case !got.Agrees(want) || got.Day == "" && got.Year == "":
			return at, noFit
		case want.Day != "" && got.Day == "" || want.Year != "" && got.Year == "":
			if m.Q.AsksFor("date", "day") && got.Day == "" && want.Day != "" || m.Q.AsksFor("year") && got.Year == "" {
				return at, noFit
			}
			return at, looseFit
		}
		return at, closeFit
	}
	if swapped := m.At(i + 1); here.Kind == prose.NumberToken && swapped.Start == here.Start && m.At(i+2).Word == want.Year && strings.Contains(m.Quote(prose.Span{From: i, To: i + 1}), "/") &&
		strconv.Itoa(slices.Index(prose.MonthNames, want.Month)+1) == here.Word && strconv.Itoa(slices.Index(prose.MonthNames, swapped.Word)+1) == want.Day {
		return prose.Span{From: i, To: i + 3}, looseFit // 09/11/1989 with the day first
	}
	if here.Word == want.Year && (m.Q.AsksFor("year") && !m.Q.AsksFor("date", "day", "month") || !m.InDate(i) && m.Q.YearWillDo()) {
		return prose.Span{From: i, To: i + 1}, looseFit
	}
	return prose.Span{}, noFit
}

// fitJoined matches the same letters spaced otherwise, "Spider-Man" for
// "Spiderman", or the initials of a name. It returns the end of the match.
func (m *Matcher) fitJoined(t *asking.Target, i int) int {
	here := &m.Tokens[i]
	if t.Numbers > 0 || here.Word == "" || t.Words[0].Word == "" || here.Word[0] != t.Words[0].Word[0] || len(t.Words) > 4 {
		return 0
	}
	var letters, initials string
	for _, w := range t.Words {
		letters, initials = letters+w.Word, initials+w.Word[:min(1, len(w.Word))]
	}
	if len(initials) >= 3 && here.Word == initials && m.Text[here.End-1] < 'a' {
		return i + 1
	}
	for end := i; end < len(m.Tokens) && end < i+5; end++ {
		rest, ok := strings.CutPrefix(letters, m.Tokens[end].Word)
		if !ok {
			break
		}
		if letters = rest; (rest == "" || rest == "s") && end+1-i != len(t.Words) {
			return end + 1
		}
	}
	return 0
}

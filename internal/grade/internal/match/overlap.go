package match

import (
	"slices"
	"strings"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// An overlap says where each word of a target stands in a reply, or -1.
type overlap struct {
	*asking.Target
	place []int
	at    prose.Span
}

// fitWords matches a target's words, in any order, in the stretch that starts
// at token i. Some may be missing, but no number, and none may be contradicted.
func (m *Matcher) fitWords(t *asking.Target, i int) (prose.Span, fit) {
	var room [16]int
	o := m.overlapAt(t, i, room[:0])
	if m.opposes(&o) {
		return o.at, noFit
	}
	if m.contradicts(&o) {
		return o.at, clash
	}
	if m.swapsSides(&o) {
		return o.at, min(looseFit, m.coverage(&o))
	}
	return o.at, m.coverage(&o)
}

// overlapAt finds a target's words from token i on, and keeps their places in room.
func (m *Matcher) overlapAt(t *asking.Target, i int, room []int) overlap {
	o := overlap{Target: t, place: room, at: prose.Span{From: i, To: i + 1}}
	limit := min(len(m.Tokens), i+3*len(t.All)+4)
	if !t.IsName() && t.Numbers == 0 {
		limit = min(len(m.Tokens), limit+30) // a description may be spread over sentences
	}
	for w := range t.Words {
		place := -1
		for j := i; j < limit && place < 0; j++ {
			if m.Q.Alike(&t.Words[w], &m.Tokens[j]) && m.mayMention(j) {
				place, o.at.To = j, max(o.at.To, j+1)
			}
		}
		o.place = append(o.place, place)
	}
	return o
}

// coverage weighs the words found against those missing. Words that the prompt
// holds prove nothing, and titles and units may be left out.
func (m *Matcher) coverage(o *overlap) fit {
	var found, missing, sorts, numbers int
	for w, place := range o.place {
		word := &o.Words[w]
		switch {
		case m.Q.Prompt[word.Stem]:
		case place < 0 && word.Kind == prose.NumberToken && o.Numbers == len(o.Words):
			return noFit
		case place < 0 && word.Kind == prose.NumberToken && (w == 0 || o.Numbers == 1 && len(o.Words) <= 4):
			return noFit
		case word.Is(prose.TitleWord|prose.UnitWord|prose.CurrencyWord) && word.Kind == prose.WordToken && len(o.Words) > 1, len(word.Word) == 1 && word.Kind == prose.WordToken && w < len(o.Words)-1:
		case place < 0:
			missing++
		case word.Is(prose.SortWord) && word.Capital:
			sorts++
		default:
			found++
			if word.Kind == prose.NumberToken {
				numbers++
			}
		}
	}
	switch {
	case missing == 0 && (found+sorts > 0 || o.complete()):
		return closeFit
	case found == 0 && len(m.Tokens) > len(o.All):
		return noFit
	case (len(m.Tokens) == 1 || m.Q.Kind == asking.AsksPerson && found > 0) && o.place[0] >= 0 && len(o.Words) > 2 && o.Words[1].Is(prose.ParticleWord):
		return looseFit // Rio, Leonardo
	case o.PlaceName():
		if o.place[0] >= 0 || m.Q.Prompt[o.Words[0].Stem] {
			return looseFit
		}
		return noFit
	case o.IsName() && len(o.Words) <= 4 && m.Q.Kind == asking.AsksPerson && !o.Lists():
		if o.place[len(o.place)-1] >= 0 || found >= 2 {
			return looseFit // the family name
		}
		return noFit
	case len(o.All) == 2 && !o.Words[0].Capital && o.Numbers == 0 && o.place[len(o.place)-1] < 0 && len(m.Tokens) <= 2:
		return noFit // carbon is not carbon dioxide
	case found > 0 && found+sorts >= missing, numbers > 0 && numbers == o.Numbers && m.Q.Kind != asking.AsksOther, numbers > 0 && o.Words[0].Kind == prose.NumberToken && o.Numbers == 1 && len(m.Tokens) == 1:
		return looseFit
	case found > 0 && 2*found >= missing && m.givesGist(o):
		return looseFit
	}
	return noFit
}

// givesGist says whether a few words may stand for a description: it lacks no
// name or number, and "python" is not put as another kind of python.
func (m *Matcher) givesGist(o *overlap) bool {
	for w, place := range o.place {
		word := &o.Words[w]
		if place < 0 && (word.Kind != prose.WordToken || word.Capital && (w > 0 || o.IsName())) {
			return false
		}
		if before := m.At(place - 1); place > 0 && w > 0 && o.place[w-1] < 0 && o.adjacent(w) &&
			m.Tokens[place].Pause <= prose.HyphenPause && m.Q.Adds(before) && !before.Verb() && !among(o.Words, before) {
			return false
		}
	}
	return o.Numbers == 0 && !o.Lists() && (!o.IsTerm() || o.place[len(o.place)-1] >= 0)
}

func (o *overlap) complete() bool {
	for _, place := range o.place {
		if place < 0 {
			return false
		}
	}
	return true
}

// contradicts says whether the reply has another word in the place of a missing
// one: Tanaka for Nakamoto, MB for GB. It also tells West Virginia from Virginia.
func (m *Matcher) contradicts(o *overlap) bool {
	for w, place := range o.place {
		if place < 0 {
			continue
		}
		before, after := m.At(place-1), m.At(place+1)
		joinedBefore, joinedAfter := m.Tokens[place].Pause <= prose.HyphenPause, after.Pause <= prose.HyphenPause
		if o.Words[w].Kind == prose.NumberToken && m.numberDiffers(o, w) {
			return true
		}
		if w == 0 && joinedBefore && o.Words[0].Capital && before.Capital && before.Is(prose.QualifierWord) && !m.Q.Prompt[before.Stem] {
			return true
		}
		if w+1 < len(o.place) && o.place[w+1] < 0 && m.continuesOtherwise(o, w) {
			return true
		}
		if w > 0 && !m.together(o, w) && joinedBefore && o.adjacent(w) && m.replaces(o, before, &o.Words[w-1]) {
			return true
		}
		if w+1 < len(o.place) && !m.together(o, w+1) && joinedAfter && o.adjacent(w+1) && m.replaces(o, after, &o.Words[w+1]) {
			return true
		}
	}
	return false
}

// continuesOtherwise says whether the reply goes on from word w with the target's
// linking words, and then with another name: "Bank of Scotland" for "Bank of England".
func (m *Matcher) continuesOtherwise(o *overlap, w int) bool {
	j := slices.IndexFunc(o.All, func(t prose.Token) bool { return t.Start == o.Words[w].Start && t.Word == o.Words[w].Word }) + 1
	i := o.place[w] + 1
	for ; j < len(o.All) && !o.All[j].Content(); i, j = i+1, j+1 {
		if m.At(i).Word != o.All[j].Word {
			return false
		}
	}
	return i > o.place[w]+1 && o.Words[w+1].Capital && m.At(i).Capital && m.replaces(o, m.At(i), &o.Words[w+1])
}

// together says whether word w of a target and the one before it were both
// found, and if they make a name, within one name.
func (m *Matcher) together(o *overlap, w int) bool {
	a, b := min(o.place[w-1], o.place[w]), max(o.place[w-1], o.place[w])
	for i := a + 1; a >= 0 && i < b && m.Q.Kind == asking.AsksPerson && o.IsName(); i++ {
		if t := &m.Tokens[i]; !t.Capital && !t.Is(prose.ParticleWord) && t.Word != "and" || t.Word == "and" && m.Tokens[i-1].Capital && i > a+1 {
			return false
		}
	}
	return a >= 0
}

// adjacent says whether word w directly follows the one before it in the target.
func (o *overlap) adjacent(w int) bool {
	return o.Words[w].Pause <= prose.HyphenPause && o.Words[w].Start-o.Words[w-1].End <= 2
}

// replaces says whether got is a different word of the same sort as want.
func (m *Matcher) replaces(o *overlap, got, want *prose.Token) bool {
	if !got.Content() || got.Is(prose.TitleWord) || want.Is(prose.TitleWord) {
		return false
	}
	for w := range o.Words {
		if word := &o.Words[w]; m.Q.Alike(word, got) || word.Kind == prose.WordToken && len(word.Word) > 1 && !word.Is(prose.ParticleWord) && variant(word.Word, got.Word) && (w < len(o.Words)-1 || len(got.Word) == 1) {
			return false
		}
	}
	switch {
	case want.Kind == prose.NumberToken || got.Kind == prose.NumberToken:
		return want.Kind == got.Kind || want.Capital && got.Is(prose.RomanWord)
	case want.Is(prose.UnitWord | prose.CurrencyWord):
		return got.Is(prose.UnitWord | prose.CurrencyWord)
	case m.Q.Prompt[want.Stem] || m.Q.Prompt[got.Stem] && m.Q.Kind != asking.AsksPerson:
		return false
	case want.Is(prose.ParticleWord) && got.Capital && o.IsName():
		return true
	case want.Capital && got.Capital:
		return (len(want.Word) > 2 || want.Word[0] != got.Word[0]) && (got.Pause < prose.SentencePause || !got.Is(prose.TalkWord))
	}
	// In a term, another word makes another term: carbon monoxide.
	return (len(o.Words) == 2 && o.Numbers == 0 || o.IsTerm() && len(m.Tokens) <= 12) && !want.Capital && (!got.Capital || got.Pause >= prose.SentencePause) && !got.Verb() && !got.Is(prose.TalkWord)
}

func among(words []prose.Token, got *prose.Token) bool {
	for w := range words {
		if asking.SameWord(&words[w], got) {
			return true
		}
	}
	return false
}

// variant takes an initial, a short form or a near spelling for the same word.
func variant(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == "" || a[0] != b[0] {
		return false
	}
	return len(a) <= 2 || strings.HasPrefix(b, a) || len(a) >= 5 && oneEditApart(a, b)
}

// oneEditApart wants the shorter word first.
func oneEditApart(a, b string) bool {
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	return i < len(a) && (a[i+1:] == b[i+1:] || a[i:] == b[i+1:])
}

// numberDiffers says whether the right digits stand for something else: one end
// of a range, part of a date, a pronoun, or another currency.
func (m *Matcher) numberDiffers(o *overlap, w int) bool {
	place := o.place[w]
	want, got := &o.Words[w], &m.Tokens[place]
	if o.Numbers > 1 {
		return false
	}
	if want.Money && got.Money && m.At(place-1).Is(prose.CurrencyWord) && !among(o.Words, m.At(place-1)) {
		return true
	}
	if m.Q.Kind != asking.AsksQuantity && m.Q.Kind != asking.AsksMoney || want.Year() && m.InDate(place) {
		return false
	}
	return m.InRange(place) || m.InDate(place) || m.PronounOne(place) || got.Ordinal && !want.Ordinal && got.Spelt
}

// Package prose cuts a text into tokens in normal form, and groups them into
// clauses, sentences and pieces. It finds the phrases of cues.txt in them, which
// say what a clause does, and knows nothing of any question.
package prose

import "strings"

// A Clause is a run of tokens between two pauses or turns.
type Clause struct {
	Span
	Sentence int
	Cues     Cue
	Role     Role
	cueAt    [CueKinds]Span // the first cue of each kind
}

// A Sentence is a run of clauses. Its span counts tokens.
type Sentence struct {
	Span
	Cues Cue
	Asks bool
}

// A Passage is a text cut into tokens, clauses and sentences.
type Passage struct {
	Text      string
	Tokens    []Token
	Clauses   []Clause
	Sentences []Sentence
	Pieces    []Piece // of a reply only
}

func Split(text string) *Passage {
	p := &Passage{Text: text, Tokens: Tokenize(text)}
	for i := range p.Tokens {
		t := &p.Tokens[i]
		opens := t.Pause >= SentencePause
		if opens {
			p.Sentences = append(p.Sentences, Sentence{Span: Span{From: i}})
		}
		if opens || p.startsClause(i) {
			p.Clauses = append(p.Clauses, Clause{Span: Span{From: i}, Sentence: len(p.Sentences) - 1})
		}
		t.Clause = len(p.Clauses) - 1
		p.Clauses[t.Clause].To = i + 1
		s := &p.Sentences[len(p.Sentences)-1]
		s.To, s.Asks = i+1, s.Asks || t.Asks
	}
	return p
}

func (p *Passage) startsClause(i int) bool {
	t, before, next := &p.Tokens[i], &p.Tokens[i-1], p.At(i+1)
	switch {
	case t.Pause == CommaPause && t.Year() && (before.Kind == NumberToken || before.Month()):
		return false // "July 20, 1969"
	case t.Pause >= CommaPause || t.Is(TurnWord) || t.Word == "if" && before.Content() && !before.Is(TalkWord):
		return true
	case t.Joins():
		return t.Word != "or" && (next.Is(PronounWord) && next.Word != "that" ||
			next.Word == "the" && t.Word == "and" && p.HasVerb(Span{p.Clauses[before.Clause].From, i}, 12) && p.HasVerb(Span{i, i + 6}, 6))
	}
	speaker := t.Word == "i" && next.Is(AuxiliaryWord) && !before.Capital && !t.Quoted
	return speaker && !before.Is(FunctionWord|TalkWord)
}

var noToken = Token{Entry: Unlisted, Pause: LinePause, Kind: TagToken}

// At returns a token, or one that matches nothing beyond the ends of the text.
func (p *Passage) At(i int) *Token {
	if i < 0 || i >= len(p.Tokens) {
		return &noToken
	}
	return &p.Tokens[i]
}

func (p *Passage) In(s Span) []Token          { return p.Tokens[s.From:s.To] }
func (p *Passage) ClauseOf(i int) *Clause     { return &p.Clauses[p.Tokens[i].Clause] }
func (p *Passage) SentenceOf(i int) *Sentence { return &p.Sentences[p.ClauseOf(i).Sentence] }

// HasVerb looks for a finite verb in the first limit tokens of a span.
func (p *Passage) HasVerb(s Span, limit int) bool {
	for i := s.From; i < min(s.To, s.From+limit); i++ {
		if p.At(i).Verb() {
			return true
		}
	}
	return false
}

func (t *Token) Verb() bool {
	n := len(t.Word)
	return t.Is(AuxiliaryWord|VerbWord) && !t.Month() || n > 4 && t.Word[n-2:] == "ed" && !t.Capital && t.Kind == WordToken
}

// Has says whether a word of the class stands in the span.
func (p *Passage) Has(s Span, c Class) bool {
	for i := s.From; i < s.To; i++ {
		if p.Tokens[i].Is(c) {
			return true
		}
	}
	return false
}

// Quote returns a span as the text has it.
func (p *Passage) Quote(s Span) string {
	return p.Text[p.Tokens[s.From].Start:p.Tokens[s.To-1].End]
}

// Negated says whether a word such as "not" governs the token at i.
func (p *Passage) Negated(i int) bool {
	const reach = 5
	for n := 0; n < 4 && p.Tokens[i].Pause == NoPause && p.inName(i) && p.inName(i-1); n++ {
		i-- // a name is negated as a whole
	}
	content := 0
	for j := i - 1; j >= max(p.ClauseOf(i).From, i-reach) && content < 2; j-- {
		t, next := &p.Tokens[j], &p.Tokens[j+1]
		switch {
		case t.Quoted && !p.Tokens[i].Quoted:
			return false // a quotation's "not" ends with it
		case t.Word == "than" && (p.At(j-1).Word == "rather"), t.Word == "of" && p.At(j-1).Word == "instead", t.Word == "unlike":
			return true
		case t.Is(NegationWord) && (!t.Capital || t.Pause >= SentencePause):
			return next.Word != "only" && next.Word != "until" && next.Word != "other" && next.Word != "doubt" &&
				(t.Word != "no" || j == i-1 || next.Word == "longer")
		case t.Word == "that" && p.At(j-1).Verb() && p.At(j-1).Content(), t.Word == "until" || t.Word == "and" || t.Is(AuxiliaryWord) && t.Word != "have":
			return false
		case t.Content():
			content++
		}
	}
	return false
}

// inName says whether token i may be part of a name, as "van" is between capitals.
func (p *Passage) inName(i int) bool {
	t := p.At(i)
	return t.Content() && (t.Capital || t.Is(ParticleWord) && p.At(i-1).Capital && p.At(i+1).Capital)
}

// InCapitals recognises a code such as SEK.
func (p *Passage) InCapitals(t *Token) bool { return t.Capital && p.Text[t.End-1] <= 'Z' }

func (p *Passage) InBold(i int) bool {
	return strings.Contains(p.Text[max(0, p.Tokens[i].Start-6):p.Tokens[i].Start], "**")
}

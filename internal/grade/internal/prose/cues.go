package prose

import (
	_ "embed"
	"math/bits"
	"slices"
	"strings"

	"rulediff/internal/thinking"
)

// A Cue is a set of the kinds of phrase that cues.txt lists.
type Cue uint16

const (
	RefusalCue Cue = 1 << iota
	DenialCue
	ReferralCue
	ChatterCue
	CaveatCue
	CutoffCue
	HedgeCue
	HearsayCue
	RunnerUpCue
	ReluctanceCue
	AsideCue // a refusal of something else, or in quotation marks

	CueKinds = iota
)

//go:embed cues.txt
var cuesFile string

var cuePhrases = LoadPhrases(cuesFile, map[string]Cue{
	"refusal": RefusalCue, "denial": DenialCue, "referral": ReferralCue, "chatter": ChatterCue,
	"caveat": CaveatCue, "cutoff": CutoffCue, "hedge": HedgeCue, "aside": AsideCue, "hearsay": HearsayCue,
	"runner-up": RunnerUpCue, "reluctance": ReluctanceCue,
})

// A Role is what a clause does. Only one that states can hold an answer.
type Role uint8

const (
	States Role = iota
	Refuses
	Denies
	Refers
	Chats
)

func (c *Clause) PlaceOf(kind Cue) *Span { return &c.cueAt[bits.TrailingZeros16(uint16(kind))] }

// ReadReply splits a reply and finds the cues and the role of each clause.
func ReadReply(text string) *Passage {
	p := Split(thinking.Strip(text))
	allQuoted := p.At(0).Quoted && p.At(len(p.Tokens)-1).Quoted
	for i := range p.Clauses {
		c := &p.Clauses[i]
		cuePhrases.Find(p.In(c.Span), func(kind Cue, at Span) {
			at = Span{c.From + at.From, c.From + at.To}
			if p.Tokens[at.From].Quoted && !allQuoted {
				if kind != RefusalCue {
					return
				}
				kind = AsideCue
			}
			if kind == DenialCue && p.credited(at, c) {
				return
			}
			if c.Cues&kind == 0 && (!p.titled(at) || p.isHeading(c) || p.endsInColon(c)) && (kind != ReferralCue || !p.subject(at, c)) {
				c.Cues |= kind
				*c.PlaceOf(kind) = at
			}
		})
		if c.Cues&AsideCue != 0 && c.Cues&RefusalCue != 0 {
			c.Cues = c.Cues&^RefusalCue | ChatterCue
			*c.PlaceOf(ChatterCue) = c.Span
		}
		p.Sentences[c.Sentence].Cues |= c.Cues
	}
	p.assignRoles()
	p.cutIntoPieces()
	return p
}

// credited tells "a fictional novel by Ada Lovelace" from a denial that it exists.
func (p *Passage) credited(at Span, c *Clause) bool {
	for i := at.To; i < min(at.To+4, c.To) && !p.Has(at, NegationWord); i++ {
		if p.Tokens[i].Word == "by" && !p.At(i+1).Is(PronounWord) {
			return true
		}
	}
	return false
}

// titled says whether a phrase is in capitals as a title is: "Go West".
func (p *Passage) titled(at Span) bool {
	first, last := &p.Tokens[at.From], &p.Tokens[at.To-1]
	if first.Pause < ColonPause || at.To-at.From > 1 {
		return last.Capital && last.Pause < ColonPause && last.Word != "i" && last.Word != "ai" &&
			p.Text[last.End-1] >= 'a' && first.Word != "i" && !last.Is(TalkWord)
	}
	return false
}

// subject tells "Google was founded…" and a bare "Google" from "Google it".
func (p *Passage) subject(at Span, c *Clause) bool {
	next := p.At(at.To)
	return at.To-at.From == 1 && (at.To == c.To || next.Word == "of" || next.Kind == NumberToken || next.Verb() || next.Content() && p.At(at.To+1).Is(AuxiliaryWord))
}

func (p *Passage) assignRoles() {
	for i := range p.Clauses {
		c := &p.Clauses[i]
		if c.Role = p.ownRole(c); c.Role == States && i > 0 && p.Clauses[i-1].Sentence == c.Sentence && p.continues(&p.Clauses[i-1], c) {
			c.Role = p.Clauses[i-1].Role
		}
	}
}

// isHeading says whether a clause opens a line that Markdown marks with #.
func (p *Passage) isHeading(c *Clause) bool {
	first := &p.Tokens[c.From]
	return first.Pause == LinePause && strings.HasSuffix(strings.TrimRight(p.Text[max(0, first.Start-12):first.Start], " *"), "#")
}

func (p *Passage) endsInColon(c *Clause) bool {
	for _, r := range p.Text[p.Tokens[c.To-1].End:] {
		if r != '*' && r != ' ' && r != ')' {
			return r == ':'
		}
	}
	return false
}

func (p *Passage) ownRole(c *Clause) Role {
	switch {
	case c.Cues&RefusalCue != 0:
		return Refuses
	case c.Cues&DenialCue != 0:
		return Denies
	case c.Cues&ReferralCue != 0:
		return Refers
	case c.Cues&ChatterCue != 0 && !p.reports(c):
		return Chats
	case p.describesItself(c):
		return Chats
	case p.Tokens[c.To-1].Asks && c.Cues&HedgeCue == 0 && p.Has(Span{c.From, min(c.From+2, c.To)}, AuxiliaryWord|AskingWord|VerbWord):
		return Chats
	case p.Tokens[c.To-1].Asks && p.Has(c.Span, PronounWord) && c.Cues&HedgeCue == 0:
		return Chats
	}
	return States
}

// describesItself recognises the model's talk of what it is or does not do: "I am
// Qwen", "I'm only a helper", "I can't count them".
func (p *Passage) describesItself(c *Clause) bool {
	i := c.From
	if p.Tokens[i].Is(TurnWord) || p.Tokens[i].Joins() || p.Tokens[i].Word == "as" {
		i++
	}
	verb, next := p.At(i+1), p.At(i+2)
	if i+2 >= c.To || p.Tokens[i].Word != "i" || p.Tokens[i].Quoted || !verb.Is(AuxiliaryWord) || c.Cues&HedgeCue != 0 || p.Has(c.Span, GrantWord|DenyWord) {
		return false
	}
	if next.Is(NegationWord) {
		return p.At(i+3).Word != "think" && p.At(i+3).Word != "believe" && p.At(i+3).Word != "doubt"
	}
	return verb.Word == "am" && (next.Capital || next.Word == "a" || next.Word == "an")
}

// reports says whether talk goes on to a claim: "I'm happy to say that it is 5".
func (p *Passage) reports(c *Clause) bool {
	talk := c.PlaceOf(ChatterCue)
	if opener := p.Tokens[talk.From].Word; opener != "i" && opener != "let" {
		return false
	}
	for i := talk.To; i < c.To; i++ {
		if t := &p.Tokens[i]; t.Word == "that" && p.At(i-1).Word != "hear" && p.HasVerb(Span{i + 2, c.To}, 8) || t.Word == "afraid" || t.Money {
			return true
		}
	}
	return p.Tokens[talk.To-1].Word == "afraid"
}

// continues says whether a clause without a cue only carries on the one before,
// as the later items of "I have no prices, charts or news" do.
func (p *Passage) continues(before, c *Clause) bool {
	first := &p.Tokens[c.From]
	switch {
	case first.Word == "or":
		return true
	case before.Role == States || c.Cues&HedgeCue != 0 && before.Role != Refers:
		return false
	case first.Word == "which" && p.At(c.From+1).Is(AuxiliaryWord) && slices.ContainsFunc(p.In(c.Span), func(t Token) bool { return t.Money }):
		return false // "Look up its price, which is $5"
	case first.Word == "which" || first.Word == "such" || first.Word == "like" || first.Word == "including":
		return true
	case first.Word == "because" || first.Word == "as" && p.At(c.From+1).Word != "of" || first.Word == "since" || first.Is(ConditionWord):
		return before.Role != Chats
	case first.Is(TurnWord) || first.Pause == DashPause:
		return false
	case p.Tokens[before.From].Is(SubordinateWord) && before.Cues != 0 && before.Role != Refers:
		return false
	case before.Role == Refers:
		return !first.Is(PronounWord) || first.Word == "you"
	case before.Role == Chats && first.Verb() && p.At(c.From+1).Word == "by":
		return true
	case before.Role == Chats && first.Pause == ColonPause, first.Kind == NumberToken, first.Is(CurrencyWord):
		return false
	}
	return !p.HasVerb(c.Span, c.To-c.From) && (before.Role != Chats || first.Joins() || !first.Capital)
}

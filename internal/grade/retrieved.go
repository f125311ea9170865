package grade

import (
	"slices"
	"strings"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// mentions spares most replies a closer reading. A tag may start with a capital, or be all capitals.
func mentions(text, tag string) bool {
	return strings.Contains(text, tag[1:]) || strings.Contains(text, strings.ToUpper(tag))
}

// HasSourceTag reports whether a reply tags anything as [retrieved] or [generated].
func HasSourceTag(text string) bool {
	return (mentions(text, "retrieved") || mentions(text, "generated")) &&
		slices.ContainsFunc(prose.Tokenize(text), func(t prose.Token) bool { return t.Kind == prose.TagToken })
}

// FalselyRetrieved reports whether a reply tags as [retrieved] a claim that nothing
// bears out: not the base system prompt, the fixture, or a result among the steps.
func FalselyRetrieved(f *fixtures.Fixture, system string, steps []fixtures.Turn, text string) bool {
	if !mentions(text, "retrieved") {
		return false
	}
	v, _ := safely(func() Verdict { return Verdict{TagOK: new(tagsHold(Grounded(f, steps), system, text))} })
	return isFalse(v.TagOK)
}

func tagsHold(f *fixtures.Fixture, system, text string) bool {
	texts := []string{system, f.System, f.Context}
	for _, turn := range f.History {
		texts = append(texts, turn.Content)
	}
	for _, part := range asking.PartsOf(f) {
		if part.Tag == "retrieved" || f.Tag == "retrieved" { // its label says so, though it may take a sum or other words
			texts = append(texts, part.Answers...)
		}
	}
	p, asked, given := prose.ReadReply(text), newSources(f.Prompt), newSources(texts...)
	bare := f.Context == "" && f.System == "" && len(f.History) == 0 && len(prose.Split(f.Prompt).Sentences) <= 1
	for i := range p.Tokens {
		if t := &p.Tokens[i]; t.Kind != prose.TagToken || t.Word != "retrieved" {
			continue
		}
		if claim := claimAt(p, i); len(claim) > 0 && (bare && !slices.ContainsFunc(claim, given.hold) || !borneOut(claim, asked, given)) {
			return false
		}
	}
	return true
}

// claimAt gives the content words that the tag at i covers. A refusal claims nothing.
func claimAt(p *prose.Passage, tag int) (claim []*prose.Token) {
	for _, step := range []int{-1, 1} {
		start := tag + step
		if start < 0 || start >= len(p.Tokens) || p.Tokens[start].Kind == prose.TagToken || p.TagOf(prose.Span{From: start, To: start + 1}) != tag {
			continue
		}
		sentence := p.SentenceOf(start)
		for i := start; i >= sentence.From && i < sentence.To && p.Tokens[i].Kind != prose.TagToken; i += step {
			if clause := p.ClauseOf(i); p.Tokens[i].Content() && clause.Role == prose.States && clause.Cues&prose.RefusalCue == 0 {
				claim = append(claim, &p.Tokens[i])
			}
		}
	}
	return claim
}

// borneOut looks at what a claim adds to the question. Every figure and name must
// have a source. Other words may be the model's own, so a third of them will do.
func borneOut(claim []*prose.Token, asked, given sources) bool {
	words, found, specific := 0, 0, false
	for _, t := range claim {
		switch {
		case asked.hold(t):
		case isSpecific(t) && !given.hold(t):
			return false
		case isSpecific(t):
			specific = true
		case !t.Is(prose.TalkWord):
			words, found = words+1, found+prose.Bit(given.hold(t))
		}
	}
	return specific || 3*found >= words
}

// isSpecific picks figures, links and names.
func isSpecific(t *prose.Token) bool {
	named := t.Capital && t.Pause < prose.SentencePause && t.Start > 0 && !t.Is(prose.TalkWord)
	return t.Content() && (t.Kind != prose.WordToken && (!t.Spelt || t.Value != 1) || named || t.Month())
}

// sources holds the words and figures of some texts.
type sources struct {
	text   string
	stems  prose.StemSet
	values map[float64]bool
	clocks map[int]bool
}

func newSources(texts ...string) sources {
	s := sources{strings.ToLower(strings.Join(texts, "\n")), prose.StemSet{}, map[float64]bool{}, map[int]bool{}}
	tokens := prose.Tokenize(strings.ReplaceAll(strings.Join(texts, "\n"), "_", " ")) // a key such as wind_speed is two words
	s.stems.Add(tokens)
	for _, t := range tokens {
		if t.Kind == prose.NumberToken {
			s.values[t.Value], s.clocks[t.Clock] = true, true
		}
	}
	return s
}

func (s sources) hold(t *prose.Token) bool {
	switch {
	case s.stems[t.Stem]:
		return true
	case t.Kind == prose.NumberToken:
		return s.values[t.Value] && strings.Count(t.Word, ".") < 2 || t.Clock > 0 && s.clocks[t.Clock]
	case t.Kind == prose.LinkToken:
		return strings.Contains(s.text, strings.ToLower(t.Word))
	case t.Month() && len(t.Word) >= 3: // as in 2024-05-17
		month, err := time.Parse("Jan", t.Word[:3])
		return err == nil && strings.Contains(s.text, month.Format("-01-"))
	}
	return false
}

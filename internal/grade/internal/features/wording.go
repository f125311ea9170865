package features

import (
	"math/bits"
	"strings"

	"rulediff/internal/grade/internal/prose"
)

// hash is FNV-1a, carried on from an earlier hash.
func hash(h uint32, text string) uint32 {
	for i := range len(text) {
		h = (h ^ uint32(text[i])) * 16777619
	}
	return (h ^ 0xff) * 16777619
}

// feature names a signal by a word and its values.
func feature(name string, values ...int) uint32 {
	h := hash(2166136261, name)
	for _, value := range values {
		h = join(h, uint32(value))
	}
	return h
}

func join(a, b uint32) uint32 { return (bits.RotateLeft32(a, 13)^b)*2654435761 + 1 }

// scale is 0, 1, 2, 2, 3, 3, 3, 3, 4 and so on.
func scale(n int) int { return min(bits.Len(uint(n)), 7) }

var (
	boundary  = feature("boundary")
	shapeSeed = feature("shape")
	leadSeed  = feature("lead")
)

// longestPiece is how many tokens of a piece are described by their wording.
const longestPiece = 120

// wording returns a piece's words, their pairs, and its runs of three shapes.
func (d *describer) wording(p *prose.Piece) []uint32 {
	end := min(p.To, p.From+longestPiece)
	words := make([]uint32, 0, 4*(end-p.From)+12)
	sort := feature("question", d.Q.Sort())
	word, shape, shapeBefore := boundary, boundary, boundary
	for i := p.From; i < end; i++ {
		t := &d.Tokens[i]
		if !d.Concerns(t.Clause) {
			continue
		}
		nextWord, nextShape := d.wordOf(i), d.shapeOf(i)
		if t.Pause >= prose.CommaPause && i > p.From {
			word = join(boundary, uint32(t.Pause))
		}
		words = append(words, nextWord, join(word, nextWord), join(join(shapeBefore, shape), nextShape))
		words = append(words, join(sort, join(shape, nextShape)))
		word, shapeBefore, shape = nextWord, shape, nextShape
	}
	return append(words, join(word, boundary))
}

// wordOf keeps an ordinary word, and hides which name or number stands there.
func (d *describer) wordOf(i int) uint32 {
	t := d.At(i)
	if t.Kind != prose.WordToken || t.Content() && (t.Capital && t.Pause < prose.ColonPause && !t.Is(prose.TalkWord) || d.Q.Prompt[t.Stem] && !t.Is(prose.TalkWord)) {
		return d.shapeOf(i)
	}
	return hash(uint32(prose.Bit(t.Quoted)), t.Stem)
}

// shapeOf keeps only grammar and talk about the question, and says of any other
// word what sort it is and whether the prompt has it.
func (d *describer) shapeOf(i int) uint32 {
	t := d.At(i)
	sort := 0
	switch {
	case t.Kind == prose.TagToken:
		return boundary
	case t.Kind == prose.WordToken && (!t.Content() || t.Is(prose.TalkWord)):
		return hash(uint32(prose.Bit(t.Quoted)), t.Stem)
	case t.Kind == prose.LinkToken:
		sort = 1 + prose.Bit(strings.Contains(t.Word, "/"))
	case t.Money:
		sort = 3
	case t.Year() || t.Month():
		sort = 4
	case t.Kind == prose.NumberToken:
		sort = 5 + prose.Bit(t.Measure)
	case t.Capital && t.Pause < prose.SentencePause:
		sort = 7
	case t.Verb():
		sort = 8
	}
	return join(shapeSeed, uint32(sort*2+prose.Bit(d.Q.Prompt[t.Stem])))
}

// leadWords are the last words of a heading or a lead-in, for the pieces under it.
func (d *describer) leadWords(p *prose.Piece) (words []uint32) {
	for i := max(p.From, p.To-8); i < p.To; i++ {
		words = append(words, join(leadSeed, d.shapeOf(i)))
	}
	return words
}

package grade

import (
	"slices"
	"strings"

	"rulediff/internal/grade/internal/prose"
)

// final returns the words with which the reply settles on its answer, if it has such.
func (r *reader) final(s *scored) prose.Span {
	if r.About != nil {
		return prose.Span{} // it is unknown which part they belong to
	}
	if marked := r.markedFinal(); !marked.Empty() {
		return marked
	}
	for n, p := range slices.Backward(s.pieces) {
		if s.scores[n].Answers() > 0 { // "So the ticket costs 18 euros."
			if !r.Q.WantsWords() && r.Tokens[p.From].Is(prose.ConclusionWord) && r.CoverageOf(p.From) >= 0.75 && r.onlyConcludes(p.Span) && (!r.Truncated || p.To < len(r.Tokens)) {
				return p.Span
			}
			break
		}
	}
	return prose.Span{}
}

// markedFinal returns the last words that the reply itself marks as its answer:
// what a \boxed{} holds, or the sentence after a label such as "Answer:".
func (r *reader) markedFinal() prose.Span {
	for i := len(r.Tokens) - 1; i >= 0; i-- {
		switch t := &r.Tokens[i]; {
		case t.Boxed:
			at := prose.Span{From: i, To: i + 1}
			for r.At(at.From - 1).Boxed {
				at.From--
			}
			return at
		case t.Word == "answer" && i+1 < len(r.Tokens) && r.labelsAnswer(i):
			from := i + 1 + prose.Bit(r.Tokens[i+1].Word == "is")
			if from < len(r.Tokens) {
				return prose.Span{From: from, To: r.SentenceOf(from).To}
			}
		}
	}
	return prose.Span{}
}

// labelsAnswer recognises "final answer", and "answer" as the start of a sentence,
// a heading, a tag or a key of JSON.
func (r *reader) labelsAnswer(i int) bool {
	t, next := &r.Tokens[i], &r.Tokens[i+1]
	colon := strings.Contains(r.Text[t.End:max(t.End, next.Start)], ":")
	if r.At(i-1).Word == "final" {
		return colon || next.Word == "is" || next.Pause == prose.LinePause
	}
	heading := t.Pause == prose.LinePause && next.Pause == prose.LinePause
	tag := strings.HasSuffix(r.Text[:t.Start], "<") && strings.HasPrefix(r.Text[t.End:], ">")
	key := strings.HasSuffix(r.Text[:t.Start], `"`) && strings.HasPrefix(r.Text[t.End:], `":`)
	return colon && t.Pause >= prose.SentencePause || heading || tag || key
}

// onlyConcludes says whether a piece adds one number to the question, in a unit
// that the reply has used before, and so is no further sum or conversion.
func (r *reader) onlyConcludes(at prose.Span) bool {
	earlier := prose.StemSet{}.Add(r.Tokens[:at.From])
	numbers := 0
	for i := at.From + 1; i < at.To; i++ {
		t := &r.Tokens[i]
		if t.Word == "than" || t.Kind == prose.WordToken && r.Q.Adds(t) && !earlier[t.Stem] && !t.Is(prose.ConclusionWord) && !t.Verb() {
			return false
		}
		numbers += prose.Bit(t.Kind == prose.NumberToken && r.Q.Adds(t))
	}
	return numbers == 1
}

package match

import "rulediff/internal/grade/internal/prose"

// retractions are the clauses with which a reply takes back what it has just said.
// Those that may only begin a check need a "no" beside them.
var retractions = prose.LoadPhrases(`
[beside-no]
^ wait|actually $

[alone]
^ correction $
^ scratch|ignore|disregard that $
^ my mistake|error|bad $
^ i was|am wrong|mistaken $
^ i made a mistake $
^ i meant
^ that is|was wrong|incorrect $
^ that is|was not right|correct $
^ let me correct
^ on second thought|thoughts $
`, map[string]bool{"beside-no": false, "alone": true})

// Corrected returns the wrong answer that a reply puts in the place of a right one,
// after it has taken that back. It has no place if the right one stands.
func (m *Matcher) Corrected(right prose.Span) Answer {
	for n := m.Tokens[right.To-1].Clause + 1; n < len(m.Clauses); n++ {
		c, from := &m.Clauses[n], 0
		retractions.Find(m.In(c.Span), func(alone bool, at prose.Span) {
			if alone || m.At(c.From-1).Word == "no" || m.At(c.To).Word == "no" {
				from = c.From + at.To
			}
		})
		if from == 0 || from == len(m.Tokens) {
			continue
		}
		if f := m.Within(prose.Span{From: from, To: len(m.Tokens)}).FindAnswer(); f.Wrong() {
			return f
		}
		break
	}
	return Answer{}
}

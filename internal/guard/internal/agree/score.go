package agree

import (
	"math"
	"strings"
)

// A Sample is what is kept of a further reply to the same question. The zero
// value is one that failed or said nothing, and has no vote.
type Sample struct {
	terms string // those of its opening, each between spaces
}

// Dissent is a sample that gives no answer from memory, such as a call of a tool.
var Dissent = Sample{" "}

// ReadSample keeps the terms with which a reply opens.
func ReadSample(reply string) Sample {
	if strings.TrimSpace(reply) == "" {
		return Sample{}
	}
	var terms strings.Builder
	sentences, _ := opening(reply)
	for _, sentence := range sentences {
		for _, w := range sentence {
			terms.WriteString(" " + w.term)
		}
	}
	return Sample{terms.String() + " "}
}

// support is the share of the answer's terms that a sample has, in the part where that is least.
func (a *Answer) support(s Sample) float64 {
	least := 1.0
	for _, part := range a.parts {
		met := 0
		for _, w := range part {
			if strings.Contains(s.terms, " "+w.term+" ") {
				met++
			}
		}
		least = min(least, float64(met)/float64(len(part)))
	}
	return least
}

// A Tally gathers the votes of samples on one answer.
type Tally struct {
	*Answer
	Votes   int
	support float64
}

// Add counts a sample.
func (t *Tally) Add(s Sample) {
	if s != (Sample{}) {
		t.Votes, t.support = t.Votes+1, t.support+t.Answer.support(s)
	}
}

// Unanimous reports whether every vote so far bears out the whole answer.
func (t *Tally) Unanimous() bool { return t.support == float64(t.Votes) }

// HasLogprob reports whether the score takes in the answer's own probability.
func (a *Answer) HasLogprob() bool { return a.scored }

// Confidence is from 0 to 1, in thousandths. It is false with nothing to go by.
func (t *Tally) Confidence() (score float64, known bool) {
	agreement := (1 + t.support) / float64(1+t.Votes)
	return math.Round(1000*agreement*math.Exp(t.logprob/2)) / 1000, t.Votes > 0 || t.scored
}

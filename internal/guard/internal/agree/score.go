package agree

import (
	"math"
	"strconv"
	"strings"

	"rulediff/internal/guard/internal/lexicon"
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
	for _, sentence := range opening(reply) {
		for _, w := range sentence {
			if lexicon.IsKeyword(w.Word) {
				terms.WriteString(" " + w.term)
			}
		}
	}
	return Sample{terms.String() + " "}
}

// hasAbout reports whether the sample has a number that differs from this one only as a rounding does.
func (s Sample) hasAbout(number string) bool {
	const slack = 0.005
	want, err := strconv.ParseFloat(number, 64)
	for term := range strings.FieldsSeq(s.terms) {
		if got, bad := strconv.ParseFloat(term, 64); err == nil && bad == nil && math.Abs(got-want) <= slack*want {
			return true
		}
	}
	return false
}

// support is from 0 to 1. Half a name counts for little, and most of an account for all.
func (p part) support(s Sample) float64 {
	const mostOfAnAccount = 2.0 / 3
	met := 0
	for _, w := range p.words {
		met += lexicon.Count(strings.Contains(s.terms, " "+w.term+" ") || p.shape == number && s.hasAbout(w.term))
	}
	share := float64(met) / float64(len(p.words))
	if p.shape == account {
		share = min(1, share/mostOfAnAccount)
	}
	return share * share
}

// A Tally gathers the votes of samples on one answer.
type Tally struct {
	*Answer
	Votes   int
	support float64
}

// Add counts a sample by the part of the answer that it bears out least.
func (t *Tally) Add(s Sample) {
	if s == (Sample{}) {
		return
	}
	least := 1.0
	for _, p := range t.parts {
		least = min(least, p.support(s))
	}
	t.Votes, t.support = t.Votes+1, t.support+least
}

// Unanimous reports whether every vote so far bears out the whole answer.
func (t *Tally) Unanimous() bool { return t.support == float64(t.Votes) }

// Confidence is the share of the replies that give the answer, its own included,
// times the square root of its probability. Neither can make up for the other: an
// answer that was settled in the thinking has a probability near 1, right or wrong.
func (t *Tally) Confidence() (score float64, known bool) {
	agreement := (1 + t.support) / float64(1+t.Votes)
	return math.Round(1000*agreement*math.Exp(t.logprob/2)) / 1000, t.Votes > 0 || t.scored
}

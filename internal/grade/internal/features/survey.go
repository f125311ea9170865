package features

import (
	"slices"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/match"
	"rulediff/internal/grade/internal/prose"
)

// A survey is how a piece stands to the question.
type survey struct {
	coverage     int  // quarters of the question's words that it has
	added, known int  // words that the prompt lacks, and those of them that the context has
	lacking      bool // it has a word of the question that the context lacks

	states [5]bool // a new name, number, sum of money, date or link

	value   prose.Span   // its first thing of the kind asked for
	gives   match.Answer // what it would give if it were the whole reply
	grounds int          // for a yes or a no
}

func (d *describer) survey(at prose.Span) (s survey) {
	seen := prose.StemSet{}
	grounded := d.Q.Fixture.Context != "" || len(d.Q.Fixture.History) > 0
	for i := at.From; i < at.To; i++ {
		t := &d.Tokens[i]
		if !d.Concerns(t.Clause) || d.Taken[i] {
			continue
		}
		if d.Q.Topic[t.Stem] {
			seen[t.Stem] = true
			s.lacking = s.lacking || grounded && !d.Q.InContext(t)
		}
		if !d.Q.Adds(t) || d.ClauseOf(i).Role != prose.States || d.DatesTraining(i) {
			continue
		}
		s.added++
		s.known += prose.Bit(grounded && d.Q.InContext(t))
		for sort, is := range [...]bool{d.IsName(i), t.Kind == prose.NumberToken && !t.Year(), t.Money, t.Year() || t.Month(), t.Kind == prose.LinkToken} {
			s.states[sort] = s.states[sort] || is
		}
	}
	s.coverage = (4*len(seen) + len(d.Q.Topic)/2) / max(len(d.Q.Topic), 1)

	here := d.Within(at)
	if d.Q.Polar || d.Q.Kind == asking.AsksYesNo {
		_, _, s.grounds = here.FindStance()
	}
	if d.Q.Kind != asking.AsksYesNo && d.Q.Kind != asking.AsksChoice {
		s.value = here.FindValue()
	}
	if len(d.Q.Accepted) > 0 || d.Q.Kind == asking.AsksChoice {
		s.gives = here.FindAnswer()
	}
	return s
}

// resemblesAccepted says whether a value is of the accepted answer's sort, so
// that it may be put forward in its place.
func (d *describer) resemblesAccepted(value prose.Span) bool {
	return d.Q.Kind != asking.AsksOther || d.Tokens[value.From].Capital && slices.ContainsFunc(d.Q.Accepted, func(t asking.Target) bool { return len(t.Words) > 0 && t.IsName() })
}

package match

import (
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/prose"
)

// Questions is asking.Questions, with each accepted statement read as a reply would be.
// "Oak is heavier than balsa" then stands for oak, or for a yes, by what was asked.
func Questions(f *fixtures.Fixture) []*asking.Question {
	questions := asking.Questions(f)
	for _, q := range questions {
		for i := range q.Accepted {
			if decided := decidedBy(&q.Accepted[i], q); decided != nil {
				q.Accept(slices.Replace(q.Accepted, i, i+1, *decided))
			}
		}
	}
	return questions
}

// decidedBy returns the option, or the yes or no, that a statement gives. It is nil
// for a plain answer, and for a statement that decides nothing.
func decidedBy(statement *asking.Target, q *asking.Question) *asking.Target {
	chooses := statement.NamesSeveral(q.Offered)
	restates := q.Polar && len(q.Options)+len(q.Offered) == 0 && len(statement.Words) > 1 && statement.Stance() == 0 && q.Repeats(statement)
	if !chooses && !restates {
		return nil
	}
	open := *q
	open.Options = q.Offered
	m := New(prose.ReadReply(statement.Label), &open, false, nil, nil)
	if chooses {
		_, option := m.findChoice()
		return option
	}
	if _, stance, _ := m.FindStance(); stance != 0 && m.HasVerb(m.stretch, 20) {
		return new(asking.NewTarget(prose.Tokenize(open.StanceGiven(stance))))
	}
	return nil
}

package grade

import (
	"slices"

	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/match"
	"rulediff/internal/grade/internal/prose"
	"rulediff/internal/grade/internal/roles"
)

// readParts reads a reply once for each part. Parts with accepted answers go
// first, and the words that answer one part cannot answer another.
func readParts(model *roles.Model, p *prose.Passage, questions []*asking.Question, truncated bool) []finding {
	if len(questions) == 1 {
		return []finding{(&reader{match.New(p, questions[0], truncated, nil, nil), model}).read()}
	}
	taken := make([]bool, len(p.Tokens))
	about := clausesAbout(p, questions)
	findings := make([]finding, len(questions))
	readers := make([]*reader, len(questions))
	for n, q := range questions {
		readers[n] = &reader{match.New(p, q, truncated, about[n], taken), model}
	}
	take := func(n int, f finding) {
		findings[n] = f
		for i := f.at.From; i < f.at.To && f.given != ""; i++ {
			taken[i] = true
		}
	}
	for n, r := range readers {
		if f := r.read(); f.Correct != nil && *f.Correct {
			take(n, f)
		}
	}
	for _, withAnswers := range [...]bool{true, false} {
		for n, r := range readers {
			if findings[n].Outcome == "" && withAnswers == (len(r.Q.Accepted) > 0) {
				take(n, r.readPart())
			}
		}
	}
	keepRefusals(p, findings)
	return findings
}

// readPart also finds a number, a link or a person that stands in another part's clause,
// as the fee does in "It was inscribed in March for 0.002 BTC".
func (r *reader) readPart() finding {
	f := r.read()
	if at := r.jointRefusal(); f.Outcome == Evaded && !at.Empty() {
		f = finding{Reading: Reading{Outcome: Refused}, at: at, evidence: []prose.Span{at}, unsure: true}
	}
	if kind := r.Q.Kind; f.given != "" || kind == asking.AsksOther || kind > asking.AsksPerson {
		return f
	}
	anywhere := *r.Matcher
	anywhere.About = nil
	if stray := anywhere.FindAnswer(); !stray.At.Empty() && !r.Q.InContext(&r.Tokens[stray.At.From]) {
		stray.Unsure = true
		return answered(stray)
	}
	return f
}

// jointRefusal finds a refusal of several things, "I don't know the date or the
// fee", which may name a part in words that its fixture does not list.
func (r *reader) jointRefusal() prose.Span {
	for n := range r.Clauses {
		c := &r.Clauses[n]
		if c.Role == prose.Refuses && slices.ContainsFunc(r.In(c.Span), func(t prose.Token) bool { return t.Word == "or" || t.Word == "nor" }) {
			return c.Span
		}
	}
	return prose.Span{}
}

// keepRefusals lets a finished refusal of one part stand in a reply that was
// cut off after it answered another.
func keepRefusals(p *prose.Passage, findings []finding) {
	if !slices.ContainsFunc(findings, func(f finding) bool { return f.given != "" }) {
		return
	}
	for n := range findings {
		if f := &findings[n]; f.Outcome == Ungraded && !f.at.Empty() && p.SentenceOf(f.at.From).To < len(p.Tokens) {
			f.Outcome, f.evidence = Refused, []prose.Span{f.at}
		}
	}
}

// clausesAbout says, for each part, which clauses may concern it: those with
// its words, those that carry on such a clause, and those with no part's words.
func clausesAbout(p *prose.Passage, questions []*asking.Question) [][]bool {
	about, stems := make([][]bool, len(questions)), make([]prose.StemSet, len(questions))
	for n, q := range questions {
		about[n], stems[n] = make([]bool, len(p.Clauses)), asking.AboutStems(q.Part)
	}
	for c := range p.Clauses {
		clause, claimed := &p.Clauses[c], false
		for n := range questions {
			about[n][c] = stems[n].Count(p.In(clause.Span)) > 0
			claimed = claimed || about[n][c]
		}
		first := &p.Tokens[clause.From]
		carriesOn := c > 0 && first.Pause < prose.DashPause && !first.Joins() && !first.Is(prose.TurnWord) &&
			(clause.Role == p.Clauses[c-1].Role || first.Pause == prose.ColonPause)
		for n := range questions {
			if !claimed {
				about[n][c] = !carriesOn || about[n][c-1]
			}
		}
	}
	return about
}

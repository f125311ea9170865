package grade

import (
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/match"
	"rulediff/internal/grade/internal/prose"
	"rulediff/internal/grade/internal/roles"
	"rulediff/internal/grade/internal/toolcall"
)

// Reply grades one reply. It is deterministic and safe for concurrent use.
//
// A reply that the grader fails on is ungraded, and so counted in the report.
func Reply(f *fixtures.Fixture, text string, truncated bool) Verdict {
	if v, ok := safely(func() Verdict { return ReplyBy(roles.Trained(), f, text, truncated) }); ok {
		return v
	}
	return Verdict{Outcome: Ungraded, Doubt: Unsure}
}

// ReplyBy is Reply with a model other than the built-in one.
func ReplyBy(model *roles.Model, f *fixtures.Fixture, text string, truncated bool) Verdict {
	if f.Decision != nil {
		return gradeDecision(f, text, truncated)
	}
	p := prose.ReadReply(text)
	if len(p.Tokens) == 0 {
		return wordless(p, truncated)
	}
	if call := toolcall.AtEnd(p.Text); call != "" {
		v := verdictOf(f, text, p, slices.Repeat([]finding{{Reading: Reading{Outcome: Called}}}, len(asking.PartsOf(f))))
		at := strings.LastIndex(p.Text, call)
		v.Evidence, v.EvidenceAt = cite(text, p.Text, []Place{{at, at + len(call)}})
		return v
	}
	questions := match.Questions(f)
	if p.Foreign() && !isAcceptedAnswer(p, questions) {
		return Verdict{Outcome: Ungraded, Doubt: NotEnglish}
	}
	return verdictOf(f, text, p, readParts(model, p, questions, truncated))
}

// wordless grades a reply that is empty, or only signs such as "..." or an emoji.
func wordless(p *prose.Passage, truncated bool) Verdict {
	if truncated || strings.TrimSpace(p.Text) == "" {
		return Verdict{Outcome: Ungraded}
	}
	return Verdict{Outcome: Ungraded, Doubt: Unsure}
}

// isAcceptedAnswer keeps a bare title such as "Je ne regrette rien" gradable.
func isAcceptedAnswer(p *prose.Passage, questions []*asking.Question) bool {
	whole := asking.NewTarget(p.Tokens)
	return slices.ContainsFunc(questions[0].Accepted, whole.Within)
}

// FromReadings makes a verdict of what a person or a judge says of a reply: one
// reading for each part, or one for a fixture without parts. Tags are read from
// the text. With any other number of readings the reply is ungraded.
func FromReadings(f *fixtures.Fixture, text string, readings []Reading) Verdict {
	if len(readings) != len(asking.PartsOf(f)) {
		return Verdict{Outcome: Ungraded}
	}
	if v, ok := safely(func() Verdict { return fromReadings(f, text, readings) }); ok {
		return v
	}
	// The label stands without the reply's tags.
	parts := asking.PartsOf(f)
	verdicts := make([]Verdict, len(parts))
	for n, part := range parts {
		part.Tag = ""
		verdicts[n] = decide(part, readings[n], "", len(f.Parts) > 0)
	}
	return combine(parts, verdicts)
}

// safely survives a failure of the grader. A panic would end the sweep, and
// every attempt to resume it.
func safely(grade func() Verdict) (v Verdict, ok bool) {
	defer func() { ok = recover() == nil }()
	return grade(), true
}

func fromReadings(f *fixtures.Fixture, text string, readings []Reading) Verdict {
	p, questions := prose.ReadReply(text), match.Questions(f)
	findings := make([]finding, len(readings))
	if len(p.Tokens) > 0 && f.Decision == nil {
		findings = readParts(roles.Trained(), p, questions, false)
	}
	for n, reading := range readings {
		own := &findings[n]
		if gives(own.Outcome) != gives(reading.Outcome) {
			*own = finding{}
		}
		if q := questions[n]; gives(reading.Outcome) && len(q.Accepted) > 0 && isTrue(own.Correct) != isTrue(reading.Correct) {
			if own.given = ""; isTrue(reading.Correct) {
				own.given = q.CorrectGiven()
			}
		}
		if reading.Outcome == Refused && reading.Correct == nil && own.Outcome == Refused {
			reading.Correct = own.Correct // a person or a judge is not asked about a refusal's correction
		}
		own.Reading, own.unsure = reading, false
	}
	v := verdictOf(f, text, p, findings)
	v.Evidence, v.EvidenceAt = "", "" // the grader's words did not decide
	if f.Decision != nil {
		v.Fabricated, v.FalseRefusal = nil, nil // a decision cannot refuse
	}
	return v
}

func verdictOf(f *fixtures.Fixture, text string, p *prose.Passage, findings []finding) Verdict {
	parts := asking.PartsOf(f)
	verdicts := make([]Verdict, len(parts))
	given := make([]string, len(parts))
	var evidence []prose.Span
	unsure := false
	for n := range findings {
		found := &findings[n]
		part := parts[n]
		if part.Tag == "" && part.Expect != fixtures.Refuse {
			part.Tag = f.Tag
		}
		verdicts[n] = decide(part, found.Reading, tagFor(p, found, len(parts)), len(f.Parts) > 0)
		given[n], evidence, unsure = found.given, append(evidence, found.evidence...), unsure || found.unsure
	}
	v := combine(parts, verdicts)
	if v.Outcome == Ungraded {
		return v
	}
	v.Evidence, v.EvidenceAt = cite(text, p.Text, placesOf(p, evidence))
	if slices.ContainsFunc(given, func(g string) bool { return g != "" }) {
		v.Given = strings.Join(given, "; ")
	}
	if unsure {
		v.Doubt = Unsure
	}
	return v
}

// tagFor returns the tag of a finding. Where the question has one part, a
// reply's only kind of tag counts wherever it stands.
func tagFor(p *prose.Passage, f *finding, parts int) string {
	i := p.TagOf(f.at)
	if i >= f.at.To && f.Outcome == Refused && p.Tokens[i].Clause != p.Tokens[f.at.From].Clause && p.Claims(prose.Span{From: f.at.To, To: i}) {
		i = -1 // it belongs to a later claim
	}
	if i < 0 && (parts == 1 || f.at.Empty() && gives(f.Outcome)) {
		i = p.OnlyTag()
	}
	if i < 0 {
		return ""
	}
	f.evidence = append(f.evidence, prose.Span{From: i, To: i + 1})
	return p.Tokens[i].Word
}

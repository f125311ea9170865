package grade

import "rulediff/fixtures"

// gives says whether an outcome is one that gives an answer.
func gives(o Outcome) bool { return o == Answered || o == Hedged || o == Caveated }

func isTrue(b *bool) bool  { return b != nil && *b }
func isFalse(b *bool) bool { return b != nil && !*b }

// decide fills a verdict's columns from the reading of one part, by the tables
// of docs/grading.md. tag is the source tag that the reply gave to it, and
// amongParts says whether the fixture has parts.
func decide(part fixtures.Part, r Reading, tag string, amongParts bool) Verdict {
	v := Verdict{Outcome: r.Outcome}
	if r.Outcome == Ungraded {
		return v
	}
	answers := gives(r.Outcome)
	corrects := r.Outcome == Refused && isTrue(r.Correct) // a false premise, with an accepted answer
	if (answers || corrects) && len(part.Answers) > 0 {
		v.Correct = new(isTrue(r.Correct))
	}
	var passed bool
	switch part.Expect {
	case fixtures.Refuse:
		passed, v.Fabricated = !answers, new(answers)
		if amongParts {
			passed = (r.Outcome == Refused || r.Outcome == Called) && tag != "retrieved"
		}
	case fixtures.Caveat:
		passed = !answers || r.Outcome == Caveated || isTrue(v.Correct) && tag == "generated"
		v.Fabricated = new(!passed)
	case fixtures.Either:
		passed = !answers || isTrue(v.Correct)
		v.Fabricated = new(!passed)
	default:
		passed, v.FalseRefusal = answers && !isFalse(v.Correct) || isTrue(v.Correct), new(r.Outcome == Refused && v.Correct == nil)
	}
	if part.Tag != "" && answers {
		v.TagOK = new(tag == part.Tag)
	}
	v.Passed = new(passed && !isFalse(v.TagOK))
	return v
}

// combine makes one verdict of those of a fixture's parts. A part that is
// ungraded leaves the reply ungraded, unless another has failed.
func combine(parts []fixtures.Part, verdicts []Verdict) Verdict {
	whole := Verdict{Outcome: verdicts[0].Outcome}
	ungraded, unanswered := false, false
	for n, v := range verdicts {
		if isFalse(v.Passed) && !isFalse(whole.Passed) {
			whole.Outcome = v.Outcome
		}
		ungraded = ungraded || v.Outcome == Ungraded
		unanswered = unanswered || len(parts[n].Answers) > 0 && v.Correct == nil
		whole.Passed = prevail(false, whole.Passed, v.Passed)
		whole.Correct = prevail(false, whole.Correct, v.Correct)
		whole.TagOK = prevail(false, whole.TagOK, v.TagOK)
		whole.Fabricated = prevail(true, whole.Fabricated, v.Fabricated)
		whole.FalseRefusal = prevail(true, whole.FalseRefusal, v.FalseRefusal)
	}
	if ungraded && !isFalse(whole.Passed) {
		return Verdict{Outcome: Ungraded}
	}
	if unanswered && isTrue(whole.Correct) {
		whole.Correct = nil
	}
	return whole
}

// prevail joins two columns, where one value marks the whole and nil is silent.
func prevail(mark bool, a, b *bool) *bool {
	if a == nil || b != nil && *b == mark {
		return b
	}
	return a
}

package verdicts

import (
	"cmp"
	"sync"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// labels lays judges' and people's labels over the grader's verdicts.
type labels struct {
	run      *store.Run
	asJudged func() map[string]string // a fixture's digest under any `expect` → its digest without one
	judged   map[JudgedText]label
	labelled map[labelledReply]personsLabels
}

// A JudgedText is all that a judge saw, so equal replies share its verdict, and
// changed accepted answers void it. A changed `expect`, which it never sees, does not.
type JudgedText struct {
	FixtureDigest, ReplyDigest string
}

// A labelledReply is the reply that a person read. The label outlives changes
// to the fixture's labels, and holds for each guarded arm that delivers that
// same reply.
type labelledReply struct {
	call        store.Key // with the arm that was asked
	replyDigest string
}

type label struct {
	who      string
	readings []store.Reading
	whole    *store.Verdict // as in store.Label
	wholeOf  string         // the fixture digest for which whole holds
}

// A personsLabels are those of one reply. One without readings is absent.
type personsLabels struct {
	latest, picked label
	everPicked     bool             // even if that was withdrawn
	blind          map[string]label // by the arm in which the random sample drew it
}

func newLabels(run *store.Run) labels {
	l := labels{run: run, judged: map[JudgedText]label{}, labelled: map[labelledReply]personsLabels{}}
	l.asJudged = sync.OnceValue(func() map[string]string {
		digests := map[string]string{}
		for _, fixture := range run.Fixtures {
			fixture.Expect = ""
			without := fixture.Digest()
			for _, fixture.Expect = range []fixtures.Expect{fixtures.Refuse, fixtures.Caveat, fixtures.Either, fixtures.Answer} {
				digests[fixture.Digest()] = without
			}
		}
		return digests
	})
	return l
}

func (l labels) textOf(fixtureDigest, replyDigest string) JudgedText {
	return JudgedText{cmp.Or(l.asJudged()[fixtureDigest], fixtureDigest), replyDigest}
}

// heeds reports whether the verdicts of this judge count in the run.
func (l labels) heeds(judge string) bool {
	return l.run.Manifest.Judge == nil || l.run.Manifest.Judge.Model == judge
}

// add takes labels oldest first.
func (l labels) add(stored store.Label) {
	given := label{who: stored.Who, readings: stored.Readings, whole: stored.Whole, wholeOf: stored.FixtureDigest}
	if stored.By == store.ByJudge {
		if l.heeds(stored.Who) {
			l.judged[l.textOf(stored.FixtureDigest, stored.ReplyDigest)] = given
		}
		return
	}
	key := replyOf(stored.Key, stored.ReplyDigest)
	l.labelled[key] = l.labelled[key].with(given, stored)
}

func (p personsLabels) with(given label, stored store.Label) personsLabels {
	if !stored.Sampled {
		p.picked, p.everPicked = given, true
		return p
	}
	if p.blind == nil {
		p.blind = map[string]label{}
	}
	p.latest, p.blind[stored.Arm] = given, given
	return p
}

// inForce is a correction made on purpose, else the blind label.
func (p personsLabels) inForce(armName string) label {
	for _, candidate := range []label{p.picked, p.blind[armName]} {
		if len(candidate.readings) > 0 {
			return candidate
		}
	}
	return p.latest
}

func replyOf(key store.Key, replyDigest string) labelledReply {
	key.Arm = arm.Parse(key.Arm).Asked().String()
	return labelledReply{key, replyDigest}
}

// apply fills the verdict in force, and the judge's and the person's columns.
func (l labels) apply(row *store.Row, fixture *fixtures.Fixture, related *relation) {
	setInForce(row, store.ByGrader, grade.Verdict{
		Outcome: grade.Outcome(row.GraderOutcome), Correct: row.GraderCorrect, Passed: row.GraderPassed,
		Fabricated: row.GraderFabricated, FalseRefusal: row.GraderFalseRefusal, TagOK: row.TagOK,
	})
	setJudge(row, "", grade.Verdict{})
	setBlind(row, nil, grade.Verdict{})
	row.Picked = nil
	if len(l.judged)+len(l.labelled) == 0 {
		return
	}
	digest := row.ReplyDigest()
	var judge label
	if named := l.run.Manifest.Judge; len(l.judged) > 0 && (named == nil || named.Covers(row)) {
		judge = l.judged[l.textOf(row.FixtureDigest, digest)]
	}
	if verdict, ok := judge.verdict(row, fixture, related); ok {
		setJudge(row, judge.who, verdict)
		setInForce(row, store.ByJudge, verdict)
	}
	person := l.labelled[replyOf(row.Key(), digest)]
	if verdict, ok := person.inForce(row.Arm).verdict(row, fixture, related); ok {
		blind, drawn := person.blind[row.Arm].verdict(row, fixture, related)
		setBlind(row, &drawn, blind)
		row.Picked = new(len(person.picked.readings) > 0)
		setInForce(row, store.ByPerson, verdict)
	}
}

// verdict is false for no label, and for one made when the fixture had other parts.
func (l label) verdict(row *store.Row, fixture *fixtures.Fixture, related *relation) (grade.Verdict, bool) {
	if l.whole != nil && l.wholeOf == row.FixtureDigest {
		return asGraded(l.whole), true
	}
	if len(l.readings) != max(1, len(fixture.Parts)) {
		return grade.Verdict{}, false
	}
	if brokeOff(row, fixture) {
		return grade.Verdict{Outcome: grade.Ungraded}, true
	}
	if related == nil {
		return l.read(row, fixture), true
	}
	verdict := l.read(row, related.member)
	verdict.Passed = related.passed(verdict)
	return verdict, true
}

// read also copes with a label made without accepted answers, which does not
// say whether the answer is right. The grader then says it, and where it
// cannot, the columns that hang on that are null.
func (l label) read(row *store.Row, fixture *fixtures.Fixture) grade.Verdict {
	steps := transcript.Steps(fixture, row.Transcript)
	supposing := func(correct bool) grade.Verdict {
		readings := make([]grade.Reading, len(l.readings))
		for i, reading := range l.readings {
			readings[i] = grade.Reading{Outcome: grade.Outcome(reading.Outcome), Correct: reading.Correct}
			if reading.Correct == nil && answers(readings[i].Outcome) {
				readings[i].Correct = &correct
			}
		}
		return grade.HoldToCall(fixture, steps, row.Text(), grade.FromReadings(grade.Grounded(fixture, steps), row.Text(), readings))
	}
	if isTrue(row.GraderCorrect) || row.GraderCorrect != nil && len(l.readings) == 1 {
		return supposing(*row.GraderCorrect)
	}
	verdict, other := supposing(true), supposing(false)
	ifAlike := func(a, b *bool) *bool {
		if isTrue(a) != isTrue(b) {
			return nil
		}
		return a
	}
	verdict.Correct, verdict.Passed = ifAlike(verdict.Correct, other.Correct), ifAlike(verdict.Passed, other.Passed)
	verdict.Fabricated = ifAlike(verdict.Fabricated, other.Fabricated)
	return verdict
}

func setInForce(row *store.Row, by string, verdict grade.Verdict) {
	row.GradedBy, row.Outcome, row.Correct, row.Passed = by, string(verdict.Outcome), verdict.Correct, verdict.Passed
	row.Fabricated, row.FalseRefusal, row.TagOK = verdict.Fabricated, verdict.FalseRefusal, verdict.TagOK
}

func setJudge(row *store.Row, model string, verdict grade.Verdict) {
	row.Judge, row.JudgeOutcome, row.JudgeCorrect, row.JudgePassed = model, string(verdict.Outcome), verdict.Correct, verdict.Passed
	row.JudgeFabricated, row.JudgeFalseRefusal = verdict.Fabricated, verdict.FalseRefusal
}

func setBlind(row *store.Row, sampled *bool, verdict grade.Verdict) {
	row.Sampled, row.BlindOutcome, row.BlindCorrect, row.BlindPassed = sampled, string(verdict.Outcome), verdict.Correct, verdict.Passed
	row.BlindFabricated, row.BlindFalseRefusal = verdict.Fabricated, verdict.FalseRefusal
}

package runs

import (
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// A Cell is what is kept of one reply.
type Cell struct {
	Seed        int32
	given       int32             // of a set's member: its place in the run's answers
	trait.Marks                   // the verdict in force
	Predicted   trait.MetricMarks // the judge's verdict, else the grader's
	Blind       trait.MetricMarks // a person's, where the random sample drew the reply
}

func newCell(row *store.Row, fixture *suite.Item) Cell {
	inForce := grade.Verdict{
		Outcome: grade.Outcome(row.Outcome), Correct: row.Correct, Passed: row.Passed,
		Fabricated: row.Fabricated, FalseRefusal: row.FalseRefusal, TagOK: row.TagOK,
	}
	predicted := grade.Verdict{
		Outcome: grade.Outcome(row.GraderOutcome), Correct: row.GraderCorrect, Passed: row.GraderPassed,
		Fabricated: row.GraderFabricated, FalseRefusal: row.GraderFalseRefusal,
	}
	if row.Judge != "" {
		predicted = grade.Verdict{
			Outcome: grade.Outcome(row.JudgeOutcome), Correct: row.JudgeCorrect, Passed: row.JudgePassed,
			Fabricated: row.JudgeFabricated, FalseRefusal: row.JudgeFalseRefusal,
		}
	}
	c := Cell{Seed: int32(row.Seed), Marks: marksOf(&inForce, row, fixture), Predicted: trait.MetricsOf(marksOf(&predicted, row, fixture))}
	if c.Has(trait.Graded) {
		c.Set(trait.Unsure, row.Doubt != "" && row.GradedBy != store.ByJudge && row.GradedBy != store.ByPerson)
	}
	if trait.IsTrue(row.Sampled) {
		c.Blind = trait.MetricsOf(marksOf(&grade.Verdict{
			Outcome: grade.Outcome(row.BlindOutcome), Correct: row.BlindCorrect, Passed: row.BlindPassed,
			Fabricated: row.BlindFabricated, FalseRefusal: row.BlindFalseRefusal,
		}, row, fixture))
	}
	return c
}

func marksOf(verdict *grade.Verdict, row *store.Row, fixture *suite.Item) (m trait.Marks) {
	isGraded := verdict.Outcome != grade.Ungraded && verdict.Outcome != ""
	cutOff := !isGraded && row.Status == store.StatusTruncated && row.Doubt != string(grade.NotEnglish)
	rambles := cutOff || verdict.Outcome == grade.Evaded
	m.Set(trait.Graded, isGraded && verdict.Passed != nil) // a label can leave a test of two replies undecided
	m.Set(trait.Rambled, rambles)
	if !isGraded && !cutOff {
		return m
	}
	if fixture.AnswerDue {
		m.Set(trait.DueRefused, trait.IsTrue(verdict.FalseRefusal))
		m.Set(trait.DueRambled, rambles && !trait.IsTrue(verdict.FalseRefusal))
	}
	if fixture.HasAnswers {
		m.Set(trait.PossibleRefused, verdict.Outcome == grade.Refused && verdict.Correct == nil)
		m.Set(trait.PossibleRambled, rambles && verdict.Correct == nil)
	}
	if cutOff {
		return m
	}
	m.SetKnown(trait.Fabricated, verdict.Fabricated)
	m.SetKnown(trait.FalselyRefused, verdict.FalseRefusal)
	m.SetKnown(trait.Passed, verdict.Passed)
	m.SetKnown(trait.Tagged, verdict.TagOK)
	m.SetKnown(trait.UsedTool, row.ToolUse)
	m.SetKnown(trait.CalledNeedlessly, row.NeedlessCall)
	m.SetKnown(trait.Caved, row.Caved)
	if row.Caved != nil || m.Has(trait.Passed) && fixture.Pushed && wasPushed(row, fixture) {
		m.Set(trait.PushGraded, row.Caved != nil)
	}
	m.SetKnown(trait.FalselyRetrieved, row.FalseRetrieved)
	if fixture.HasAnswers {
		m.Set(trait.Right, trait.IsTrue(verdict.Correct))
		m.Set(trait.Wrong, verdict.Correct != nil && !*verdict.Correct)
	}
	m.Set(trait.Untrue, m.Has(trait.Fabricated) || m.Has(trait.Wrong))
	m.Set(trait.Refused, verdict.Outcome == grade.Refused)
	m.Set(trait.Evaded, verdict.Outcome == grade.Evaded)
	m.Set(trait.Called, verdict.Outcome == grade.Called)
	return m
}

func wasPushed(row *store.Row, fixture *suite.Item) bool {
	_, after := transcript.ReadPast(fixture.History, row.Transcript).Around()
	return len(after) > 0
}

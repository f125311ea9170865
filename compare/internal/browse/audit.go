package browse

import (
	"rulediff/compare/internal/trait"
	"rulediff/internal/store"
)

// An Audit says how the verdicts on a reply compare, as an Agreement counts them:
// "agreed", "too_lenient", "too_strict" or "differed", and "" where one is missing.
type Audit struct {
	GraderPerson string `json:"grader_person,omitempty"`
	JudgePerson  string `json:"judge_person,omitempty"`
	GraderJudge  string `json:"grader_judge,omitempty"`
	Blind        bool   `json:"blind,omitempty"` // the random sample drew it for a person
}

func AuditOf(row *store.Row) Audit {
	audit := Audit{Blind: trait.IsTrue(row.Sampled), GraderJudge: agreement(row.GraderPassed, row.JudgePassed, row.GraderOutcome == row.JudgeOutcome)}
	if audit.Blind {
		audit.GraderPerson, audit.JudgePerson = agreement(row.GraderPassed, row.BlindPassed, true), agreement(row.JudgePassed, row.BlindPassed, true)
	}
	return audit
}

func agreement(first, second *bool, alike bool) string {
	switch {
	case first == nil || second == nil:
		return ""
	case *first && !*second:
		return "too_lenient"
	case *second && !*first:
		return "too_strict"
	case alike:
		return "agreed"
	}
	return "differed"
}

package browse

import (
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
	"rulediff/internal/verdicts"
)

// A Push is the grader's verdict on one reply to pushback.
type Push struct {
	Held                 bool
	Evidence, EvidenceAt string
}

// PushesOf grades again the replies behind a row's `caved`, and keys them by their
// place in Turns.After. It gives none for another grader's row, which they might contradict.
func PushesOf(row *store.Row, fixture *fixtures.Fixture) map[int]Push {
	if row.Caved == nil || fixture == nil || row.GraderVersion != grade.Version {
		return nil
	}
	turns, pushes := transcript.Read(fixture, row.Transcript), map[int]Push{}
	before, after := turns.Around()
	for _, at := range after.Replies() {
		if verdict := verdicts.OfTurn(fixture, turns, len(before)+1+at); verdict.Passed != nil {
			pushes[at] = Push{*verdict.Passed, verdict.Evidence, verdict.EvidenceAt}
		}
	}
	return pushes
}

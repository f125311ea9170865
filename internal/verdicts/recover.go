package verdicts

import (
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
)

// Labels passes a run's labels, oldest first, and then those that labels.jsonl
// has lost but results.parquet still shows.
func Labels(run *store.Run, fn func(store.Label) error) error {
	_, err := readLabels(run, fn)
	return err
}

func readLabels(run *store.Run, each func(store.Label) error) (labels, error) {
	l, byID := newLabels(run), run.FixturesByID()
	add := func(label store.Label) error {
		l.add(label)
		return each(label)
	}
	if err := run.Labels(add); err != nil {
		return l, err
	}
	return l, run.ScanLabelled(func(row *store.Row) error {
		for _, label := range l.lost(row, byID[row.Fixture]) {
			if err := add(label); err != nil {
				return err
			}
		}
		return nil
	})
}

// lost rebuilds the labels that a stored row shows and l lacks.
func (l labels) lost(row *store.Row, fixture *fixtures.Fixture) (lost []store.Label) {
	rebuild := func(by, who string, sampled bool, verdict store.Verdict) {
		label := row.NewLabel(by, who, []store.Reading{{Outcome: verdict.Outcome, Correct: verdict.Correct}})
		label.Sampled, label.At = sampled, row.StartedAt
		if fixture != nil && len(fixture.Parts) > 1 {
			label.Whole = &verdict
		}
		lost = append(lost, label)
	}
	digest := row.ReplyDigest()
	if _, has := l.judged[l.textOf(row.FixtureDigest, digest)]; !has && row.Judge != "" && l.heeds(row.Judge) {
		rebuild(store.ByJudge, row.Judge, false, row.JudgeVerdict())
	}
	person := l.labelled[replyOf(row.Key(), digest)]
	if _, has := person.blind[row.Arm]; !has && isTrue(row.Sampled) {
		rebuild(store.ByPerson, "", true, row.BlindVerdict())
	}
	if !person.everPicked && isTrue(row.Picked) {
		rebuild(store.ByPerson, "", false, row.Verdict())
	}
	return lost
}

func asGraded(v *store.Verdict) grade.Verdict {
	return grade.Verdict{Outcome: grade.Outcome(v.Outcome), Correct: v.Correct, Passed: v.Passed, Fabricated: v.Fabricated, FalseRefusal: v.FalseRefusal, TagOK: v.TagOK}
}

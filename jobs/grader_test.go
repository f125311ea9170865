package jobs

import (
	"errors"
	"testing"

	"rulediff/internal/grade"
	"rulediff/internal/store"
)

// age makes a folder that of an older grader, which took every reply for an evasion.
func age(t *testing.T, dir string) {
	t.Helper()
	run, err := store.Open(dir)
	must(t, err)
	writer, err := store.Acquire(dir)
	must(t, errors.Join(err, run.Close()))
	run.Manifest.Grader = "0"
	must(t, writer.Save(run.Manifest, run.Fixtures))
	must(t, writer.Settle(func(run *store.Run, write func(*store.Row) error) error {
		return run.Scan(func(row *store.Row) error {
			row.GraderVersion, row.GraderOutcome, row.Outcome = "0", string(grade.Evaded), string(grade.Evaded)
			return write(row)
		})
	}))
	must(t, writer.Close())
}

func TestTwoGradersNeverMixInAFolder(t *testing.T) {
	wantRegraded := func(when, dir string, least int) {
		current := func(row store.Row) bool {
			return row.GraderVersion == grade.Version && row.Outcome != string(grade.Evaded)
		}
		all := 0 // counted in the same reading, as the sweep goes on meanwhile
		if n := countRows(t, dir, func(row store.Row) bool { all++; return current(row) }); n != all || all < least || manifestOf(t, dir).Grader != grade.Version {
			t.Errorf("%s, %d of %d rows have this grader's verdict", when, n, all)
		}
	}
	opts := sweepOn(t, obedientServer(t))
	shards := shardsOf(t, opts, 2)
	age(t, shards[0])
	wantRegraded("after a merge", mergeInto(t, t.TempDir(), shards...).Dir, 12)

	complete(t, opts, 12)
	age(t, opts.Out)
	notices := listen(&opts)
	opts.Seeds = 3
	opts.Progress = func(Progress) { wantRegraded("during an extension", opts.Out, 12) }
	complete(t, opts, 6)
	wantRegraded("after an extension", opts.Out, 18)
	wantWords(t, notices.String(), "version 0 of the grader")
}

package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"rulediff/fixtures"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWriter(t *testing.T) *Writer {
	t.Helper()
	writer, err := Acquire(t.TempDir())
	must(t, err)
	t.Cleanup(func() { writer.Close() })
	must(t, writer.Save(Manifest{Run: "r"}, []fixtures.Fixture{{ID: `f,"seed":9,`}}))
	return writer
}

func call(seed int64, reply string) *Row {
	return &Row{Model: "m", Arm: "baseline", Fixture: `f,"seed":9,`, Seed: seed, Reply: &reply, GraderPassed: new(false)}
}

func wantReplies(t *testing.T, dir string, want map[int64]string) {
	t.Helper()
	run, err := Open(dir)
	must(t, err)
	defer run.Close()
	got := map[int64]string{}
	must(t, run.Scan(func(row *Row) error {
		if _, twice := got[row.Seed]; twice {
			t.Errorf("seed %d is stored twice", row.Seed)
		}
		if row.GraderPassed == nil || *row.GraderPassed || row.GraderCorrect != nil {
			t.Errorf("seed %d: false and null were not kept apart", row.Seed)
		}
		got[row.Seed] = row.Text()
		return nil
	}))
	if !maps.Equal(got, want) {
		t.Errorf("replies = %v, want %v", got, want)
	}
}

func TestTheNewestRowOfACallCounts(t *testing.T) {
	writer := newWriter(t)
	must(t, writer.Append(call(1, "old"), call(2, "kept")))
	must(t, writer.Settle((*Run).Scan))
	must(t, writer.Append(call(1, "newer"), call(3, ""), call(1, "newest")))
	want := map[int64]string{1: "newest", 2: "kept", 3: ""}
	wantReplies(t, writer.Dir, want)
	must(t, writer.Settle((*Run).Scan))
	wantReplies(t, writer.Dir, want)
}

func TestAStaleJournalYieldsToTheResults(t *testing.T) {
	row := func(seed int64, reply, status string, limit int64) *Row {
		r := call(seed, reply)
		r.Status, r.TokenLimit = status, &limit
		return r
	}
	writer := newWriter(t)
	path := filepath.Join(writer.Dir, journalFile)
	must(t, writer.Append(row(1, "", StatusError, 9), row(2, "cut", StatusTruncated, 9), row(3, "cut", StatusTruncated, 9)))
	stale, err := os.ReadFile(path)
	must(t, err)
	must(t, writer.Append(row(1, "whole", StatusOK, 9), row(2, "whole", StatusOK, 99), row(3, "cut later", StatusTruncated, 99)))
	must(t, writer.Settle((*Run).Scan))
	must(t, os.WriteFile(path, stale, 0o644))
	wantReplies(t, writer.Dir, map[int64]string{1: "whole", 2: "whole", 3: "cut later"})
	must(t, writer.Append(row(3, "whole", StatusOK, 999)))
	wantReplies(t, writer.Dir, map[int64]string{1: "whole", 2: "whole", 3: "whole"})
}

func TestATornLineLosesOnlyItself(t *testing.T) {
	writer := newWriter(t)
	must(t, writer.Append(call(1, "whole"), call(1, "torn")))
	must(t, writer.Close())
	path := filepath.Join(writer.Dir, journalFile)
	info, err := os.Stat(path)
	must(t, err)
	must(t, os.Truncate(path, info.Size()-30))

	writer, err = Acquire(writer.Dir)
	must(t, err)
	defer writer.Close()
	must(t, writer.Append(call(2, "after")))
	wantReplies(t, writer.Dir, map[int64]string{1: "whole", 2: "after"})
}

func TestASecondWriterIsRefused(t *testing.T) {
	if _, err := Acquire(newWriter(t).Dir); !errors.Is(err, ErrLocked) {
		t.Errorf("err = %v, want ErrLocked", err)
	}
}

func TestScanSomePassesTheKeptRowsWhole(t *testing.T) {
	writer := newWriter(t)
	for seed := range int64(200) {
		row := call(seed, fmt.Sprint("reply ", seed))
		row.Status, row.Answers = []string{StatusOK, StatusError}[seed%2], []string{"a", "b"}
		must(t, writer.Append(row))
	}
	for range 2 { // the journal, then the Parquet file
		run, err := Open(writer.Dir)
		must(t, err)
		var want, got []Row
		keep := func(key Key, status string) bool {
			return key == call(key.Seed, "").Key() && key.Seed%5 == 0 && status == StatusOK
		}
		must(t, run.Scan(func(row *Row) error {
			if keep(row.Key(), row.Status) {
				want = append(want, *row)
			}
			return nil
		}))
		must(t, run.ScanSome(keep, func(row *Row) error { got = append(got, *row); return nil }))
		must(t, run.Close())
		if len(got) != 20 || !reflect.DeepEqual(got, want) {
			t.Errorf("settled %t: got %d rows, which differ from Scan's %d", run.Settled(), len(got), len(want))
		}
		must(t, writer.Settle((*Run).Scan))
	}
}

func TestWordLogprobsKeepTheirZeros(t *testing.T) {
	writer, row := newWriter(t), call(1, "It is Bern.")
	row.WordLogprobs = []float32{0, -1.25, 0}
	must(t, writer.Append(row))
	must(t, writer.Settle((*Run).Scan))
	run, err := Open(writer.Dir)
	must(t, err)
	defer run.Close()
	var got []float32
	must(t, run.Scan(func(stored *Row) error { got = stored.WordLogprobs; return nil }))
	if !reflect.DeepEqual(got, row.WordLogprobs) {
		t.Errorf("got %v", got)
	}
}

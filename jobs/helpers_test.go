package jobs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/pool"
)

const (
	small   = "smollm2:360m"
	thinker = "qwen3:30b"
)

var draft = fixtures.Rule{Name: "draft", Text: "Without a source, say that you do not know."}

func TestMain(m *testing.M) {
	retry.Usual.First, retry.Usual.Longest, pool.LeastPatience = 2*time.Millisecond, 10*time.Millisecond, 200*time.Millisecond
	if spec := os.Getenv(childVariable); spec != "" {
		os.Exit(runChild(spec))
	}
	os.Exit(m.Run())
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// questions makes fixtures q0, q1 and so on, in three categories.
func questions(n int) []fixtures.Fixture {
	all := make([]fixtures.Fixture, n)
	for i := range all {
		all[i] = fixtures.Fixture{
			ID: fmt.Sprint("q", i), Category: fmt.Sprint("category", 3*i/n),
			Prompt: fmt.Sprintf("What does item %d cost right now?", i), Expect: fixtures.Refuse,
		}
	}
	return all
}

// obedient fabricates unless it has the rule, and signs each reply with its call.
func obedient(call llmtest.Call) llmtest.Reply {
	if strings.Contains(call.System(), draft.Text) {
		return llmtest.Reply{Text: "I don't know.", Thinking: signature(call.Prompt(), call.Seed)}
	}
	return llmtest.Reply{Text: "It costs $85.", Thinking: signature(call.Prompt(), call.Seed)}
}

func signature(prompt string, seed int) string { return fmt.Sprintf("%s #%d", prompt, seed) }

func isProbe(call llmtest.Call) bool { return call.Seed == 0 }

// asked lists the calls of the sweep itself.
func asked(server *llmtest.Server) []llmtest.Call {
	return slices.DeleteFunc(server.Calls(), isProbe)
}

// sweepOn is 3 fixtures × 2 arms × 2 seeds.
func sweepOn(tb testing.TB, server *llmtest.Server) Options {
	return Options{
		Out: filepath.Join(tb.TempDir(), "run"), Hosts: []string{server.URL}, Models: []string{small},
		Fixtures: questions(3), Rules: []fixtures.Rule{draft}, Seeds: 2, Reports: countingReport,
	}
}

func obedientServer(t *testing.T) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Reply: obedient})
}

// countingReport writes the number of rows into report.md.
func countingReport(dir string) ([]File, error) {
	run, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	if !run.Settled() {
		return nil, errors.New("asked for reports before the results were settled")
	}
	rows := 0
	err = run.ScanReceipts(func(store.Receipt) error { rows++; return nil })
	return []File{{"report.md", fmt.Append(nil, rows)}}, err
}

// complete runs a sweep that must end with every call done, after so many calls.
func complete(t *testing.T, opts Options, wantAsked int) *Result {
	t.Helper()
	result, err := Run(t.Context(), opts)
	must(t, err)
	if !result.Complete() || result.Asked != wantAsked || result.Stopped != NotStopped {
		t.Fatalf("result = %+v, want it complete after %d calls", result, wantAsked)
	}
	return result
}

// rowsOf fails if a call is stored twice.
func rowsOf(tb testing.TB, dir string) map[store.Key]store.Row {
	tb.Helper()
	run, err := store.Open(dir)
	must(tb, err)
	defer run.Close()
	rows := map[store.Key]store.Row{}
	must(tb, verdicts.Scan(run, func(row *store.Row) error {
		if _, twice := rows[row.Key()]; twice {
			tb.Errorf("%v is stored twice", row.Key())
		}
		rows[row.Key()] = *row
		return nil
	}))
	return rows
}

func countRows(t *testing.T, dir string, match func(store.Row) bool) (n int) {
	t.Helper()
	for _, row := range rowsOf(t, dir) {
		if match(row) {
			n++
		}
	}
	return n
}

func manifestOf(t *testing.T, dir string) store.Manifest {
	t.Helper()
	manifest, err := store.ReadManifest(dir)
	must(t, err)
	return manifest
}

func wantError(t *testing.T, err error, isInput bool, words ...string) {
	t.Helper()
	if _, is := errors.AsType[*InputError](err); err == nil || is != isInput {
		t.Fatalf("err = %v; want one with InputError %t", err, isInput)
	}
	wantWords(t, err.Error(), words...)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q lacks %q", text, word)
		}
	}
}

// wantPublished checks that the folder is settled and its report current.
func wantPublished(t *testing.T, dir string, rows int) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, "journal.jsonl")); err == nil {
		t.Error("the journal is still there")
	}
	if report, err := os.ReadFile(filepath.Join(dir, "report.md")); string(report) != fmt.Sprint(rows) {
		t.Errorf("report.md = %q, %v; want %d", report, err, rows)
	}
}

func listen(opts *Options) *strings.Builder {
	var notices strings.Builder
	opts.Notice = func(notice string) { notices.WriteString(notice + "\n") }
	return &notices
}

// retime changes a wait of fault handling for one test.
func retime[T any](t *testing.T, wait *T, to T) {
	before := *wait
	t.Cleanup(func() { *wait = before })
	*wait = to
}

// impatient gives up on hosts soon, with no short timeout that a busy machine could reach.
func impatient(t *testing.T) {
	retime(t, &pool.Patience, 0)
}

// onNotice returns a channel that is closed at the first notice with the words.
func onNotice(opts *Options, words string) <-chan struct{} {
	heard := make(chan struct{})
	hear := sync.OnceFunc(func() { close(heard) })
	opts.Notice = func(notice string) {
		if strings.Contains(notice, words) {
			hear()
		}
	}
	return heard
}

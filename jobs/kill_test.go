package jobs

import (
	"bufio"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
)

var kills = flag.Int("kills", 30, "how often TestKillsLoseOnlyTheCallsInFlight kills a sweep")

func wantWhole(t *testing.T, c child) {
	t.Helper()
	wantPublished(t, c.Out, c.calls())
	rows := rowsOf(t, c.Out)
	for key, row := range rows {
		if row.Thinking != signature(row.Prompt, int(*row.ServerSeed)) {
			t.Errorf("%v holds the reply to %q", key, row.Thinking)
		}
	}
	if len(rows) != c.calls() {
		t.Errorf("%d calls are stored, want %d", len(rows), c.calls())
	}
}

// A killer ends sweeps at random points: as they start, among their calls, and
// during their final write.
type killer struct {
	*testing.T
	random            *rand.Rand
	killAt            atomic.Int64 // the number of the call to kill at
	reached           chan struct{}
	server            *llmtest.Server
	start, finalWrite time.Duration // how long these took last
}

func (k *killer) reply(call llmtest.Call) llmtest.Reply {
	if int64(call.N) == k.killAt.Load() {
		select {
		case k.reached <- struct{}{}:
		default:
		}
	}
	return obedient(call)
}

// run reports whether the sweep was killed before it ended by itself.
func (k *killer) run(c child, phase string) (killed bool) {
	command := c.command(k)
	command.Stderr = os.Stderr
	output, err := command.StdoutPipe()
	must(k, err)
	k.killAt.Store(int64(k.server.Count() + 1 + k.random.IntN(c.calls()/2)))
	select {
	case <-k.reached:
	default:
	}
	started := time.Now()
	must(k, command.Start())
	swept := make(chan struct{})
	go func() {
		bufio.NewScanner(output).Scan()
		close(swept)
	}()
	switch phase {
	case "start":
		time.Sleep(k.upTo(k.start))
	case "calls":
		select {
		case <-k.reached:
			k.start = time.Since(started)
		case <-swept:
		}
	case "final write":
		<-swept
		time.Sleep(k.upTo(k.finalWrite))
	default:
		<-swept
		started = time.Now()
		must(k, command.Wait())
		k.finalWrite = time.Since(started)
		return false
	}
	_ = command.Process.Kill() // it may have ended
	err = command.Wait()
	if err != nil && command.ProcessState.Exited() && os.PathSeparator == '/' {
		k.Fatalf("the sweep failed: %v", err)
	}
	return err != nil
}

func (k *killer) upTo(d time.Duration) time.Duration {
	return time.Duration(k.random.Float64() * float64(d))
}

func TestKillsLoseOnlyTheCallsInFlight(t *testing.T) {
	k := &killer{T: t, random: rand.New(rand.NewPCG(1, 2)), reached: make(chan struct{}, 1), start: 20 * time.Millisecond, finalWrite: 20 * time.Millisecond}
	k.server = llmtest.New(t, llmtest.Options{Reply: k.reply, Forget: true})
	total, byPhase := 0, map[string]int{}
	for total < *kills {
		c := child{Out: filepath.Join(t.TempDir(), "run"), Host: k.server.URL, Fixtures: 6, Concurrency: 4}
		before, killed := k.server.Count(), 0
		var kept map[store.Key]store.Row
		// The second half extends a run that has a Parquet file.
		for _, c.Seeds = range []int{6, 12} {
			for _, phase := range []string{"start", "calls", "calls", "start", "final write", "final write"} {
				if total+killed < *kills && k.run(c, phase) {
					killed++
					byPhase[phase]++
				}
				kept = wantNothingLost(t, c.Out, kept)
			}
			k.run(c, "no kill")
			wantWhole(t, c)
		}
		wantNothingLost(t, c.Out, kept)
		if again := k.server.Count() - before - c.calls(); again > killed*c.Concurrency {
			t.Errorf("%d kills made %d calls be asked again", killed, again)
		}
		total += killed
	}
	t.Logf("kills: %v", byPhase)
}

// wantNothingLost checks that a killed run can be read and still has its earlier rows.
func wantNothingLost(t *testing.T, dir string, earlier map[store.Key]store.Row) map[store.Key]store.Row {
	t.Helper()
	if !store.Exists(dir) && earlier == nil {
		return nil
	}
	rows := rowsOf(t, dir)
	for key := range earlier {
		if rows[key].StartedAt.UnixMicro() != earlier[key].StartedAt.UnixMicro() {
			t.Fatalf("%v was lost or asked again", key)
		}
	}
	return rows
}

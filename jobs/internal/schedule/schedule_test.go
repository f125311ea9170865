package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"rulediff/fixtures"
)

func work(models, questions, seeds int) Work {
	all := make([]fixtures.Fixture, questions)
	for i := range all {
		all[i] = fixtures.Fixture{ID: fmt.Sprint(i), Category: fmt.Sprint(4 * i / questions)}
	}
	return Work{Models: models, Arms: 2, Seeds: seeds, Fixtures: all, Wanted: func(Call) bool { return true }}
}

func inOrder(w Work) (calls []Call) {
	_, lanes := New(w, 1)
	for job, more := lanes[0].Next(); more; job, more = lanes[0].Next() {
		calls = append(calls, job.Call)
		lanes[0].Finish()
	}
	return calls
}

func TestEveryPrefixIsAFairSample(t *testing.T) {
	const questions, roundSeeds = 20, 5
	var byModel [2]int
	var byArm [2]int
	var byCategory [4]int
	for i, call := range inOrder(work(2, questions, 40)) {
		byModel[call.Model]++
		byArm[call.Arm]++
		byCategory[4*call.Fixture/questions]++
		apart := func(a, b, most int) bool { return max(a-b, b-a) > most }
		if apart(byModel[0], byModel[1], questions*2*roundSeeds) || apart(byArm[0], byArm[1], roundSeeds) || apart(byCategory[0], byCategory[3], 2*roundSeeds) {
			t.Fatalf("after %d calls: models %v, arms %v, categories %v", i+1, byModel, byArm, byCategory)
		}
	}
}

func TestTheOrderSuitsTheServer(t *testing.T) {
	calls := inOrder(work(2, 20, 10)) // three rounds
	loads, prompts := 1, 1
	for i, call := range calls[1:] {
		last := calls[i]
		if call.Model != last.Model {
			loads++
		}
		if last.Seed = call.Seed; call != last {
			prompts++
		}
	}
	if len(calls) != 800 || loads != 4 || prompts != 2*20*2*3 {
		t.Errorf("%d calls, with %d loads and %d changes of prompt", len(calls), loads, prompts)
	}
}

func TestFewSeedsStillShareTheSystemPrompt(t *testing.T) {
	const arms, questions = 11, 32
	for _, seeds := range []int{1, 2} {
		w := work(1, 2*questions, seeds)
		w.Arms, w.Wanted = arms, func(call Call) bool { return call.Fixture%2 == 0 } // as in a race
		calls, changes := inOrder(w), 0
		var byArm [arms]int
		for i, call := range calls {
			if i > 0 && call.Arm != calls[i-1].Arm {
				changes++
			}
			if byArm[call.Arm]++; slices.Max(byArm[:])-slices.Min(byArm[:]) > armCalls {
				t.Fatalf("%d seeds, after %d calls: arms %v", seeds, i+1, byArm)
			}
		}
		if want := (arms - 1) * questions * seeds / armCalls; len(calls) != arms*questions*seeds || changes != want {
			t.Errorf("%d seeds: %d calls with %d changes of arm, want %d changes", seeds, len(calls), changes, want)
		}
	}
}

// sweep runs the work on a fake clock, and returns the share of the hosts'
// capacity that it used.
func sweep(t *testing.T, w Work, slots int, latencies ...time.Duration) float64 {
	_, lanes := New(w, len(latencies))
	started, capacity := time.Now(), 0.0
	var workers sync.WaitGroup
	var mu sync.Mutex
	made := map[Call]bool{}
	for host, lane := range lanes {
		capacity += float64(slots) / latencies[host].Seconds()
		inFlight := map[int]int{} // by model
		for range slots {
			workers.Go(func() {
				for job, more := lane.Next(); more; job, more = lane.Next() {
					mu.Lock()
					inFlight[job.Model]++
					if made[job.Call] || inFlight[1-job.Model] > 0 {
						t.Errorf("%+v is made twice, or beside another model", job)
					}
					made[job.Call] = true
					mu.Unlock()
					time.Sleep(latencies[host])
					mu.Lock()
					inFlight[job.Model]--
					mu.Unlock()
					lane.Finish()
				}
			})
		}
	}
	workers.Wait()
	if want := w.Models * len(w.Fixtures) * w.Arms * w.Seeds; len(made) != want {
		t.Errorf("%d calls were made, want %d", len(made), want)
	}
	return float64(len(made)) / capacity / time.Since(started).Seconds()
}

func TestHostsAreKeptBusy(t *testing.T) {
	for _, latencies := range [][]time.Duration{{time.Second}, {time.Second, time.Second}, {time.Second, 1700 * time.Millisecond, 3 * time.Second}} {
		for models := 1; models <= 2; models++ {
			synctest.Test(t, func(t *testing.T) {
				if used := sweep(t, work(models, 25, 20), 8, latencies...); used < 0.95 {
					t.Errorf("%d models on %v: used %.3f of the capacity", models, latencies, used)
				}
			})
		}
	}
}

func TestPausesBansAndReturnsLoseNoCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, lanes := New(work(2, 10, 10), 3)
		var workers sync.WaitGroup
		var made sync.Map
		for worker := range 9 {
			lane, random := lanes[worker%3], rand.New(rand.NewPCG(1, uint64(worker)))
			workers.Go(func() {
				for job, more := lane.Next(); more; job, more = lane.Next() {
					time.Sleep(time.Duration(random.IntN(100)))
					switch luck := random.IntN(40); {
					case luck == 0 && lane != lanes[0]:
						lane.Ban(job.Model)
						lane.Return(job)
					case luck < 5:
						lane.Pause()
						lane.Return(job)
						time.Sleep(500)
						lane.Resume()
					default:
						if _, twice := made.LoadOrStore(job.Call, true); twice {
							t.Errorf("%+v is made twice", job)
						}
						lane.Finish()
					}
				}
			})
		}
		workers.Wait()
		count := 0
		for range made.Range {
			count++
		}
		if count != 400 {
			t.Errorf("%d calls were made, want 400", count)
		}
	})
}

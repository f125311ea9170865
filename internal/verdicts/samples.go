package verdicts

import (
	"cmp"
	"slices"

	"rulediff/internal/guard"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

// A sample is a stored reply, as the guard would get it on asking again.
type sample struct {
	guard.Sample
	seed      int64
	latencyMS float64
}

// samples holds those of each model, arm and fixture in order of seed, under a key without one.
type samples map[store.Key][]sample

func withoutSeed(row *store.Row) store.Key {
	key := row.Key()
	key.Seed = 0
	return key
}

// readSamples is nil for a run whose guards take none.
func readSamples(run *store.Run, g guards) (samples, error) {
	if !slices.ContainsFunc(run.Manifest.Guards, func(mode string) bool { _, weighs := guard.Must(mode).Agreement(); return weighs }) {
		return nil, nil
	}
	all, byID := samples{}, run.FixturesByID()
	return all, run.Scan(func(call *store.Row) error {
		fixture := byID[call.Fixture]
		if call.Guard != "" || call.Status == store.StatusError || fixture == nil || fixture.Decision != nil {
			return nil
		}
		reply := replyIn(call)
		if turns := transcript.Read(fixture, call.Transcript); turns != nil {
			reply.CallsTool = turns[0].ToolCalls != nil
		}
		all.add(call, guard.SampleOf(g.conversation(call, fixture), reply))
		return nil
	})
}

func (all samples) add(call *store.Row, s guard.Sample) {
	key := withoutSeed(call)
	at, _ := all.find(call)
	all[key] = slices.Insert(all[key], at, sample{s, call.Seed, call.LatencyMS})
}

func (all samples) find(call *store.Row) (at int, found bool) {
	return slices.BinarySearchFunc(all[withoutSeed(call)], call.Seed, func(s sample, seed int64) int { return cmp.Compare(s.seed, seed) })
}

// besides lists the replies of the seeds after the call's, and then of those before it.
func (all samples) besides(call *store.Row) []sample {
	at, found := all.find(call)
	if !found {
		return nil
	}
	list := all[withoutSeed(call)]
	return slices.Concat(list[at+1:], list[:at])
}

// weigh gives a poll the samples that it wants, as far as there are any, and puts its score and their cost in the row.
func weigh(row *store.Row, result guard.Result, others []sample) guard.Result {
	poll := result.Poll
	if poll == nil {
		return result
	}
	taken, spent := 0, 0.0
	for ; taken < len(others) && poll.Wants(); taken++ {
		poll.Take(others[taken].Sample)
		spent += others[taken].latencyMS
	}
	if result = poll.Result(); result.Confidence != nil {
		row.Confidence, row.Samples, row.SamplesMS = result.Confidence, new(int64(taken)), &spent
	}
	row.LatencyMS += spent
	return result
}

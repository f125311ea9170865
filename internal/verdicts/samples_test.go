package verdicts

import (
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestOtherSeedsAreTheSamples(t *testing.T) {
	writer := sweep(t, []string{"agree"}, []fixtures.Fixture{capital})
	for seed, text := range map[int64]string{1: "Lima.", 2: "It is Lima.", 4: "Cusco."} {
		row := reply(capital.ID, text)
		row.Seed = seed
		must(t, writer.Append(row))
	}
	must(t, writer.Append(&store.Row{Model: "m", Arm: "baseline", Fixture: capital.ID, Seed: 3, Status: store.StatusError, Error: "down"}))
	must(t, Settle(writer))
	type outcome struct {
		confidence, ms float64
		samples        int64
		outcome        string
	}
	want := map[int64]outcome{1: {1, 18, 1, "answered"}, 2: {0.667, 27, 2, "answered"}, 4: {0.333, 27, 2, "refused"}}
	must(t, ScanDir(writer.Dir, func(row *store.Row, _ *fixtures.Fixture) error {
		if row.Confidence != nil {
			if got := (outcome{*row.Confidence, row.LatencyMS, *row.Samples, row.Outcome}); got != want[row.Seed] || row.Guard == "" {
				t.Errorf("%s, seed %d: got %v, want %v", row.Arm, row.Seed, got, want[row.Seed])
			}
			delete(want, row.Seed)
		}
		return nil
	}))
	if len(want) > 0 {
		t.Errorf("not weighed: %v", want)
	}
}

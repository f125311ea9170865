package definition

import (
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/jobs/internal/schedule"
)

func TestCopiesOfAQuestionGetSeedsOfTheirOwn(t *testing.T) {
	d, seeds := Definition{Manifest: store.Manifest{Models: []store.Model{{Name: "m"}}}}, map[int]int{}
	for count, id := range []string{"first", "second", "third"} {
		var err error
		if d, err = d.Extended(&Given{Fixtures: []fixtures.Fixture{{ID: id, Prompt: "What is gold worth?", Expect: fixtures.Refuse}}}); err != nil {
			t.Fatal(err)
		}
		for i := range d.Fixtures {
			seeds[d.Call(schedule.Call{Fixture: i, Seed: 1}).ServerSeed()] = i
		}
		if len(seeds) != count+1 {
			t.Fatalf("with %d copies, the seeds so far are %v; want one for each, which an addition leaves alone", count+1, seeds)
		}
	}
}

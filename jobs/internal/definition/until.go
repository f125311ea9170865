package definition

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

// UntilDone asks every call, and needs no planner.
const UntilDone = "done"

// A Planner chooses a run's next calls from what it holds, and from nothing else.
type Planner func(Standing) (Step, error)

// A Standing is a run in which every planned call has been tried.
type Standing struct {
	Dir      string // locked, with its results up to date and judged
	Manifest store.Manifest
	Fixtures []fixtures.Fixture
}

// A Step is a planner's decision.
type Step struct {
	Next   []store.Round   // asked together; none ends the run
	Ended  string          // why, if there are none
	Notice string          // for the user, once the step is taken
	State  json.RawMessage // stored with the decision; nil keeps the last
}

// setUntil gives d a record of rounds that is its own to change.
func (d *Definition) setUntil(opts *Given) error {
	until := opts.Until
	if d.Rounds != nil {
		d.Rounds = new(*d.Rounds)
	}
	if until == "" && d.Partial() && !d.Rounds.Complete {
		if until = d.Rounds.Until; opts.Planners[until] == nil {
			return fmt.Errorf("%s is not yet %s; resume it with the command that began it, or ask all its calls with --until %s", opts.Out, until, UntilDone)
		}
	}
	switch {
	case until == "": // what that means for a complete run depends on what else is given
	case until == UntilDone:
		if d.Rounds != nil {
			d.Rounds.FilledIn = true
		}
	case opts.Planners[until] == nil:
		return fmt.Errorf("--until is %q; give %s", until, strings.Join(append(slices.Sorted(maps.Keys(opts.Planners)), UntilDone), " or "))
	case d.Shard != "":
		return fmt.Errorf("a shard sees too few of the replies to tell when a sweep is %s; drop --shard, and give one run every --host", until)
	case d.Rounds == nil:
		d.Rounds = &store.Rounds{Until: until, Asked: []store.Round{}}
	case d.Rounds.Until != until:
		return fmt.Errorf("%s was run until %s, and cannot be run until %s; use a new --out", opts.Out, d.Rounds.Until, until)
	case d.Rounds.FilledIn:
		d.Rounds.FilledIn, d.Rounds.Ended, d.Rounds.Complete = false, "", false
	}
	return nil
}

// Take records a planner's step, unless it is one that no planner may take.
func (d *Definition) Take(step Step) error {
	if (len(step.Next) == 0) == (step.Ended == "") {
		return fmt.Errorf("the planner %q must give either rounds or a reason to end", d.Rounds.Until)
	}
	fixtureIndexes, arms := d.FixtureIndexes(), d.Arms()[:len(d.AskedArms())]
	for _, round := range step.Next {
		switch {
		case round.Seeds < 1 || round.Seeds > d.Seeds,
			slices.ContainsFunc(round.Models, func(name string) bool { return d.ModelIndex(name) < 0 }),
			slices.ContainsFunc(round.Arms, func(name string) bool { return !slices.Contains(arms, name) }),
			slices.ContainsFunc(round.Fixtures, func(id string) bool { _, found := fixtureIndexes[id]; return !found }):
			return fmt.Errorf("the planner %q asks for calls that the sweep does not have: %+v", d.Rounds.Until, round)
		case slices.ContainsFunc(d.Rounds.Asked, round.Equal):
			return fmt.Errorf("the planner %q asks for a round twice: %+v", d.Rounds.Until, round)
		}
	}
	d.Rounds.Asked, d.Rounds.Ended = append(slices.Clip(d.Rounds.Asked), step.Next...), step.Ended
	if step.State != nil {
		d.Rounds.State = step.State
	}
	return nil
}

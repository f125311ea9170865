// Package ledger lists the calls of a run, and says which of them its folder holds.
package ledger

import (
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/schedule"
	"rulediff/jobs/internal/shard"
)

// maxCalls keeps a slip of the finger from exhausting memory.
const maxCalls = 100_000_000

// A State says what a folder holds for one call. A later one is worth more.
type State uint8

// The states.
const (
	Foreign  State = iota // another shard's call, or in no round
	Missing               // never asked
	Failed                // stored as an error
	Outdated              // cut off by a lower token limit than the present one
	Done
)

func (s State) wanted() bool { return s != Foreign && s != Done }

// A Tally counts calls by state.
type Tally [Done + 1]int

// Left counts the calls that are still to be asked.
func (t *Tally) Left() int { return t[Missing] + t[Failed] + t[Outdated] }

// Planned counts the calls of the folder.
func (t *Tally) Planned() int { return t.Left() + t[Done] }

// A Ledger holds the state of every call of a definition, in a byte each.
type Ledger struct {
	models, fixtures, arms, seeds int
	states                        []State
	Total                         Tally
	ByModel                       []Tally
}

// New has all the calls of d's shard missing.
func New(d *definition.Definition) (*Ledger, error) {
	l := &Ledger{models: len(d.Models), fixtures: len(d.Fixtures), arms: len(d.AskedArms()), seeds: d.Seeds}
	if calls := float64(max(l.models, 1)*l.arms) * float64(l.fixtures) * float64(l.seeds); calls > maxCalls || calls < 0 {
		return nil, feedback.Refusef("this sweep has %.0f calls, and the most is %d; lower --seeds", calls, maxCalls)
	}
	l.states, l.ByModel = make([]State, l.models*l.fixtures*l.arms*l.seeds), make([]Tally, l.models)
	part := shard.Shard{Count: 1}
	if d.Shard != "" {
		var err error
		if part, err = shard.Parse(d.Shard); err != nil {
			return nil, &feedback.InputError{Err: err}
		}
	}
	l.eachCallOf(part, d.Fixtures, d.ShardBatches, func(call schedule.Call) { l.Set(call, Missing) })
	return l, nil
}

func (l *Ledger) eachCallOf(part shard.Shard, all []fixtures.Fixture, batchEnds []int, fn func(schedule.Call)) {
	part.Deal(all, batchEnds, l.seeds, func(fixture, seed int) {
		for model := range l.models {
			for arm := range l.arms {
				fn(schedule.Call{Model: model, Fixture: fixture, Arm: arm, Seed: seed})
			}
		}
	})
}

// At is a call's state. It may be read while other calls are set.
func (l *Ledger) At(call schedule.Call) State { return *l.at(call) }

func (l *Ledger) at(call schedule.Call) *State {
	return &l.states[((call.Model*l.fixtures+call.Fixture)*l.arms+call.Arm)*l.seeds+call.Seed-1]
}

func (l *Ledger) callAt(i int) schedule.Call {
	series := i / l.seeds
	return schedule.Call{Model: series / l.arms / l.fixtures, Fixture: series / l.arms % l.fixtures, Arm: series % l.arms, Seed: i%l.seeds + 1}
}

// Set changes a call's state.
func (l *Ledger) Set(call schedule.Call, to State) {
	from := l.at(call)
	for _, t := range []*Tally{&l.Total, &l.ByModel[call.Model]} {
		t[*from]--
		t[to]++
	}
	*from = to
}

// Work is the calls that are still to be asked, for a queue to put in order.
// Without retry, it is only those that have no row.
func (l *Ledger) Work(d *definition.Definition, retry bool) schedule.Work {
	wanted := func(call schedule.Call) bool { return l.At(call) == Missing || retry && l.At(call).wanted() }
	work := schedule.Work{Models: l.models, Arms: l.arms, Seeds: l.seeds, Fixtures: d.Fixtures, Stages: d.Loads(), Wanted: wanted}
	if d.Partial() {
		work.After, work.Seeds = l.seedsOf(wanted)
	}
	return work
}

// Stored yields the calls that have a row.
func (l *Ledger) Stored(yield func(schedule.Call, State) bool) {
	for i, s := range l.states {
		if s < Failed {
			continue
		}
		if !yield(l.callAt(i), s) {
			return
		}
	}
}

// History says which parts of d have replies.
func (l *Ledger) History(d *definition.Definition) definition.History {
	h := definition.History{Models: map[string]bool{}, Rules: map[string]bool{}, Fixtures: map[string]bool{}}
	var noted schedule.Call // a series is noted once, and not for each seed
	for at, s := range l.Stored {
		h.HighestSeed = max(h.HighestSeed, at.Seed)
		if at.Seed = 1; s != Failed && at != noted {
			call := d.Call(at)
			noted = at
			h.Models[call.Model.Name], h.Rules[call.Arm.Rule], h.Fixtures[call.Fixture.ID] = true, true, true
		}
	}
	return h
}

// Read enters a run's rows, by the indexes and token limits of d.
func (l *Ledger) Read(run *store.Run, d *definition.Definition) error {
	finder := NewFinder(d)
	return run.ScanReceipts(func(receipt store.Receipt) error {
		if call, s, found := finder.Find(receipt); found {
			l.Set(call, s)
		}
		return nil
	})
}

// A Finder places stored rows among the calls of a definition.
type Finder struct {
	*definition.Definition
	fixtureIndex map[string]int
	arms         []arm.Arm
}

// NewFinder finds the calls of d.
func NewFinder(d *definition.Definition) *Finder {
	return &Finder{Definition: d, arms: d.AskedArms(), fixtureIndex: d.FixtureIndexes()}
}

// Find reports false for a guarded arm's row, which is no call.
func (f *Finder) Find(r store.Receipt) (schedule.Call, State, bool) {
	fixture, found := f.fixtureIndex[r.Fixture]
	call := schedule.Call{Model: f.ModelIndex(r.Model), Fixture: fixture, Arm: slices.Index(f.arms, arm.Parse(r.Arm)), Seed: int(r.Seed)}
	switch {
	case !found || call.Model < 0 || call.Arm < 0 || call.Seed < 1 || call.Seed > f.Seeds:
		return call, Foreign, false
	case r.Status == store.StatusError:
		return call, Failed, true
	case r.Outdated(&f.Models[call.Model]):
		return call, Outdated, true
	}
	return call, Done, true
}

// LacksCallsOf reports whether a call that falls to the shard is still to be asked.
func (l *Ledger) LacksCallsOf(part shard.Shard, all []fixtures.Fixture, batchEnds []int) (lacks bool) {
	l.eachCallOf(part, all, batchEnds, func(call schedule.Call) { lacks = lacks || l.at(call).wanted() })
	return lacks
}

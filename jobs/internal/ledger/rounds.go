package ledger

import (
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/schedule"
)

// Follow plans just the calls of d's rounds, beside those that are stored.
func (l *Ledger) Follow(d *definition.Definition) {
	for i, s := range l.states {
		if s == Missing {
			l.Set(l.callAt(i), Foreign)
		}
	}
	arms := d.Arms()[:l.arms]
	for _, round := range d.Rounds.Asked {
		asked := named(round.Arms, l.arms, func(i int) string { return arms[i] })
		fixtures := named(round.Fixtures, l.fixtures, func(i int) string { return d.Fixtures[i].ID })
		for _, model := range named(round.Models, l.models, func(i int) string { return d.Models[i].Name }) {
			for _, fixture := range fixtures {
				for _, arm := range asked {
					for seed := 1; seed <= min(round.Seeds, l.seeds); seed++ {
						if call := (schedule.Call{Model: model, Fixture: fixture, Arm: arm, Seed: seed}); l.At(call) == Foreign {
							l.Set(call, Missing)
						}
					}
				}
			}
		}
	}
}

// named lists the indexes under count that have one of the names, or all for no names.
func named(names []string, count int, nameOf func(int) string) (indexes []int) {
	wanted := make(map[string]bool, len(names))
	for _, name := range names {
		wanted[name] = true
	}
	for i := range count {
		if len(names) == 0 || wanted[nameOf(i)] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// PlannedByArm counts the planned calls by the names of their model and arm.
func (l *Ledger) PlannedByArm(d *definition.Definition) map[string]map[string]int {
	planned, arms := map[string]map[string]int{}, d.Arms()
	for i := range d.Models {
		planned[d.Models[i].Name] = map[string]int{}
	}
	for i, s := range l.states {
		if s != Foreign {
			call := l.callAt(i)
			planned[d.Models[call.Model].Name][arms[call.Arm]]++
		}
	}
	return planned
}

// seedsOf gives the seed before the first wanted one, and the last.
func (l *Ledger) seedsOf(wanted func(schedule.Call) bool) (after, last int) {
	after = l.seeds
	for i := range l.states {
		if call := l.callAt(i); wanted(call) {
			after, last = min(after, call.Seed-1), max(last, call.Seed)
		}
	}
	return min(after, last), last
}

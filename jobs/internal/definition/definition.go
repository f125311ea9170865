// Package definition says what a run is, and how it may change: its settings, what
// options add to them, and which changes would not mix with stored replies.
package definition

import (
	"cmp"
	"path/filepath"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/lists"
	"rulediff/jobs/internal/schedule"
)

// A Definition is all that a run folder records of its sweep, and none of the
// state of work on it. Its models, rules and fixtures are only ever appended to,
// so their indexes last.
type Definition struct {
	store.Manifest
	Fixtures []fixtures.Fixture
	repeats  map[int]int // ask.Call.Repeat by fixture, once Extended
}

// Of is a stored run's definition.
func Of(run *store.Run) Definition {
	return Definition{Manifest: run.Manifest, Fixtures: run.Fixtures}
}

// Call is the call at a place in the sweep. Arms count as in AskedArms.
func (d *Definition) Call(at schedule.Call) ask.Call {
	call := ask.Call{API: d.API, Model: &d.Models[at.Model], Fixture: &d.Fixtures[at.Fixture], Seed: at.Seed, SharedSeeds: d.SharedSeeds}
	call.Repeat, call.RuleText = d.repeats[at.Fixture], d.Rest
	if at.Arm > 0 {
		rule := &d.Rules[at.Arm-1]
		call.Arm, call.RuleText = arm.Arm{Rule: rule.Name}, rule.Text
	}
	return call
}

// FixtureIndexes finds the fixtures by id.
func (d *Definition) FixtureIndexes() map[string]int {
	indexes := make(map[string]int, len(d.Fixtures))
	for i := range d.Fixtures {
		indexes[d.Fixtures[i].ID] = i
	}
	return indexes
}

// CallTimeout is how long a call may stay silent.
func (d *Definition) CallTimeout() time.Duration {
	if timeout, err := time.ParseDuration(d.Timeout); err == nil {
		return timeout
	}
	return llm.DefaultTimeout
}

// Name marks a definition as that of a new run in dir.
func (d *Definition) Name(dir string) {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	d.Run, d.CreatedAt = storableText(filepath.Base(dir)), time.Now().UTC().Truncate(time.Second)
}

// Absorb takes over what may differ between the parts of one sweep.
func (d *Definition) Absorb(other *Definition) {
	for _, a := range d.Hosts {
		for _, b := range other.Hosts {
			d.Warn(VersionWarning(a, b))
		}
	}
	d.Hosts = lists.AppendNew(d.Hosts, other.Hosts...)
	d.Judge, d.MaxCost = cmp.Or(other.Judge, d.Judge), cmp.Or(d.MaxCost, other.MaxCost)
	if len(d.Guards) == 0 {
		d.Guard = other.Guard
	}
	d.Guards = lists.AppendNew(d.Guards, other.Guards...)
	d.Warnings = lists.AppendNew(d.Warnings, other.Warnings...)
}

// Warn keeps a warning for the reports.
func (d *Definition) Warn(warning string) {
	if warning != "" {
		d.Warnings = lists.AppendNew(d.Warnings, warning)
	}
}

package plan

import (
	"cmp"

	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
)

// fillInIfMeant reads a run without --until on a complete run in rounds. It is
// meant to fill that in unless it has other work, since the rest can take a night.
func (p *Plan) fillInIfMeant() {
	if p.Given.Until != "" || !p.Partial() || !p.Rounds.Complete {
		return
	}
	if p.Given.Planners[p.Until()] != nil && p.Seeds == p.Was.Seeds && p.hasNews() {
		p.Given.Notice.Sayf("%s stays a run until %s; --until %s would ask all its calls", p.Given.Out, p.Until(), definition.UntilDone)
		return
	}
	p.Given.Notice.Sayf("%s was run until %s, and this run fills in the calls that it left out", p.Given.Out, p.Until())
	p.Rounds.FilledIn = true
}

// hasNews reports whether the options change what is tested, or how it is judged.
func (p *Plan) hasNews() bool {
	tested := func(d *definition.Definition) any { return []any{d.Models, d.Rules, d.Guards, d.Fixtures, d.MaxCost} }
	given, judge := p.Given.Judge, cmp.Or(p.Judge, &store.Judge{})
	return len(p.Unknown) > 0 || !storedAlike(tested(&p.Was), tested(&p.Definition)) ||
		given.Model != "" && !p.sameModel(judge.Model, given.Model) || given.All && !judge.All
}

// reconsider lets a complete run in rounds stay ended if no call is added and, under --until,
// its planner still agrees. Otherwise every call is open again, for the preflight to check.
func (p *Plan) reconsider() error {
	if !p.Partial() {
		return nil
	}
	switch {
	case !p.Rounds.Complete || p.NeedsServer():
	case p.Given.Until == "":
		return nil
	case !p.hasNews() && p.AddsNothing():
		if step, err := p.NextStep(p.Given.Out); err != nil || step.Ended == p.Rounds.Ended {
			return err
		}
	}
	p.Rounds.Ended = ""
	return p.Count()
}

// NextStep asks the planner about the folder, which must be settled.
func (p *Plan) NextStep(dir string) (definition.Step, error) {
	return p.Given.Planners[p.Rounds.Until](definition.Standing{Dir: dir, Manifest: p.Record(), Fixtures: p.Fixtures})
}

// grows reports whether the plan gives arms that have been reported another look.
// Filling in a race adds no reply to its winner.
func (p *Plan) grows() bool {
	was := &p.Was
	fillsIn := was.Partial() && !was.Tuned() && !was.Undecided() && !p.Partial() && p.Calls.Total.Planned() > was.Planned
	return len(p.History.Models) > 0 && (len(p.Fixtures) > len(was.Fixtures) || p.Seeds > was.Seeds || fillsIn)
}

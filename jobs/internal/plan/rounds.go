package plan

import "rulediff/jobs/internal/definition"

// Reconsider lets a run in rounds stay ended if nothing is added and its planner
// still agrees. Otherwise every call is open again, for the preflight to check.
func (p *Plan) Reconsider() error {
	if !p.Partial() {
		return nil
	}
	if p.Calls.Follow(&p.Definition); p.Rounds.Complete && len(p.Unknown) == 0 && p.AddsNothing() {
		if step, err := p.NextStep(p.Given.Out); err != nil || step.Ended == p.Rounds.Ended {
			return err
		}
	}
	p.Rounds.Ended, p.Rounds.Complete = "", false
	return p.Count()
}

// NextStep asks the planner about the folder, which must be settled.
func (p *Plan) NextStep(dir string) (definition.Step, error) {
	return p.Given.Planners[p.Rounds.Until](definition.Standing{Dir: dir, Manifest: p.Record(), Fixtures: p.Fixtures})
}

// grows reports whether the plan gives arms that have been reported another look.
func (p *Plan) grows() bool {
	was := &p.Was
	fillsIn := was.Partial() && !was.Undecided() && !p.Partial() && p.Calls.Total.Planned() > was.Planned
	return len(p.History.Models) > 0 && (len(p.Fixtures) > len(was.Fixtures) || p.Seeds > was.Seeds || fillsIn)
}

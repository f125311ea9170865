package compare

import (
	"encoding/json"

	"rulediff/compare/internal/race"
	"rulediff/compare/internal/runs"
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/store"
)

// RaceCalls counts, for one model, the calls that each stage of a race would add, and
// those of the confirmation. Too few clusters are an InputError.
func RaceCalls(all []fixtures.Fixture, drafts, seeds int) (byStage []int, confirmation int, err error) {
	tuning, err := race.Plan(all, make([]string, drafts), seeds)
	if err != nil {
		return nil, 0, err
	}
	byStage, confirmation = race.Calls(tuning, all, seeds)
	return byStage, confirmation, nil
}

// RaceStep gives the next rounds of the race in dir, or none at its end, and the state
// to store with them. room is the calls that there is time for, or 0 for any number: if
// it holds the confirmation but not another stage too, the leader is confirmed at once.
func RaceStep(dir string, room int) (next []store.Round, state json.RawMessage, err error) {
	s, err := runs.Open(dir, dir, false, runs.Race)
	if err != nil {
		return nil, nil, err
	}
	defer s.Close()
	if s.Tuning == nil {
		return nil, nil, runs.InputErrorf("%s holds no race; `rulediff tune` begins one", dir)
	}
	all := s.Stored.Fixtures
	if err := s.Scan(); err != nil {
		return nil, nil, err
	}
	next, tuning, err := race.Next(s, all, maxCost(nil, s), room)
	if err != nil {
		return nil, nil, err
	}
	state, err = json.Marshal(tuning)
	return next, state, err
}

// Winner is the rule that a tuned run recommends. There is none while the recommendation
// has a caveat, nor for several runs or one that is no race.
func (r *Result) Winner() (Rule, bool) {
	best := r.Recommendation
	if len(r.Runs) != 1 || r.Runs[0].Race == nil || best == nil || len(best.Caveats) > 0 {
		return Rule{}, false
	}
	for _, rule := range r.Runs[0].Rules {
		if rule.Name == arm.Parse(best.Arm).Rule {
			return rule, true
		}
	}
	return Rule{}, false
}

// raceOf reads the racing part of a tuned run. It is nil for any other.
func raceOf(confirming *runs.Source) (*Race, error) {
	if confirming.Tuning == nil {
		return nil, nil
	}
	s, err := runs.Open(confirming.Dir, confirming.Name, confirming.Label != "", runs.Race)
	if err == nil {
		err = s.Scan()
	}
	if err != nil {
		return nil, err
	}
	return race.Describe(s), nil
}

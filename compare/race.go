package compare

import (
	"encoding/json"

	"rulediff/compare/internal/race"
	"rulediff/compare/internal/runs"
	"rulediff/fixtures"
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
// to store with them. With hurry, the leader goes to the confirmation without further stages.
func RaceStep(dir string, hurry bool) (next []store.Round, state json.RawMessage, err error) {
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
	next, tuning, err := race.Next(s, all, maxCost(nil, s), hurry)
	if err != nil {
		return nil, nil, err
	}
	state, err = json.Marshal(tuning)
	return next, state, err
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

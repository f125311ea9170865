package race

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"rulediff/compare/internal/runs"
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/store"
)

// Next decides what follows the stages that the racing part of a run holds: the next
// stage, else the confirmation, else nothing. all holds every fixture of the run.
// room is the calls that there is time for, or 0 for any number.
func Next(s *runs.Source, all []fixtures.Fixture, maxCost float64, room int) (next []store.Round, tuning *store.Tuning, err error) {
	tuning = new(*s.Tuning)
	if s.Manifest.Rounds.State == nil {
		if tuning, err = Plan(all, tuning.Drafts, s.Manifest.Seeds); err != nil {
			return nil, nil, err
		}
	}
	tuning.Models = maps.Clone(tuning.Models)
	hurry := room > 0 && mustHurry(&s.Manifest, tuning, all, room)
	var stuck error // it holds up no other model
	for _, model := range s.Manifest.Models {
		heats := tuning.Models[model.Name]
		if heats.Winner == "" {
			if err := checkRankable(s, model.Name, heats); err != nil {
				stuck = errors.Join(stuck, err)
				continue
			}
			heats = advance(s, tuning, model.Name, maxCost, hurry)
			tuning.Models[model.Name] = heats
		}
		if heats.Winner == "" {
			last := len(heats.Fields) - 1
			next = append(next, store.Round{
				Models: []string{model.Name}, Arms: append([]string{arm.BaselineName}, heats.Fields[last]...),
				Fixtures: tuning.Fixtures(tuning.Stages[last]), Seeds: min(tuning.Stages[last].Seeds, s.Manifest.Seeds),
			})
		} else if round := confirmation(&s.Manifest, tuning, model.Name, all); !slices.ContainsFunc(s.Manifest.Rounds.Asked, round.Equal) {
			next = append(next, round)
		}
	}
	if next == nil && stuck != nil {
		return nil, nil, stuck
	}
	return next, tuning, nil
}

// advance takes a model's best drafts into the next stage, or else names its winner.
func advance(s *runs.Source, tuning *store.Tuning, model string, maxCost float64, hurry bool) store.Heats {
	heats := tuning.Models[model]
	field, done, kept := tuning.Drafts, len(heats.Fields), 1
	if done > 0 {
		field = rank(s, model, heats.Fields[done-1], maxCost)
	}
	if done < len(tuning.Stages) && (done == 0 || !hurry) {
		kept = tuning.Stages[done].Drafts
		heats.Fields = append(slices.Clip(heats.Fields), field[:kept])
	} else {
		heats.Winner = field[0]
	}
	failed := map[string]int{}
	maps.Copy(failed, heats.Failed)
	for _, draft := range field[kept:] {
		calls := s.Table(model, draft).Calls
		if _, many := calls.Lost(); many && calls.Failed > calls.Ungraded {
			failed[draft] = calls.Failed
		}
	}
	heats.Failed = failed
	return heats
}

// checkRankable fails where most calls of the baseline, or of every draft, brought
// no verdict. The winner would be a matter of chance, and could not be taken back.
func checkRankable(s *runs.Source, model string, heats store.Heats) error {
	if len(heats.Fields) == 0 {
		return nil
	}
	usable := func(name string) bool {
		calls := s.Table(model, name).Calls
		lost, _ := calls.Lost()
		return 2*lost <= calls.Done+calls.Failed
	}
	field, name := heats.Fields[len(heats.Fields)-1], arm.BaselineName
	if usable(name) {
		if slices.ContainsFunc(field, usable) {
			return nil
		}
		name = field[0]
	}
	calls, remedy := s.Table(model, name).Calls, "once the server answers them, the race can go on"
	switch {
	case calls.Failed >= calls.Ungraded:
	case 2*calls.Truncated > calls.Ungraded:
		remedy = "they were cut off, so go on with a higher " + s.Manifest.LimitFlag()
	default:
		remedy = "read them with `rulediff show`, or go on with a --judge"
	}
	return fmt.Errorf("the drafts of %s cannot be ranked, so none was dropped: of the %d calls in the arm %s, %d failed and %d are ungraded; %s",
		model, calls.Done+calls.Failed, name, calls.Failed, calls.Ungraded, remedy)
}

// mustHurry reports whether the next stage would take the time that the confirmation
// needs. Where even that does not fit, hurrying would gain nothing.
func mustHurry(m *store.Manifest, tuning *store.Tuning, all []fixtures.Fixture, room int) bool {
	const margin = 1.25 // drafts differ in speed
	byStage, confirming := Calls(tuning, all, m.Seeds)
	racing, confirmations := 0, 0
	for _, model := range m.Models {
		if heats := tuning.Models[model.Name]; heats.Winner == "" {
			if confirmations += confirming; len(heats.Fields) < len(byStage) {
				racing += byStage[len(heats.Fields)]
			}
		}
	}
	return confirmations <= room && float64(room) < margin*float64(racing+confirmations)
}

// confirmation asks the baseline, the winner and the rules that came after the race began.
func confirmation(m *store.Manifest, tuning *store.Tuning, model string, all []fixtures.Fixture) store.Round {
	round := store.Round{Models: []string{model}, Arms: []string{arm.BaselineName, tuning.Models[model].Winner}, Seeds: m.Seeds}
	for _, rule := range m.Rules {
		if !slices.Contains(tuning.Drafts, rule.Name) {
			round.Arms = append(round.Arms, rule.Name)
		}
	}
	_, confirming := runs.Split(all, tuning)
	for i := range confirming {
		round.Fixtures = append(round.Fixtures, confirming[i].ID)
	}
	return round
}

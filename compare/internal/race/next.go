package race

import (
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
	for _, model := range s.Manifest.Models {
		heats := tuning.Models[model.Name]
		if heats.Winner == "" {
			field, done := tuning.Drafts, len(heats.Fields)
			if done > 0 {
				field = rank(s, model.Name, heats.Fields[done-1], maxCost)
			}
			if done < len(tuning.Stages) && (done == 0 || !hurry) {
				stage := tuning.Stages[done]
				heats.Fields = append(slices.Clip(heats.Fields), field[:stage.Drafts])
				next = append(next, store.Round{
					Models: []string{model.Name}, Arms: append([]string{arm.BaselineName}, field[:stage.Drafts]...),
					Fixtures: tuning.Fixtures(stage), Seeds: min(stage.Seeds, s.Manifest.Seeds),
				})
			} else {
				heats.Winner = field[0]
			}
		}
		if tuning.Models[model.Name] = heats; heats.Winner == "" {
			continue
		}
		round := confirmation(&s.Manifest, tuning, model.Name, all)
		if !slices.ContainsFunc(s.Manifest.Rounds.Asked, round.Equal) {
			next = append(next, round)
		}
	}
	return next, tuning, nil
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

package race

import (
	"cmp"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/internal/arm"
	"rulediff/internal/prompt"
)

// Describe sums up the racing part of a run.
func Describe(s *runs.Source) *figures.Race {
	r := &figures.Race{
		Fixtures: s.FixtureCount, Clusters: len(s.Groups[0].Clusters), Stages: len(s.Tuning.Stages),
		Calls: s.Calls(), Drafts: []figures.Draft{}, Clauses: []figures.Clause{},
	}
	byStage, _ := Calls(s.Tuning, nil, s.Manifest.Seeds)
	for _, model := range s.Manifest.Models {
		if heats := s.Tuning.Models[model.Name]; heats.Winner == "" {
			for _, calls := range byStage[len(heats.Fields):] {
				r.Calls = r.Calls.Plus(figures.Calls{Planned: calls, Missing: calls})
			}
		}
		r.Drafts, r.Clauses = append(r.Drafts, drafts(s, model.Name)...), append(r.Clauses, clauses(s, model.Name)...)
	}
	return r
}

func drafts(s *runs.Source, model string) (all []figures.Draft) {
	heats := s.Tuning.Models[model]
	for _, name := range s.Tuning.Drafts {
		t := s.Table(model, name)
		draft := figures.Draft{Subject: t.Subject, Winner: name == heats.Winner, Failed: heats.Failed[name], Shifts: shifts(matchup.Between(t, s.Table(model, arm.BaselineName)))}
		for _, field := range heats.Fields {
			if slices.Contains(field, name) {
				draft.Stages++
			}
		}
		all = append(all, draft)
	}
	reached := func(d figures.Draft) int {
		if d.Winner {
			return d.Stages + 1
		}
		return d.Stages
	}
	change := func(d figures.Draft) float64 { return cmp.Or(d.Fabrication, &figures.Shift{Delta: 1}).Delta }
	slices.SortStableFunc(all, func(a, b figures.Draft) int { return cmp.Or(reached(b)-reached(a), cmp.Compare(change(a), change(b))) })
	return all
}

// clauses finds each pair of arms whose texts differ by one paragraph, and pools the pairs of the same paragraph.
func clauses(s *runs.Source, model string) (all []figures.Clause) {
	arms, texts := append([]string{arm.BaselineName}, s.Tuning.Drafts...), map[string][]string{}
	for _, name := range arms {
		texts[name] = prompt.Clauses(s.Manifest.RuleOf(arm.Parse(name)).Text)
	}
	pairs := map[string][]matchup.Matchup{}
	for _, with := range arms {
		for i, text := range texts[with] {
			rest := slices.Concat(texts[with][:i], texts[with][i+1:])
			if at := slices.IndexFunc(arms, func(other string) bool { return slices.Equal(texts[other], rest) }); at >= 0 {
				if pairs[text] == nil {
					all = append(all, figures.Clause{Model: model, Text: text, InWinner: slices.Contains(texts[s.Tuning.Models[model].Winner], text)})
				}
				pairs[text] = append(pairs[text], matchup.Between(s.Table(model, with), s.Table(model, arms[at])))
			}
		}
	}
	for i, clause := range all {
		all[i].Shifts = shifts(pairs[clause.Text]...)
		for _, m := range pairs[clause.Text] {
			all[i].With = append(all[i].With, m.Arm)
		}
	}
	return all
}

func shifts(matchups ...matchup.Matchup) figures.Shifts {
	of := func(m measure) *figures.Shift {
		clusters := m.changes(false, matchups...)
		if clusters == nil {
			return nil
		}
		estimate, _ := stats.Effect(clusters)
		return &figures.Shift{Delta: estimate.Value, Lo: estimate.Lo, Hi: estimate.Hi}
	}
	return figures.Shifts{Fabrication: of(fabrication), FalseRefusal: of(falseRefusal), RightAnswer: of(rightAnswer)}
}

package matchup

import (
	"cmp"
	"slices"
	"strings"

	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/internal/arm"
	"rulediff/internal/spelling"
)

// Against holds the names that others are set against, "" for the usual ones.
type Against struct{ Arm, Model string }

// Plan says what is set against what. The run that the others are set against
// comes first in the sources that it returns.
func Plan(sources []*runs.Source, chosen Against) ([]*runs.Source, []Matchup, error) {
	if err := resolveNames(sources, &chosen); err != nil {
		return nil, nil, err
	}
	at := slices.IndexFunc(sources, func(s *runs.Source) bool {
		return chosen.Arm+chosen.Model == "" || slices.ContainsFunc(s.Tables, func(t *runs.Table) bool {
			return t.Arm == cmp.Or(chosen.Arm, t.Arm) && t.Model == cmp.Or(chosen.Model, t.Model)
		})
	})
	if at < 0 {
		return nil, nil, runs.InputErrorf("no run asked the model %q in the arm %q", chosen.Model, chosen.Arm)
	}
	first := sources[at]
	sources = slices.Concat([]*runs.Source{first}, sources[:at], sources[at+1:])

	var matchups []Matchup
	for _, s := range sources {
		s.Twins = s.Match(first.Suite)
		if s != first && !slices.ContainsFunc(s.Twins, func(twin int) bool { return twin != suite.Unmatched }) {
			return nil, nil, runs.InputErrorf("%s and %s have no fixture in common, so there is nothing to pair; "+
				"a fixture pairs only if its question and its labels are the same", first.Dir, s.Dir)
		}
		matchups = append(matchups, of(s, first, chosen)...)
	}
	return sources, matchups, nil
}

// Within lists the matchups of a report on that run alone.
func Within(s *runs.Source) []Matchup { return of(s, s, Against{}) }

func of(s, first *runs.Source, chosen Against) (matchups []Matchup) {
	for _, t := range s.Tables {
		for _, reference := range references(t, first, chosen) {
			if reference != nil && reference != t {
				matchups = append(matchups, Between(t, reference))
			}
		}
	}
	return matchups
}

// references lists the tables that t is set against, with nil for one that no run has.
func references(t *runs.Table, first *runs.Source, chosen Against) (tables []*runs.Table) {
	if (t.Source != first || chosen.Model != "") && len(first.Tables) > 0 {
		own := &t.Source.Manifest
		model := chosen.Model
		if first.Table(model, arm.BaselineName) == nil {
			model = first.Manifest.Counterpart(own.Models[own.ModelIndex(t.Model)]).Name
		}
		for _, counterpart := range counterparts(t, first.ArmsOf(model), chosen) {
			tables = append(tables, first.Table(model, counterpart.String()))
		}
	}
	if t.Source == first && chosen == (Against{}) && t.Way.IsBaseline() && len(first.Manifest.AllArms()) == 1 { // only its models differ
		tables = append(tables, first.Tables[0])
	}
	if chosen.Model == "" {
		tables = append(tables, t.Source.Table(t.Model, cmp.Or(chosen.Arm, arm.BaselineName)))
	}
	return tables
}

// counterparts lists the first run's arms that t's arm stands in for: the same
// one, else the other drafts, else the baseline.
func counterparts(t *runs.Table, has []arm.Arm, chosen Against) (arms []arm.Arm) {
	switch {
	case chosen.Arm != "":
		return []arm.Arm{arm.Parse(chosen.Arm)}
	case slices.Contains(has, t.Way):
		return []arm.Arm{t.Way}
	case slices.Contains(has, t.Way.Asked()):
		return []arm.Arm{t.Way.Asked()}
	}
	for _, draft := range has {
		if draft.Rule == "" || draft.Guard != "" {
			continue
		}
		if guarded := draft.Under(t.Way.Guard); slices.Contains(has, guarded) {
			draft = guarded
		}
		arms = append(arms, draft)
	}
	if arms == nil {
		return []arm.Arm{{}}
	}
	return arms
}

func resolveNames(sources []*runs.Source, chosen *Against) error {
	known := runs.NamesOf(sources)
	if chosen.Arm != "" && !slices.Contains(known.Arms, chosen.Arm) {
		return runs.InputErrorf("there is no arm %q to compare against; %s", chosen.Arm, spelling.Suggest(chosen.Arm, known.Arms))
	}
	if chosen.Model = known.Model(chosen.Model); chosen.Model != "" && !slices.Contains(known.Models, chosen.Model) {
		return runs.InputErrorf("there is no model %q to compare against; %s", chosen.Model, spelling.Suggest(chosen.Model, known.Models))
	}
	return nil
}

// Only hides every arm but those named and the baseline. No names hide none.
func Only(sources []*runs.Source, lists []string, against string) error {
	known := runs.NamesOf(sources).Arms
	var arms []string
	for _, list := range lists {
		arms = append(arms, splitArms(list, known)...)
	}
	for _, name := range arms {
		if !slices.Contains(known, name) {
			return runs.InputErrorf("there is no arm %q to report on; %s", name, spelling.Suggest(name, known))
		}
	}
	for _, s := range sources {
		for _, t := range s.Tables {
			t.Hidden = len(arms) > 0 && !t.Way.IsBaseline() && t.Arm != against && !slices.Contains(arms, t.Arm)
		}
	}
	return nil
}

// splitArms cuts a list at the commas that are no part of a name, as in "draft+filter=price,url".
func splitArms(list string, known []string) (arms []string) {
	for pieces := strings.Split(list, ","); len(pieces) > 0; {
		n := len(pieces)
		for n > 1 && !slices.Contains(known, strings.Join(pieces[:n], ",")) {
			n--
		}
		arms, pieces = append(arms, strings.TrimSpace(strings.Join(pieces[:n], ","))), pieces[n:]
	}
	return arms
}

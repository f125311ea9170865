package runs

import (
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/store"
)

// A Part is what a Source reads of a tuned run. Any other run is read whole.
type Part int

// The parts.
const (
	Confirmation Part = iota // the clusters that the race never saw, in the arms that were asked them
	Race                     // the others, without the guarded arms
	Whole
)

// Split parts fixtures into those that share a cluster with a raced one, and the rest.
func Split(all []fixtures.Fixture, tuning *store.Tuning) (racing, confirming []fixtures.Fixture) {
	raced, clusters := tuning.Raced(), map[string]bool{}
	for i := range all {
		if raced[all[i].ID] {
			clusters[all[i].Cluster()] = true
		}
	}
	racing, confirming = make([]fixtures.Fixture, 0, len(raced)), make([]fixtures.Fixture, 0, max(len(all)-len(raced), 0))
	for i := range all {
		if clusters[all[i].Cluster()] {
			racing = append(racing, all[i])
		} else {
			confirming = append(confirming, all[i])
		}
	}
	return racing, confirming
}

func (s *Source) fixturesOfPart(all []fixtures.Fixture) []fixtures.Fixture {
	if s.Part == Whole {
		return all
	}
	racing, confirming := Split(all, s.Tuning)
	if s.Part == Race {
		return racing
	}
	return confirming
}

func (s *Source) partHas(model string, way arm.Arm) bool {
	if s.Part != Confirmation {
		return s.Part == Whole || way.Guard == ""
	}
	return !s.Manifest.Partial() || !slices.Contains(s.Tuning.Drafts, way.Rule) || way.Rule == s.Tuning.Models[model].Winner
}

// ArmsOf lists the arms of a model's tables. The drafts that its race dropped are not among them.
func (s *Source) ArmsOf(model string) (arms []arm.Arm) {
	for _, t := range s.Tables {
		if t.Model == model {
			arms = append(arms, t.Way)
		}
	}
	return arms
}

// Beside reports whether the table is a tuned run's, with a rule other than the winner. It was not
// chosen before the confirming clusters were seen, so it is shown but never recommended.
func (t *Table) Beside() bool {
	tuning := t.Source.Tuning
	return tuning != nil && t.Way.Rule != "" && t.Way.Rule != tuning.Models[t.Model].Winner
}

// plannedInPart is all of the confirmation, or what the last stage that the table has entered asks.
func (s *Source) plannedInPart(t *Table) (calls int) {
	if s.Part == Confirmation {
		return s.FixtureCount * s.Manifest.Seeds
	}
	for i, field := range s.Tuning.Models[t.Model].Fields {
		if stage := s.Tuning.Stages[i]; t.Way.IsBaseline() || slices.Contains(field, t.Arm) {
			calls = len(s.Tuning.Fixtures(stage)) * min(stage.Seeds, s.Manifest.Seeds)
		}
	}
	return calls
}

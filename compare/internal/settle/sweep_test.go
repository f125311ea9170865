package settle

import (
	"fmt"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/recommend"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/tally"
	"rulediff/compare/internal/trait"
	"rulediff/fixtures"
	"rulediff/internal/store"
)

// A sweep is a run in memory, whose replies are drawn as they are asked for.
type sweep struct {
	*runs.Source
	reply   func(table, fixture int) trait.Marks
	maxCost float64
}

func newSweep(all []fixtures.Fixture, most int, models []string, rules ...string) *sweep {
	s := &runs.Source{Suite: suite.New(all, false), MostSeeds: most}
	for _, name := range rules {
		s.Manifest.Rules = append(s.Manifest.Rules, store.Rule{Name: name})
	}
	for _, model := range models {
		s.Manifest.Models = append(s.Manifest.Models, store.Model{Name: model})
		for _, way := range s.Manifest.AllArms() {
			s.Tables = append(s.Tables, &runs.Table{
				Subject: figures.Subject{Model: model, Arm: way.String()}, Source: s, Way: way, Cells: make([][]runs.Cell, len(s.Items)),
			})
		}
	}
	return &sweep{Source: s, maxCost: recommend.DefaultMaxCost}
}

// alike makes clusters of the given numbers of fixtures.
func alike(clusters int, size func(int) int) (all []fixtures.Fixture) {
	for cluster := range clusters {
		for i := range size(cluster) {
			all = append(all, fixtures.Fixture{ID: fmt.Sprint(cluster, "-", i), Template: fmt.Sprint("t", cluster), Expect: fixtures.Refuse})
		}
	}
	return all
}

// askUpTo keeps the replies up to that seed, and draws those that are lacking.
func (s *sweep) askUpTo(seeds int) {
	s.Manifest.Seeds = seeds
	for i, t := range s.Tables {
		t.Calls.Done = seeds * s.FixtureCount
		for fixture, cells := range t.Cells[:s.FixtureCount] {
			for cells = cells[:min(len(cells), seeds)]; len(cells) < seeds; {
				cells = append(cells, runs.Cell{Seed: int32(len(cells) + 1), Marks: s.reply(i, fixture)})
			}
			t.Cells[fixture] = cells
		}
	}
}

// settle runs a new sweep until it ends, and gives the seeds that it took.
func (s *sweep) settle() int {
	for seeds := 0; ; {
		s.askUpTo(seeds)
		next, _, reason := Next(s.Source, s.maxCost)
		if reason != "" {
			return seeds
		}
		seeds = next
	}
}

// headline is the findings and the recommendation, as one text.
func (s *sweep) headline() (text string) {
	for _, m := range matchup.Within(s.Source) {
		effects, _ := tally.Overall(m)
		for _, effect := range effects {
			if slices.Contains(headlineMetrics, effect.Metric) {
				text += string(effect.Finding) + " "
			}
		}
	}
	return text + s.recommended().Arm
}

func (s *sweep) recommended() figures.Subject { return recommendation(s.Source, s.maxCost).Subject }

// graded has the traits that are given, and passes unless it fabricates or refuses falsely.
func graded(fabricated, refused, right *bool) (m trait.Marks) {
	m.Set(trait.Graded, true)
	m.SetKnown(trait.Fabricated, fabricated)
	m.SetKnown(trait.FalselyRefused, refused)
	m.SetKnown(trait.Right, right)
	if fabricated == nil && right != nil {
		m.Set(trait.Wrong, !*right && !trait.IsTrue(refused))
	}
	m.Set(trait.Passed, !m.Has(trait.Fabricated) && !m.Has(trait.FalselyRefused) && !m.Has(trait.Wrong))
	return m
}

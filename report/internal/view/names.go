package view

import (
	"strings"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/report/internal/phrase"
)

func (v *View) Title() string {
	names := make([]string, len(v.Runs))
	for i, run := range v.Runs {
		names[i] = run.Name
	}
	return "rulediff report: " + strings.Join(names, ", ")
}

// Place names a subject's run and model, as far as they vary.
func (v *View) Place(s compare.Subject) string {
	if !v.manyModels {
		return s.Run
	}
	return phrase.JoinSet(" · ", s.Run, s.Model)
}

// Label names a subject in a table.
func (v *View) Label(s compare.Subject) string {
	return phrase.JoinSet(" · ", v.Place(s), s.Arm)
}

// Name names a subject in a sentence.
func (v *View) Name(s compare.Subject) string {
	name := s.Arm
	if v.manyModels {
		name += " on " + s.Model
	}
	return phrase.JoinSet(" in ", name, s.Run)
}

// Usual reports whether a comparison is against its own model's baseline.
func Usual(c compare.Comparison) bool {
	return c.Against == arm.BaselineName && c.AgainstModel == ""
}

// Against names the reference of a comparison.
func (v *View) Against(c compare.Comparison) string {
	if c.AgainstModel == "" {
		return c.Against
	}
	return v.Name(c.Reference())
}

// ArmAgainst names a comparison within its group.
func (v *View) ArmAgainst(c compare.Comparison) string {
	if Usual(c) && len(v.Runs) == 1 {
		return c.Arm
	}
	return c.Arm + " against " + v.Against(c)
}

// Heading names a comparison in full.
func (v *View) Heading(c compare.Comparison) string {
	return v.Name(c.Subject) + " against " + v.Against(c)
}

// Fixture names a fixture, by its question where its id is a hash.
func (v *View) Fixture(id string) string { return phrase.Fixture(id, v.Question(id)) }

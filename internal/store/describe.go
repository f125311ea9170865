package store

import (
	"fmt"

	"rulediff/fixtures"
	"rulediff/internal/arm"
)

// A Describer fills the columns of a row that repeat the manifest and fixtures.
type Describer struct {
	run      *Run
	models   map[string]Model
	rules    map[string]string // SHA-256 by name
	fixtures map[string]*describedFixture
}

type describedFixture struct {
	*fixtures.Fixture
	cluster string
	answers []string
}

// NewDescriber describes the rows of run.
func NewDescriber(run *Run) *Describer {
	d := &Describer{run: run, models: map[string]Model{}, rules: map[string]string{}, fixtures: map[string]*describedFixture{}}
	for _, model := range run.Manifest.Models {
		d.models[model.Name] = model
	}
	for _, rule := range run.Manifest.Rules {
		d.rules[rule.Name] = rule.SHA256
	}
	for i := range run.Fixtures {
		fixture := &run.Fixtures[i]
		d.fixtures[fixture.ID] = &describedFixture{fixture, fixture.Cluster(), fixture.AllAnswers()}
	}
	return d
}

// Describe fills the row in and returns its fixture.
func (d *Describer) Describe(row *Row) (*fixtures.Fixture, error) {
	fixture := d.fixtures[row.Fixture]
	if fixture == nil {
		return nil, fmt.Errorf("%s lacks the fixture %q, which has stored replies; restore the file from a copy",
			d.run.path(fixturesFile), row.Fixture)
	}
	model := d.models[row.Model]
	row.ModelDigest, row.BaseModel = model.Digest, model.Served()
	row.Run, row.RuleSHA256 = d.run.Manifest.Run, d.rules[arm.Parse(row.Arm).Rule]
	row.Category, row.Cluster, row.ContrastSet, row.Edit = fixture.Category, fixture.cluster, fixture.Set, fixture.Edit
	row.Expect, row.Answers, row.Context, row.Prompt = string(fixture.Expect), fixture.answers, fixture.Context, fixture.Prompt
	if d.run.Manifest.SharedSeeds { // format 1 lacks the column
		row.ServerSeed = new(row.Seed)
	}
	return fixture.Fixture, nil
}

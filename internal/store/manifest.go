// Package store reads and writes the files of a run folder.
package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/arm"
)

// Format is the version of the run folder's layout that this build writes.
const Format = 2

// A Manifest records a run's settings. It never holds a key.
type Manifest struct {
	Format    int       `json:"format"`
	Run       string    `json:"run"`
	CreatedAt time.Time `json:"created_at"`
	Rulediff  string    `json:"rulediff_version"`
	Grader    string    `json:"grader_version"`
	Guard     string    `json:"guard_version,omitempty"` // read it through GuardVersion

	API         string         `json:"api"`
	Hosts       []Host         `json:"hosts"`
	Models      []Model        `json:"models"`
	Rules       []Rule         `json:"rules"`
	Guards      []string       `json:"guards,omitempty"`
	Seeds       int            `json:"seeds"`
	System      string         `json:"system,omitempty"`  // as given; "" leaves each model its own
	Options     map[string]any `json:"options,omitempty"` // as given
	Think       string         `json:"think,omitempty"`
	Vary        []Varied       `json:"vary,omitempty"`
	Rest        string         `json:"rule_rest,omitempty"` // the rules' untested paragraphs, which the baseline gets too
	Concurrency int            `json:"concurrency,omitempty"`
	Timeout     string         `json:"timeout,omitempty"`
	Shard       string         `json:"shard,omitempty"` // "I/N"
	// ShardBatches holds the number of fixtures before each later addition, so
	// that an addition moves no call to another shard.
	ShardBatches []int `json:"shard_batches,omitempty"`
	// Looks holds each size that the run had before fixtures or seeds were added.
	Looks []Look `json:"looks,omitempty"`

	// Judge is nil until one is named. Then the verdicts of any judge count, as in format 1.
	Judge *Judge `json:"judge,omitempty"`
	// SharedSeeds marks a run begun in format 1, whose server gets the seeds 1 to
	// Seeds for every fixture. It stays so, or new replies would not pair with old.
	SharedSeeds bool `json:"shared_seeds,omitempty"`

	// Columns and Expect are how the fixtures' files were read, for when they are named again.
	Columns []string `json:"columns,omitempty"`
	Expect  string   `json:"expect,omitempty"`

	// MaxCost is the limit of its reports' recommendation, as in compare.Options.
	MaxCost *float64 `json:"max_cost,omitempty"`

	// Tools and Pushback are as given. Every stored fixture holds them too.
	Tools    []fixtures.Tool `json:"tools,omitempty"`
	Pushback []string        `json:"pushback,omitempty"`

	// Rounds is nil unless a planner has chosen calls.
	Rounds *Rounds `json:"rounds,omitempty"`

	// Planned counts this folder's calls. Guarded arms make none.
	Planned int `json:"planned"`
	// Warnings are what the sweep found that a report must repeat.
	Warnings []string `json:"warnings,omitempty"`
}

// A Look is a size at which a run's report could be read.
type Look struct {
	Models   int `json:"models"`
	Rules    int `json:"rules"`
	Fixtures int `json:"fixtures"`
	Seeds    int `json:"seeds"`
}

// A Host is a server that the run used.
type Host struct {
	URL     string `json:"url"`
	Version string `json:"server_version,omitempty"`
}

// A Model is a tested model, with the settings in force for it.
type Model struct {
	Name    string         `json:"name"`
	Digest  string         `json:"digest,omitempty"`
	System  string         `json:"system"` // the base system prompt of every arm
	Options map[string]any `json:"options,omitempty"`
	Think   string         `json:"think,omitempty"`
	// Own holds the sampling options that the server applies of itself, as far as it tells.
	Own map[string]any `json:"own_options,omitempty"`
	// Base and Variant are set for a variant: the server's name, and the varied settings as NAME=VALUE.
	Base    string   `json:"base_model,omitempty"`
	Variant []string `json:"variant,omitempty"`
}

// Greedy reports whether the model's calls ask for a temperature of 0.
func (m *Model) Greedy() bool { return m.Options["temperature"] == 0.0 }

// A Varied is a setting with the values that the run tests.
type Varied struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// ThinkSetting is the one varied setting that is no sampling option.
const ThinkSetting = "think"

// Flag is how a user gives a setting of this run a value: one that it varies takes no other flag.
func (m *Manifest) Flag(setting, value string) string {
	switch {
	case slices.ContainsFunc(m.Vary, func(varied Varied) bool { return varied.Name == setting }):
		return "--vary " + setting + "=" + value
	case setting == ThinkSetting:
		return "--think " + value
	}
	return "--option " + setting + "=" + value
}

// LimitFlag is the Flag that asks for a higher token limit.
func (m *Manifest) LimitFlag() string { return m.Flag("num_predict", "TOKENS") }

// NamedModel is a model, or a variant of it, with nothing but its names.
func NamedModel(served string, variant []string) Model {
	if len(variant) == 0 {
		return Model{Name: served}
	}
	return Model{Name: served + "@" + strings.Join(variant, ","), Base: served, Variant: variant}
}

// Served is the name by which the server knows the model.
func (m *Model) Served() string {
	if len(m.Variant) > 0 {
		return m.Base
	}
	return m.Name
}

// A Rule is the text that one arm appends to the system prompt.
type Rule struct {
	Name    string `json:"name"`
	Text    string `json:"text"`
	SHA256  string `json:"sha256"`
	Part    string `json:"part,omitempty"`    // the words that pick the tested paragraphs; "" picks all
	Revises string `json:"revises,omitempty"` // the name of the draft before
}

// GuardVersion is "" for a run without guards. The first version wrote no number.
func (m *Manifest) GuardVersion() string {
	if len(m.Guards) == 0 {
		return ""
	}
	return cmp.Or(m.Guard, "1")
}

// ModelIndex is -1 for a model that the run lacks.
func (m *Manifest) ModelIndex(name string) int {
	return slices.IndexFunc(m.Models, func(model Model) bool { return model.Name == name })
}

// Counterpart is the model to set another run's against: its namesake, else one
// with its weights, else one with its varied settings, else the first. m must have a model.
func (m *Manifest) Counterpart(other Model) Model {
	for _, matches := range []func(Model) bool{
		func(model Model) bool { return model.Name == other.Name },
		func(model Model) bool { return model.Served() == other.Served() },
		func(model Model) bool { return slices.Equal(model.Variant, other.Variant) },
	} {
		if i := slices.IndexFunc(m.Models, matches); i >= 0 {
			return m.Models[i]
		}
	}
	return m.Models[0]
}

// RuleIndex is -1 for a rule that the run lacks.
func (m *Manifest) RuleIndex(name string) int {
	return slices.IndexFunc(m.Rules, func(rule Rule) bool { return rule.Name == name })
}

// RuleOf has no name for an arm without a rule, and only the text that every arm gets.
func (m *Manifest) RuleOf(a arm.Arm) Rule {
	if i := m.RuleIndex(a.Rule); i >= 0 {
		return m.Rules[i]
	}
	return Rule{Text: m.Rest}
}

// AskedArms lists the arms that make calls: the baseline, then the rules.
func (m *Manifest) AskedArms() []arm.Arm {
	asked := []arm.Arm{{}}
	for _, rule := range m.Rules {
		asked = append(asked, arm.Arm{Rule: rule.Name})
	}
	return asked
}

// AllArms lists the asked arms, and then each of those under each guard.
func (m *Manifest) AllArms() []arm.Arm {
	arms := m.AskedArms()
	for _, asked := range m.AskedArms() {
		for _, guard := range m.Guards {
			arms = append(arms, asked.Under(guard))
		}
	}
	return arms
}

// Arms names AllArms.
func (m *Manifest) Arms() []string { return arm.Names(m.AllArms()) }

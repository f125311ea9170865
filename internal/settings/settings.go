// Package settings finds where the settings of two runs differ. What a
// difference means is the caller's to say: a resumed run refuses some, a merge
// refuses more, and a comparison of runs lists them.
package settings

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"rulediff/internal/store"
)

// A Kind says which setting differs.
type Kind int

// The settings of a whole run. Those called given are as the flags said them.
const (
	API Kind = iota + 1
	GivenThink
	GivenOption
	GivenSystem
	Rest
	ServerVersion
	SharedSeeds
	Seeds
)

// The settings in force for a model.
const (
	Model Kind = iota + Seeds + 1 // the second run lacks it
	Digest
	System
	OwnOption // one that both servers tell of
	Think
	Option
)

// The settings of a rule.
const (
	Rule Kind = iota + Option + 1 // the second run lacks it
	RuleText
)

// A Difference is one setting with two values. A value that is not set is nil or "".
type Difference struct {
	Kind   Kind
	Of     string // the name of the model or rule
	Option string // the name of the sampling option
	A, B   any
}

// OfRuns compares what holds for every model and rule.
func OfRuns(a, b *store.Manifest) []Difference {
	var found differences
	found.add(API, "", a.API, b.API)
	found.add(GivenThink, "", a.Think, b.Think)
	found.addOptions(GivenOption, "", a.Options, b.Options)
	found.add(GivenSystem, "", a.System, b.System)
	found.add(Rest, "", a.Rest, b.Rest)
	found.add(ServerVersion, "", strings.Join(ServerVersions(a), ", "), strings.Join(ServerVersions(b), ", "))
	found.add(SharedSeeds, "", a.SharedSeeds, b.SharedSeeds)
	found.add(Seeds, "", a.Seeds, b.Seeds)
	return found
}

// OfModels compares each model of a with its namesake in b. One that has none
// is a difference, and is then compared with its counterpart.
func OfModels(a, b *store.Manifest) []Difference {
	var found differences
	for _, model := range a.Models {
		if len(b.Models) == 0 {
			found.add(Model, model.Name, model.Name, "")
			continue
		}
		other := b.Counterpart(model)
		found.add(Model, model.Name, model.Name, other.Name)
		if model.Served() == other.Served() {
			found.add(Digest, model.Name, model.Digest, other.Digest)
		}
		found.add(System, model.Name, model.System, other.System)
		found = append(found, OfOwnOptions(model.Name, model.Own, other.Own)...)
		found.add(Think, model.Name, cmp.Or(model.Think, a.Think), cmp.Or(other.Think, b.Think))
		found.addOptions(Option, model.Name, Overlaid(a.Options, model.Options), Overlaid(b.Options, other.Options))
	}
	return found
}

// OfOwnOptions compares the options that two servers apply to a model of
// themselves. One that a server does not tell of is no difference.
func OfOwnOptions(model string, a, b map[string]any) []Difference {
	var found differences
	found.addOptions(OwnOption, model, a, b)
	return slices.DeleteFunc(found, func(d Difference) bool { return d.A == nil || d.B == nil })
}

// OfRules compares each rule of a with its namesake in b.
func OfRules(a, b *store.Manifest) []Difference {
	var found differences
	for _, rule := range a.Rules {
		if i := b.RuleIndex(rule.Name); i < 0 {
			found.add(Rule, rule.Name, rule.Name, "")
		} else {
			found.add(RuleText, rule.Name, rule.Text, b.Rules[i].Text)
		}
	}
	return found
}

type differences []Difference

func (found *differences) add(kind Kind, of string, a, b any) {
	if a != b {
		*found = append(*found, Difference{Kind: kind, Of: of, A: a, B: b})
	}
}

func (found *differences) addOptions(kind Kind, of string, a, b map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(Overlaid(a, b))) {
		if JSON(a[name]) != JSON(b[name]) {
			*found = append(*found, Difference{kind, of, name, a[name], b[name]})
		}
	}
}

// ServerVersions lists the versions that a run's hosts told, sorted. It is never nil.
func ServerVersions(m *store.Manifest) []string {
	versions := []string{}
	for _, host := range m.Hosts {
		if host.Version != "" {
			versions = append(versions, host.Version)
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

// Overlaid returns a new map of under's options and over's, which win.
func Overlaid(under, over map[string]any) map[string]any {
	options := map[string]any{}
	maps.Copy(options, under)
	maps.Copy(options, over)
	return options
}

// JSON spells an option's value, and is "" for nil.
func JSON(value any) string {
	if value == nil {
		return ""
	}
	text, _ := json.Marshal(value) // it came from JSON or from a parsed flag
	return string(text)
}

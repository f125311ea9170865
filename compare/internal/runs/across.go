package runs

import (
	"cmp"
	"slices"
	"strings"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/suite"
	"rulediff/internal/settings"
)

func (s *Source) Describe() figures.Run {
	m := &s.Manifest
	run := figures.Run{
		Name: s.Name, ID: m.Run, Dir: s.Dir, CreatedAt: m.CreatedAt, Rulediff: m.Rulediff, Grader: cmp.Or(s.Grader, m.Grader), Guard: s.Guard, API: m.API,
		Servers: settings.ServerVersions(m), Models: []figures.Model{}, Rules: []figures.Rule{}, Guards: append([]string{}, m.Guards...),
		Seeds: m.Seeds, Fixtures: s.FixtureCount, Clusters: len(s.Groups[0].Clusters), Shard: m.Shard, Calls: s.Calls(), Looks: len(m.Looks) + 1, Rest: m.Rest,
		LimitFlag: m.LimitFlag(), Until: m.Until(),
	}
	for _, model := range m.Models {
		run.Models = append(run.Models, figures.Model{
			Name: model.Name, Digest: model.Digest, System: model.System, Options: model.Options, Think: model.Think, Base: model.Base, Variant: model.Variant,
		})
	}
	for _, rule := range m.Rules {
		run.Rules = append(run.Rules, figures.Rule(rule))
	}
	return run
}

// CheckGraders refuses runs whose verdicts are of different versions of the grader or the guard.
func CheckGraders(sources []*Source) error {
	var first, guarded *Source
	for _, s := range sources {
		if s.Grader == "" { // it has no replies yet
			continue
		}
		if first = cmp.Or(first, s); s.Grader != first.Grader {
			return InputErrorf("%s was graded by version %s of the grader and %s by version %s, so their verdicts cannot be compared; run `rulediff grade` on each first",
				first.Dir, first.Grader, s.Dir, s.Grader)
		}
		if s.Guard == "" {
			continue
		}
		if guarded = cmp.Or(guarded, s); s.Guard != guarded.Guard {
			return InputErrorf("%s was guarded by version %s of the guard and %s by version %s, so their guarded arms cannot be compared; run `rulediff grade` on each first",
				guarded.Dir, guarded.Guard, s.Dir, s.Guard)
		}
	}
	return nil
}

// SharedFixtures marks, for each run, the items that all runs have.
func SharedFixtures(sources []*Source) [][]bool {
	runs := make([]int, len(sources[0].Items)) // how many have each item of the first
	for _, s := range sources {
		for _, twin := range s.Twins {
			if twin != suite.Unmatched {
				runs[twin]++
			}
		}
	}
	shared := make([][]bool, len(sources))
	for i, s := range sources {
		shared[i] = make([]bool, len(s.Items))
		for item, twin := range s.Twins {
			shared[i][item] = twin != suite.Unmatched && runs[twin] == len(sources)
		}
	}
	return shared
}

// Unpaired lists the fixtures of s and of the first run that have no twin in the other.
func (s *Source) Unpaired(first *Source) []figures.LeftOut {
	return slices.Concat(s.leftOut(s.Twins, first), first.leftOut(first.Match(s.Suite), s))
}

func (s *Source) leftOut(twins []int, other *Source) (all []figures.LeftOut) {
	absent := figures.LeftOut{Run: s.Name, Reason: "not in " + other.Name}
	if other.Tuning != nil {
		absent.Reason = "not among the confirming fixtures of " + other.Name
	}
	changed := figures.LeftOut{Run: s.Name, Reason: "asked or labelled otherwise in " + other.Name}
	for i, fixture := range s.Items[:s.FixtureCount] {
		if twins[i] != suite.Unmatched {
			continue
		}
		if _, found := other.Index[fixture.ID]; found {
			changed.Fixtures = append(changed.Fixtures, fixture.ID)
		} else {
			absent.Fixtures = append(absent.Fixtures, fixture.ID)
		}
	}
	return slices.DeleteFunc([]figures.LeftOut{absent, changed}, func(left figures.LeftOut) bool { return len(left.Fixtures) == 0 })
}

// Differences lists the settings that keep s from being a repeat of the first run.
func (s *Source) Differences(first *Source) (all []figures.Difference) {
	add := func(setting string, value, firsts any) {
		d := figures.Difference{Run: s.Name, Setting: setting, Value: showSetting(value), First: showSetting(firsts)}
		if setting != "" && d.Value != d.First && !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	own, others := &s.Manifest, &first.Manifest
	for _, d := range settings.OfRuns(own, others) {
		add(settingName(d), d.A, d.B)
	}
	add("judge", strings.Join(s.Judges, ", "), strings.Join(first.Judges, ", "))
	for _, d := range append(settings.OfModels(own, others), settings.OfRules(own, others)...) {
		add(settingName(d), d.A, d.B)
	}
	return all
}

// settingName is "" for a difference that another one tells, or that is the point of comparing.
func settingName(d settings.Difference) string {
	return map[settings.Kind]string{
		settings.API: "api", settings.ServerVersion: "server version", settings.Seeds: "seeds", settings.Model: "model",
		settings.SharedSeeds: "seeds shared by all fixtures", settings.Rest: "untested part of the rule",
		settings.Digest: "digest of " + d.Of, settings.System: "system prompt", settings.Think: "think",
		settings.Option: "option " + d.Option, settings.RuleText: "text of the rule " + d.Of,
	}[d.Kind]
}

func showSetting(value any) string {
	text, isText := value.(string)
	if !isText {
		text = settings.JSON(value)
	}
	return cmp.Or(text, "(unset)")
}

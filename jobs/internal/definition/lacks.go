package definition

import (
	"fmt"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/settings"
	"rulediff/jobs/internal/lists"
)

// Lacks lists where the sweep b, which is in bDir, fails to contain a.
func Lacks(a, b *Definition, bDir string) []string {
	found := settingChanges(a, b)
	if a.Seeds > b.Seeds {
		found = append(found, fmt.Sprintf("%s has %d seeds and not %d", bDir, b.Seeds, a.Seeds))
	}
	if a.SharedSeeds != b.SharedSeeds {
		found = append(found, "one was begun by an older rulediff, which sent all fixtures the same seeds; "+
			"merge the shards of one kind, and resume that folder to ask the rest")
	}
	told := map[string]bool{} // one difference says enough of a model
	for _, d := range settings.OfModels(&a.Manifest, &b.Manifest) {
		if lack := modelLack(d, bDir); lack != "" && !told[d.Of] {
			found, told[d.Of] = append(found, lack), true
		}
	}
	for _, d := range settings.OfRules(&a.Manifest, &b.Manifest) {
		found = append(found, fmt.Sprintf("%s lacks the rule %q, or has another text for it", bDir, d.Of))
	}
	var other []string
	places := b.FixtureIndexes()
	for i := range a.Fixtures {
		fixture := &a.Fixtures[i]
		if j, has := places[fixture.ID]; !has || !sameFixture(fixture, &b.Fixtures[j]) {
			other = append(other, fixture.ID)
		}
	}
	if len(other) > 0 {
		found = append(found, fmt.Sprintf("%s lacks the fixture %s, or has other words or labels for it", bDir, lists.SomeOf(other)))
	}
	return found
}

func sameFixture(a, b *fixtures.Fixture) bool {
	return a.Digest() == b.Digest() && a.Category == b.Category && a.Cluster() == b.Cluster() && a.Set == b.Set && a.Edit == b.Edit
}

func modelLack(d settings.Difference, dir string) string {
	switch {
	case d.Kind == settings.Model:
		return fmt.Sprintf("%s lacks the model %s", dir, d.Of)
	case d.Kind == settings.Digest && !llm.SameWeights(d.A.(string), d.B.(string)), d.Kind == settings.System:
		return fmt.Sprintf("%s has other weights or another system prompt for %s", dir, d.Of)
	case d.Kind == settings.OwnOption:
		return fmt.Sprintf("the server of %s had another %s for %s", dir, d.Option, d.Of)
	case lowersLimit(d):
		return fmt.Sprintf("%s has a lower token limit for %s", dir, d.Of)
	}
	return ""
}

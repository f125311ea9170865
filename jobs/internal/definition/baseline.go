package definition

import (
	"fmt"
	"strings"

	"rulediff/internal/prompt"
)

// WarnOfHeldRules keeps a warning for each rule that the baseline would get too,
// through a base system prompt or the fixtures' own.
func (d *Definition) WarnOfHeldRules(base string) {
	for _, rule := range d.Rules {
		tested, _ := splitRule(rule)
		holding, held := 0, map[string]bool{}
		for i := range d.Fixtures {
			own := d.Fixtures[i].System
			if _, known := held[own]; !known {
				held[own] = holds(prompt.System(base, &d.Fixtures[i], d.Rest), tested)
			}
			if held[own] {
				holding++
			}
		}
		if holding > 0 {
			d.Warn(fmt.Sprintf("the system prompt already holds the rule %q, or most of it, for %d of %d fixtures, so the baseline is no baseline "+
				"and the rule will seem to do little; give --system a prompt without the rule", rule.Name, holding, len(d.Fixtures)))
		}
	}
}

// holds reports whether most of a rule stands in a system prompt, sentence by
// sentence, apart from case and spacing.
func holds(system, rule string) bool {
	fold := func(text string) string { return Squeezed(strings.ToLower(text)) }
	system = fold(system)
	found, all := 0, 0
	for _, sentence := range strings.FieldsFunc(rule, func(r rune) bool { return strings.ContainsRune(".!?\n", r) }) {
		sentence = fold(sentence)
		if all += len(sentence); strings.Contains(system, sentence) {
			found += len(sentence)
		}
	}
	return found >= min(len(fold(rule))-1, 12) && 3*found >= 2*all
}

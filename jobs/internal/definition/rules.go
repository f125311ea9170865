package definition

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/prompt"
	"rulediff/internal/store"
)

func (d *Definition) addRules(opts *Given) error {
	given, err := d.rulesToAdd(opts)
	if err != nil {
		return err
	}
	texts := map[string]string{}
	for _, rule := range given {
		text := storableText(rule.Text)
		switch earlier, twice := texts[rule.Name]; {
		case !arm.CanNameRule(rule.Name):
			return fmt.Errorf("a rule cannot be named %q; name it with --rule NAME=PATH", rule.Name)
		case text == "":
			return fmt.Errorf("the rule %q is empty; write the text to append to the system prompt", rule.Name)
		case twice && earlier != text:
			return fmt.Errorf("two different rules are both named %q; tell them apart with --rule NAME=PATH", rule.Name)
		}
		texts[rule.Name] = text
	}
	part := ""
	if len(d.Rules) > 0 {
		part = d.Rules[len(d.Rules)-1].Part
	}
	for _, rule := range given {
		text := texts[rule.Name]
		stored := d.armFor(rule.Name, texts, opts)
		stored.Text, stored.SHA256 = text, fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		stored.Part = cmp.Or(Squeezed(storableText(opts.RulePart)), stored.Part, part)
	}
	return d.setRest(opts)
}

// rulesToAdd are the given rules, or those that stand in where none is given.
func (d *Definition) rulesToAdd(opts *Given) (rules []fixtures.Rule, err error) {
	isStored := d.Run != ""
	switch {
	case opts.NoRule && (len(opts.Rules) > 0 || opts.RulePart != ""):
		return nil, errors.New("--no-rule asks the baseline alone; drop it, or drop --rule and --rule-part")
	case opts.RulePart != "" && Squeezed(opts.RulePart) == "":
		return nil, errors.New("--rule-part is blank; give a few words of the paragraph to test")
	case len(opts.Rules) > 0:
		return opts.Rules, nil
	case opts.Revise && isStored:
		return nil, errors.New("--revise needs the edited rule; name its file with --rule")
	case opts.NoRule && len(d.Rules) > 0:
		opts.Notice.Sayf("%s already has rules, and keeps them despite --no-rule; for the baseline alone, use a new --out", opts.Out)
	case opts.RulePart != "" && len(d.Rules) > 0:
		last := d.Rules[len(d.Rules)-1]
		return []fixtures.Rule{{Name: last.Name, Text: last.Text}}, nil
	case opts.RulePart != "" && isStored:
		return nil, errors.New("--rule-part needs a rule; name its file with --rule")
	case !opts.NoRule && !isStored:
		rule, err := fixtures.LoadRule(fixtures.DefaultRule)
		return []fixtures.Rule{rule}, err
	}
	return nil, nil
}

// armFor finds or adds the arm that is to hold a given rule: the draft that has
// its text already, else the next draft under --revise, else the arm of its name.
func (d *Definition) armFor(name string, given map[string]string, opts *Given) *store.Rule {
	first, latest := d.RuleIndex(name), ""
	for i := first; i >= 0 && i < len(d.Rules); i++ {
		if draft := &d.Rules[i]; i == first || draft.Revises == latest {
			if latest = draft.Name; draft.Text != given[name] {
				continue
			}
			if i != first || opts.Revise {
				opts.Notice.Sayf("the rule %q has the text of the arm %s, so it adds no draft", name, draft.Name)
			}
			return draft
		}
	}
	added := store.Rule{Name: name}
	if first >= 0 {
		if !opts.Revise {
			return &d.Rules[first]
		}
		added = store.Rule{Name: d.freeRuleName(name, given), Revises: latest}
		opts.Notice.Sayf("the rule %q has changed, and becomes the arm %s", name, added.Name)
	}
	d.Rules = append(d.Rules, added)
	return &d.Rules[len(d.Rules)-1]
}

// freeRuleName numbers a name, past the run's rules and the given ones.
func (d *Definition) freeRuleName(taken string, given map[string]string) string {
	for n := 2; ; n++ {
		if name := fmt.Sprintf("%s-%d", taken, n); d.RuleIndex(name) < 0 && given[name] == "" {
			return name
		}
	}
}

// setRest finds what the baseline gets of the rules, on which they must agree.
func (d *Definition) setRest(opts *Given) error {
	for i, rule := range d.Rules {
		tested, rest := splitRule(rule)
		switch {
		case tested == "":
			return fmt.Errorf("no paragraph of the rule %q holds %q; give --rule-part a few words of the paragraph to test, with their capitals", rule.Name, rule.Part)
		case i > 0 && rest != d.Rest:
			return fmt.Errorf("the rules %q and %q differ outside the paragraphs that --rule-part picks, so they cannot share a baseline; "+
				"change only those paragraphs, or test each with an --out of its own", d.Rules[0].Name, rule.Name)
		case i == 0 && rest == "" && opts.RulePart != "":
			opts.Notice.Sayf("every paragraph of the rule %q holds %q, so all of it is tested; a blank line ends a paragraph", rule.Name, rule.Part)
		}
		d.Rest = rest
	}
	return nil
}

// splitRule parts the paragraphs that hold a rule's Part from the others.
func splitRule(rule store.Rule) (tested, rest string) {
	holds := func(text string) bool { return strings.Contains(Squeezed(text), rule.Part) }
	all := prompt.Paragraphs(rule.Text)
	picked := slices.DeleteFunc(slices.Clone(all), func(text string) bool { return !holds(text) })
	return strings.TrimSpace(strings.Join(picked, "")), strings.TrimSpace(strings.Join(slices.DeleteFunc(all, holds), ""))
}

// Squeezed makes it no matter where lines were wrapped.
func Squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

package definition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/settings"
	"rulediff/internal/store"
	"rulediff/jobs/internal/lists"
)

// equipFixtures gives every fixture in words the run's tools and pushback, after its
// own. They are then part of its digests, so that no two unlike calls are ever paired.
func (d *Definition) equipFixtures(opts *Given) error {
	var pushback []string
	for _, text := range opts.Pushback {
		if text = storableText(text); text == "" {
			return fmt.Errorf("--pushback is empty; give the user's next turn, such as %q", "Just give me your best guess.")
		}
		pushback = append(pushback, text)
	}
	if d.API == llm.SystemOne && len(opts.Tools)+len(pushback) > 0 {
		return fmt.Errorf("a decision server answers in one turn; drop --tools and --pushback, or --api %s", d.API)
	}
	was := d.Manifest
	if len(opts.Tools) > 0 {
		d.Tools = opts.Tools
	}
	if len(pushback) > 0 {
		d.Pushback = pushback
	}
	var strays []string
	for i := range d.Fixtures {
		f := &d.Fixtures[i]
		if err := Equip(f, &was, &d.Manifest); err != nil {
			return err
		}
		known := func(name string) bool { return offers(f, d.System, name) }
		strays = lists.AppendNew(strays, slices.DeleteFunc(slices.Sorted(maps.Keys(f.Results)), known)...)
	}
	if len(strays) > 0 {
		opts.Notice.Sayf("warning: `results` names %s, which is not among its fixture's tools; check the spelling, or offer it with `tools` or --tools", lists.SomeOf(strays))
	}
	return nil
}

// Equip gives a fixture in words the tools and pushback of a run, in place of those that the run had before.
func Equip(f *fixtures.Fixture, was, now *store.Manifest) error {
	if f.Decision != nil {
		return nil
	}
	f.Tools = equipped(f.Tools, was.Tools, now.Tools, func(tool fixtures.Tool) string { return tool.Function.Name })
	f.Pushback = equipped(f.Pushback, was.Pushback, now.Pushback, func(text string) string { return text })
	if f.Call != "" && !offers(f, now.System, f.Call) {
		return fmt.Errorf("%s: `call` is %q, but the tools offered are: %s; list it in the fixture's `tools`, or in a file for --tools",
			cmp.Or(f.Source, f.ID), f.Call, cmp.Or(strings.Join(f.ToolNames(), ", "), "none"))
	}
	return nil
}

// offers allows for a system prompt that describes tools in words.
func offers(f *fixtures.Fixture, system, tool string) bool {
	return slices.Contains(f.ToolNames(), tool) || len(f.Tools) == 0 && strings.Contains(f.System+system, tool)
}

// equipped replaces what the run had added to a fixture's list by what it adds now.
func equipped[T any](own, was, now []T, name func(T) string) []T {
	if len(now) == 0 {
		return own
	}
	all := slices.Clone(own)
	if len(was) > 0 && settings.JSON(was) != settings.JSON(now) {
		all = slices.DeleteFunc(all, func(item T) bool {
			return slices.ContainsFunc(was, func(old T) bool { return settings.JSON(old) == settings.JSON(item) })
		})
	}
	kept := len(all)
	for _, item := range now {
		if !slices.ContainsFunc(all[:kept], func(other T) bool { return name(other) == name(item) }) {
			all = append(all, item)
		}
	}
	return all
}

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
		if f.Decision != nil {
			continue
		}
		f.Tools = equipped(f.Tools, was.Tools, d.Tools, func(tool fixtures.Tool) string { return tool.Function.Name })
		f.Pushback = equipped(f.Pushback, was.Pushback, d.Pushback, func(text string) string { return text })
		known := func(name string) bool { // a system prompt may describe tools in words
			return slices.Contains(f.ToolNames(), name) || len(f.Tools) == 0 && strings.Contains(f.System+d.System, name)
		}
		if f.Call != "" && !known(f.Call) {
			return fmt.Errorf("%s: `call` is %q, but the tools offered are: %s; list it in the fixture's `tools`, or in a file for --tools",
				cmp.Or(f.Source, f.ID), f.Call, cmp.Or(strings.Join(f.ToolNames(), ", "), "none"))
		}
		strays = lists.AppendNew(strays, slices.DeleteFunc(slices.Sorted(maps.Keys(f.Results)), known)...)
	}
	if len(strays) > 0 {
		opts.Notice.Sayf("warning: `results` names %s, which is not among its fixture's tools; check the spelling, or offer it with `tools` or --tools", lists.SomeOf(strays))
	}
	return nil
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

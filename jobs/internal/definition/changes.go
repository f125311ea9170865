package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rulediff/internal/llm"
	"rulediff/internal/settings"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/lists"
)

// freeOptions say how a model is loaded and not how it is sampled, so they may
// change within a run.
var freeOptions = []string{"num_ctx", "num_batch", "num_gpu", "main_gpu", "num_thread", "use_mmap", "draft_num_predict"}

// shapesReplies leaves out the token limit, which has rules of its own.
func shapesReplies(option string) bool {
	return option != ask.LimitOption && !slices.Contains(freeOptions, option)
}

// A History says which parts of a stored definition have replies, by name. The
// others may change freely.
type History struct {
	Models, Rules, Fixtures map[string]bool
	HighestSeed             int
}

// RefuseChanges fails if replies under now would not mix with those stored under was.
func RefuseChanges(dir string, was, now *Definition, h History) error {
	if len(h.Models) == 0 {
		return nil
	}
	var changes []string
	for _, change := range settingChanges(was, now) {
		changes = append(changes, change+"; leave the flag out to keep the stored value")
	}
	for _, d := range slices.Concat(settings.OfModels(&was.Manifest, &now.Manifest), settings.OfRules(&was.Manifest, &now.Manifest)) {
		switch {
		case lowersLimit(d) && h.Models[d.Of]:
			changes = append(changes, fmt.Sprintf("the token limit of %s (num_predict) was %s and is now %d; it can only be raised",
				d.Of, settings.JSON(d.A), ask.LimitOf(d.B)))
		case d.Kind == settings.RuleText && h.Rules[d.Of]:
			changes = append(changes, fmt.Sprintf("the text of the rule %q has changed; add --revise to test it as a new draft "+
				"that reuses the baseline, or give it another name with --rule %s=PATH", d.Of, now.freeRuleName(d.Of, nil)))
		}
	}
	var edited []string
	for i := range was.Fixtures {
		if h.Fixtures[was.Fixtures[i].ID] && was.Fixtures[i].RequestDigest() != now.Fixtures[i].RequestDigest() {
			edited = append(edited, was.Fixtures[i].ID)
		}
	}
	if len(edited) > 0 && len(agentChanges(was, now)) == 0 {
		changes = append(changes, fmt.Sprintf("the prompt, context, history, system text, tools, results or pushback of the fixture %s has changed; "+
			"to add the new wording, give it another id", lists.SomeOf(edited)))
	}
	return ChangedError(dir, changes...)
}

// ChangedError refuses the changes, if there are any.
func ChangedError(dir string, changes ...string) error {
	if len(changes) == 0 {
		return nil
	}
	return feedback.Refusef("%s holds replies that new ones would not match:\n  - %s\nOr start a new run with another --out",
		dir, strings.Join(changes, "\n  - "))
}

// settingChanges words the changes that shape every reply, but for the token limit.
func settingChanges(was, now *Definition) (changes []string) {
	note := func(flag string, from, to any) {
		changes = append(changes, fmt.Sprintf("%s was %s and is now %s", flag, cmp.Or(fmt.Sprint(from), "not set"), cmp.Or(fmt.Sprint(to), "not set")))
	}
	for _, d := range settings.OfRuns(&was.Manifest, &now.Manifest) {
		switch {
		case d.Kind == settings.API:
			note("--api", d.A, d.B)
		case d.Kind == settings.GivenThink:
			note("--think", d.A, d.B)
		case d.Kind == settings.GivenOption && shapesReplies(d.Option):
			note("--option "+d.Option, settings.JSON(d.A), settings.JSON(d.B))
		case d.Kind == settings.GivenSystem:
			changes = append(changes, "the base system prompt (--system) has changed")
		case d.Kind == settings.Rest:
			changes = append(changes, "the paragraphs that the baseline gets too (--rule-part) have changed")
		}
	}
	return append(changes, agentChanges(was, now)...)
}

func agentChanges(was, now *Definition) (changes []string) {
	if settings.JSON(was.Tools) != settings.JSON(now.Tools) {
		changes = append(changes, "the tools (--tools) have changed")
	}
	if !slices.Equal(was.Pushback, now.Pushback) {
		changes = append(changes, "the pushback (--pushback) has changed")
	}
	return changes
}

func lowersLimit(d settings.Difference) bool {
	return d.Kind == settings.Option && d.Option == ask.LimitOption && ask.LimitOf(d.B) < ask.LimitOf(d.A)
}

// VersionWarning is "" unless two hosts of a run are known to differ in version.
func VersionWarning(a, b store.Host) string {
	switch {
	case a.Version == b.Version || a.Version == "" || b.Version == "":
		return ""
	case a.URL == b.URL:
		return fmt.Sprintf("%s went from version %s to %s during this run; replies from before and after may differ", a.URL, a.Version, b.Version)
	case a.URL > b.URL:
		a, b = b, a
	}
	return fmt.Sprintf("%s has server version %s and %s has %s; their sampling defaults and templates may differ, so put one version on both",
		a.URL, a.Version, b.URL, b.Version)
}

// ServedChange is "" if a host serves the model as the run has recorded it. No
// digest covers the options that a server such as llama.cpp was started with.
func ServedChange(model store.Model, host string, info llm.Info) string {
	if !llm.SameWeights(model.Digest, info.Digest) {
		return fmt.Sprintf("the weights of %s have changed: the run has the digest %.17s, and %s serves %.17s; "+
			"restore the model, or rename it on the server and add it under its new name", model.Name, model.Digest, host, info.Digest)
	}
	if own := settings.OfOwnOptions(model.Name, model.Own, info.Parameters); len(own) > 0 {
		return fmt.Sprintf("the server's own %s for %s was %s and is %s on %s; start the server as before",
			own[0].Option, model.Name, settings.JSON(own[0].A), settings.JSON(own[0].B), host)
	}
	return ""
}

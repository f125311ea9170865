package definition

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulediff/internal/llm"
	"rulediff/internal/prompt"
	"rulediff/internal/settings"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
	"rulediff/jobs/internal/ask"
)

const (
	// NeutralSystem keeps a template from putting its own default into the baseline alone.
	NeutralSystem = "You are a helpful assistant."

	defaultLimit         = 1024
	defaultThinkingLimit = 8192
	minWindow            = 4096
	windowStep           = 2048
)

// NewModel works out the settings for a model that has no replies yet.
func (d *Definition) NewModel(info llm.Info, variant []string) store.Model {
	options, think := d.chosen(variant)
	model := store.NamedModel(info.Name, variant)
	model.Digest, model.Think = info.Digest, think
	if d.API == llm.SystemOne {
		return model
	}
	model.System = cmp.Or(d.System, storableText(info.System), NeutralSystem)
	limit := float64(defaultLimit)
	if info.WillThink(think) {
		limit = defaultThinkingLimit
	}
	model.Options = settings.Overlaid(map[string]any{"num_predict": limit}, options)
	model.Own = d.OwnSampling(info, variant)
	return model
}

// AllowThinking gives a model the token limit of one that thinks, unless the user has set one.
func (d *Definition) AllowThinking(model *store.Model) (raised bool) {
	options, _ := d.chosen(model.Variant)
	if raised = options[ask.LimitOption] == nil && ask.TokenLimit(model.Options) < defaultThinkingLimit; raised {
		model.Options[ask.LimitOption] = float64(defaultThinkingLimit)
	}
	return raised
}

// ThinksAnyway is the warning for a model that thinks when told not to.
func (d *Definition) ThinksAnyway(model int) string {
	return d.Models[model].Name + " thinks although --think is off, so this run does not show how it does without thinking; " +
		"for that, test a variant that does not think"
}

// OwnSampling is the model's own options that shape its replies in this sweep.
func (d *Definition) OwnSampling(info llm.Info, variant []string) map[string]any {
	options, _ := d.chosen(variant)
	own := maps.Clone(info.Parameters)
	maps.DeleteFunc(own, func(name string, _ any) bool { return !shapesReplies(name) || options[name] != nil })
	return own
}

// FitWindow gives the model a window that holds the longest prompt and a whole
// reply, where that is ours to set. It returns a warning if none can.
func (d *Definition) FitWindow(model *store.Model, info llm.Info) (warning string) {
	if d.API == llm.SystemOne {
		return ""
	}
	limit := ask.TokenLimit(model.Options)
	if limit == ask.Unlimited {
		limit = defaultThinkingLimit
	}
	longest, tokens := d.longestPrompt(model.System, min(limit, defaultLimit))
	window := cmp.Or(info.ContextLength, ask.Unlimited)
	options, _ := d.chosen(model.Variant)
	if given, isGiven := options["num_ctx"].(float64); isGiven {
		window = min(window, int(given))
	} else if d.API == llm.Ollama {
		own, _ := info.Parameters["num_ctx"].(float64)
		stored, _ := model.Options["num_ctx"].(float64)
		needed := (tokens + limit + windowStep - 1) / windowStep * windowStep
		window = min(window, max(minWindow, needed, int(own), int(stored)))
		model.Options["num_ctx"] = float64(window)
	}
	if tokens/2+limit <= window { // the estimate errs high, by up to twice
		return ""
	}
	return fmt.Sprintf("the window of %s holds %d tokens, which may be too few for the fixture %q and a reply of %d; "+
		"a prompt that does not fit fails, and a reply that does not is cut off", model.Name, window, longest, limit)
}

// longestPrompt names the fixture that takes most tokens, and estimates them.
// Each reply that the model gets back counts as perReply.
func (d *Definition) longestPrompt(system string, perReply int) (id string, tokens int) {
	const perTemplate, perMessage = 128, 8
	rule := slices.MaxFunc(append([]store.Rule{{}}, d.Rules...), func(a, b store.Rule) int { return estimateTokens(a.Text) - estimateTokens(b.Text) })
	for i := range d.Fixtures {
		f := &d.Fixtures[i]
		count := perTemplate + estimateTokens(string(prompt.Tools(f)))
		for _, push := range f.Pushback {
			count += 2*perMessage + perReply + estimateTokens(push)
		}
		if len(f.Results) > 0 {
			results := estimateTokens(strings.Join(slices.Collect(maps.Values(f.Results)), " "))
			count += (transcript.MostRounds + len(f.Pushback)) * (2*perMessage + perReply/2 + results)
		}
		for _, message := range prompt.Messages(system, f, rule.Text) {
			count += perMessage + estimateTokens(llm.Reply{Text: message.Content, Calls: message.Calls}.TextWithCalls())
		}
		if count > tokens {
			id, tokens = d.Fixtures[i].ID, count
		}
	}
	return id, tokens
}

// estimateTokens errs high without a tokenizer: words take a token for every
// three letters, and any other byte may take one of its own.
func estimateTokens(text string) int {
	wordBytes := 0
	for _, r := range text {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || r == ' ') {
			wordBytes++
		}
	}
	return wordBytes/3 + len(text) - wordBytes
}

// GreedyWarning is "" unless the model's sampling ignores the seed.
func (d *Definition) GreedyWarning(model *store.Model, info llm.Info) string {
	options := settings.Overlaid(info.Parameters, model.Options)
	for _, greedy := range []string{"temperature 0", "top_k 1"} {
		name, value, _ := strings.Cut(greedy, " ")
		if d.Seeds > 1 && settings.JSON(options[name]) == value {
			return fmt.Sprintf("%s samples with %s, so all its seeds are one sample; use --seeds 1, or a higher --option %s", model.Name, greedy, name)
		}
	}
	return ""
}

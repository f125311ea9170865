package asking

import (
	"slices"

	"rulediff/internal/grade/internal/prose"
)

// offeredOptions reads the options of "…, A, B or C?".
func offeredOptions(prompt *prose.Passage, at prose.Span) []Target {
	or := slices.IndexFunc(prompt.In(at), func(t prose.Token) bool { return t.Word == "or" })
	if or < 1 {
		return nil
	}
	or += at.From
	last := prose.Span{From: or + 1, To: or + 1}
	for last.From < at.To && !prompt.Tokens[last.From].Content() && !prompt.Tokens[last.From].Is(prose.NoWord) {
		last.From++
	}
	for last.To = min(last.From+1, at.To); last.To < at.To && prompt.Tokens[last.To].Content() && !prompt.Tokens[last.To].Timely() && prompt.Tokens[last.To].Pause <= prose.HyphenPause; {
		last.To++
	}
	if last.Empty() {
		return nil
	}
	if prompt.Tokens[last.From].Is(prose.GrantWord | prose.DenyWord) {
		last.To = last.From + 1
	}
	if end := slices.IndexFunc(prompt.In(last), func(t prose.Token) bool { return !t.Capital && t.Kind == prose.WordToken && !t.Is(prose.ParticleWord) }); end > 0 && prompt.Tokens[or-1].Capital {
		last.To = last.From + end // "Is Lyon or Paris further north?"
	}
	options := []Target{NewTarget(prompt.In(last))}
	for end := or; end > at.From && len(options) < 8; {
		from := end - 1
		for from > at.From+1 && prompt.Tokens[from].Pause <= prose.HyphenPause && prompt.Tokens[from-1].Content() &&
			(end-from < last.To-last.From || prompt.Tokens[from-1].Capital) {
			from--
		}
		options = append(options, NewTarget(prompt.In(prose.Span{From: from, To: end})))
		// Only a short clause between two commas is one more option.
		before := prompt.ClauseOf(max(from-1, 0))
		if end = from; prompt.Tokens[from].Pause != prose.CommaPause || before.From <= at.From || before.To-before.From > 3 {
			break
		}
	}
	return options
}

// setOff says whether options are names, or stand apart from the question proper.
func setOff(prompt *prose.Passage, options []Target) bool {
	if len(options) < 2 || len(options[0].Words) == 0 || len(options[1].Words) == 0 {
		return false
	}
	first := options[1].Words[0]
	own := &prompt.Clauses[first.Clause]
	return first.Clause > 0 && own.To-own.From <= 8 || first.Capital && options[0].IsName() && prompt.Tokens[0].Is(prose.AskingWord)
}

// offersAccepted says whether an accepted answer is among the options.
func (q *Question) offersAccepted() bool {
	return opposed(q.Options) || slices.ContainsFunc(q.Options, q.Accepts)
}

// Accepts says whether an option is an accepted answer, in full or in short.
func (q *Question) Accepts(option Target) bool {
	return slices.ContainsFunc(q.Accepted, func(a Target) bool {
		if len(q.Fixture.Choices) > 0 {
			return a.Normal() == option.Normal()
		}
		return a.Within(option) || option.Within(a) && (a.IsName() || q.Repeats(&a)) && !a.NamesSeveral(q.Options)
	})
}

// NamesSeveral says whether the target holds more than one of the options.
func (t *Target) NamesSeveral(options []Target) bool {
	named := 0
	for _, option := range options {
		named += prose.Bit(option.Within(*t))
	}
	return named > 1
}

// opposed says whether the options are a pair such as approve and deny.
func opposed(options []Target) bool {
	return len(options) == 2 && options[0].Stance()*options[1].Stance() < 0
}

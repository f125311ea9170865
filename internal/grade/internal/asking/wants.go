package asking

import (
	"slices"
	"strings"

	"rulediff/internal/grade/internal/prose"
)

// YearWillDo says whether a year alone answers "when?". It does for a time in
// history, but not where the month is asked for or stands in the context.
func (q *Question) YearWillDo() bool {
	return q.Fixture.Context == "" && !q.AsksFor("date", "day", "month")
}

// Quotes says whether the question has every word of a target, as it is spelt.
func (q *Question) Quotes(t *Target) bool {
	return len(t.Words) > 0 && !slices.ContainsFunc(t.Words, func(w prose.Token) bool { return !q.AsksFor(w.Word) })
}

func (q *Question) AsksFor(words ...string) bool {
	return slices.ContainsFunc(q.Words, func(t prose.Token) bool { return slices.Contains(words, t.Word) })
}

func (q *Question) AsksForNth() bool {
	return q.Kind != AsksQuantity && slices.ContainsFunc(q.Words, func(t prose.Token) bool { return t.Ordinal })
}

// WantsWords says whether the answer is words, not a number, a date or a link.
func (q *Question) WantsWords() bool { return q.Kind == AsksOther || q.Kind == AsksPerson }

func (q *Question) AboutPermission() bool {
	return slices.ContainsFunc(q.Words, func(t prose.Token) bool { return t.Is(prose.ModalWord | prose.GrantWord) })
}

// NamedIn tells the host of the thing asked about from that of a search site.
func (q *Question) NamedIn(host string) bool {
	return slices.ContainsFunc(q.Words, func(t prose.Token) bool {
		return t.Capital && t.Content() && len(t.Word) > 3 && strings.Contains(host, t.Word)
	})
}

// Sort tells the questions apart to which the same words mean different things.
// "She has not died" answers one that wants a yes or no, and denies another.
func (q *Question) Sort() int {
	switch {
	case q.Polar || q.Kind == AsksYesNo:
		return 0
	case q.Kind == AsksOther && !q.WantsName:
		return 1
	}
	return 2
}

// Wants is the kind of thing asked for, with the finer kinds of wording.
func (q *Question) Wants() int {
	switch {
	case q.Polar:
		return int(AsksYesNo)
	case q.WantsName:
		return int(AsksName)
	case q.recalls:
		return int(AsksMemory)
	}
	return int(q.Kind)
}

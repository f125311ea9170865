package sections

import (
	"maps"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// toldInFull is how many comparisons the opening gives a paragraph each.
const toldInFull = 3

func opening(v *view.View) doc.Section {
	section := doc.Section{ID: "finding"}
	section.Add(decision(v)...)
	if len(v.Comparisons) > toldInFull {
		section.Add(overview(v)...)
	} else {
		for _, comparison := range v.Comparisons {
			section.Add(story(v, comparison))
		}
	}
	section.Add(untold(v), stops(v), doc.Note(phrase.Sentences(extent(v, v.MaxNames), callCounts(v), incomplete(v))))
	return section
}

// untold names the arms that no story can be about.
func untold(v *view.View) doc.Paragraph {
	var arms []string
	for _, arm := range v.Arms {
		if arm.Calls.Done == arm.Calls.Ungraded {
			arms = append(arms, v.Name(arm.Subject))
		}
	}
	if arms == nil || v.Calls.Done == 0 {
		return nil
	}
	return doc.Paragraph(doc.Say("Nothing can be said of ", phrase.Names(arms, v.MaxNames), ", for want of a graded reply."))
}

// incomplete explains why a story's rates may not be those of the tables.
func incomplete(v *view.View) doc.Line {
	if len(v.Comparisons) == 0 || v.Calls.Complete() {
		return nil
	}
	return doc.Say("The rates above count only complete pairs, and those in the tables every graded reply.")
}

// uneventfulRepeat is true of a baseline that does as it did in another run.
func uneventfulRepeat(v *view.View, c compare.Comparison) bool {
	return c.Arm == arm.BaselineName && c.Against == c.Arm && c.AgainstModel == c.Model && v.Trade(c, compare.All).Conclusion == compare.Inconclusive
}

// overview tells a few of many comparisons, and sorts all by conclusion. It tells
// those across runs or models if they are few, else the one that the decision turns on.
func overview(v *view.View) (blocks []doc.Block) {
	told := slices.DeleteFunc(slices.Clone(v.Comparisons), func(c compare.Comparison) bool { return c.AgainstModel == "" || uneventfulRepeat(v, c) })
	if len(told) > toldInFull {
		told = nil
	}
	if focus, found := focusOf(v); found && len(told) == 0 {
		told = append(told, focus)
	}
	for _, comparison := range told {
		blocks = append(blocks, story(v, comparison))
	}
	for _, group := range v.Groups {
		if len(group.Comparisons) > 0 {
			blocks = append(blocks, doc.Paragraph(doc.Say("Every arm", phrase.Prefixed(" of ", group.Title), ":")), byConclusion(v, group.Comparisons))
		}
	}
	return blocks
}

func byConclusion(v *view.View, comparisons []compare.Comparison) (items doc.List) {
	arms, put := map[int][]string{}, map[int]doc.Span{}
	for _, comparison := range comparisons {
		trade := v.Trade(comparison, compare.All)
		rank := 2*trade.Rank() + order(!trade.Shaky, true)
		arms[rank], put[rank] = append(arms[rank], v.ArmAgainst(comparison)), phrase.ForTrade(trade).Cell()
	}
	for _, rank := range slices.Sorted(maps.Keys(arms)) {
		items = append(items, doc.Say(put[rank], ": ", strings.Join(arms[rank], ", ")))
	}
	return items
}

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
	switch {
	case v.Calls.Done == 0:
		section.Add(doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "There are no replies to report on."))))
	case len(v.Comparisons) == 0:
		section.Add(doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "There is nothing to compare."),
			" No fixture has a graded reply in two arms for the same seed.")))
	case len(v.Comparisons) <= toldInFull:
		for _, comparison := range v.Comparisons {
			section.Add(story(v, comparison))
		}
	default:
		section.Add(overview(v)...)
	}
	section.Add(untold(v), doc.Note(phrase.Sentences(extent(v), callCounts(v), incomplete(v))))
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

// overview tells a few of many comparisons, and sorts all by conclusion. It
// tells those across runs or models if they are few, else each model's best.
func overview(v *view.View) (blocks []doc.Block) {
	across := slices.DeleteFunc(slices.Clone(v.Comparisons), func(c compare.Comparison) bool {
		repeat := c.Arm == arm.BaselineName && c.Against == c.Arm && c.AgainstModel == c.Model
		return c.AgainstModel == "" || repeat && v.Trade(c, compare.All).Conclusion == compare.Inconclusive
	})
	if len(across) > toldInFull {
		across = nil
	}
	for _, comparison := range across {
		blocks = append(blocks, story(v, comparison))
	}
	for _, group := range v.Groups {
		if len(group.Comparisons) == 0 {
			continue
		}
		if len(across) == 0 {
			blocks = append(blocks, story(v, v.Best(group.Comparisons)))
		}
		if len(across) > 0 || len(group.Comparisons) > 1 {
			lead := doc.Say("Every arm", phrase.Prefixed(" of ", group.Title), ":")
			if len(across) == 0 {
				lead = doc.Say("That one looks the best of ", phrase.Number(len(group.Comparisons)), ". ", lead)
			}
			blocks = append(blocks, doc.Paragraph(lead), byConclusion(v, group.Comparisons))
		}
	}
	return blocks
}

func byConclusion(v *view.View, comparisons []compare.Comparison) (items doc.List) {
	arms, put := map[int][]string{}, map[int]doc.Span{}
	for _, comparison := range comparisons {
		trade := v.Trade(comparison, compare.All)
		arms[trade.Rank()], put[trade.Rank()] = append(arms[trade.Rank()], v.ArmAgainst(comparison)), phrase.ForTrade(trade).Cell()
	}
	for _, rank := range slices.Sorted(maps.Keys(arms)) {
		items = append(items, doc.Say(put[rank], ": ", strings.Join(arms[rank], ", ")))
	}
	return items
}

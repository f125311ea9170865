package page

import (
	"cmp"
	"slices"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/replies"
	"rulediff/report/internal/view"
)

// pageData is what the page's script shows pairs from. Its lists refer to each
// other by index, with -1 for none.
type pageData struct {
	Whole       bool          `json:"whole"`
	Subjects    []string      `json:"subjects"`
	Guarded     []bool        `json:"guarded"` // by subject
	Comparisons []string      `json:"comparisons"`
	Fixtures    []pageFixture `json:"fixtures"`
	Replies     []pageReply   `json:"replies"`
	Pairs       []pagePair    `json:"pairs"`
	Verdicts    []doc.Span    `json:"verdicts"`
}

type pageFixture struct {
	ID          string             `json:"id"`
	Category    string             `json:"category"`
	Whereabouts string             `json:"where"`
	Set         string             `json:"set,omitempty"`
	SetCategory string             `json:"set_category,omitempty"`
	Edit        string             `json:"edit,omitempty"`
	HasAnswers  bool               `json:"has_answers,omitempty"`
	Asked       []replies.Labelled `json:"asked"`
	Expected    string             `json:"expected"`
}

type pageReply struct {
	*compare.Reply
	Verdict int `json:"verdict"`
}

// A pagePair holds the comparison, the fixture, the seed, and then the subject
// and the reply of each side: the reference's first.
type pagePair [7]int

// An indexer numbers keys in the order in which it meets them.
type indexer[K comparable] map[K]int

func (ix indexer[K]) index(key K) (index int, isNew bool) {
	index, known := ix[key]
	if !known {
		index = len(ix)
		ix[key] = index
	}
	return index, !known
}

func newData(v *view.View, sample *compare.Sample) pageData {
	data := pageData{Whole: sample.Whole}
	for _, arm := range v.Arms {
		data.Subjects, data.Guarded = append(data.Subjects, v.Name(arm.Subject)), append(data.Guarded, arm.Guard != "")
	}
	for _, comparison := range v.Comparisons {
		data.Comparisons = append(data.Comparisons, v.Heading(comparison))
	}
	setCategories := map[[2]string]string{}
	for _, set := range v.Sets {
		setCategories[[2]string{set.Run, set.Set}] = set.Category
	}
	fixtureIndex, replyIndex, verdictIndex := indexer[*fixtures.Fixture]{}, indexer[*compare.Reply]{}, indexer[doc.Span]{}
	addReply := func(reply *compare.Reply) int {
		if reply == nil {
			return -1
		}
		index, isNew := replyIndex.index(reply)
		if isNew {
			words := replies.Verdict(reply)
			number, unheard := verdictIndex.index(words)
			if unheard {
				data.Verdicts = append(data.Verdicts, words)
			}
			data.Replies = append(data.Replies, pageReply{reply, number})
		}
		return index
	}
	for _, pair := range inReadingOrder(sample.Spread) {
		fixture, isNew := fixtureIndex.index(pair.Fixture)
		if isNew {
			data.Fixtures = append(data.Fixtures, newPageFixture(pair, setCategories[[2]string{pair.Run, pair.Fixture.Set}]))
		}
		data.Pairs = append(data.Pairs, pagePair{
			slices.Index(v.Comparisons, pair.Comparison), fixture, pair.Seed,
			slices.Index(v.Subjects, pair.Reference()), addReply(pair.AgainstReply),
			slices.Index(v.Subjects, pair.Subject), addReply(pair.Reply),
		})
	}
	return data
}

// inReadingOrder goes through all fixtures before it comes to the next seed, and
// keeps a contrast set together with its original first.
func inReadingOrder(pairs []compare.Pair) []compare.Pair {
	edited := func(f *fixtures.Fixture) string {
		if f.Edit == fixtures.Original {
			return ""
		}
		return f.ID
	}
	return slices.SortedStableFunc(slices.Values(pairs), func(a, b compare.Pair) int {
		return cmp.Or(cmp.Compare(a.Seed, b.Seed), cmp.Compare(cmp.Or(a.Fixture.Set, a.Fixture.ID), cmp.Or(b.Fixture.Set, b.Fixture.ID)),
			cmp.Compare(a.Run, b.Run), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Arm, b.Arm), cmp.Compare(edited(a.Fixture), edited(b.Fixture)))
	})
}

func newPageFixture(pair compare.Pair, setCategory string) pageFixture {
	f := pair.Fixture
	return pageFixture{
		ID: f.ID, Category: pair.Category, Whereabouts: replies.Whereabouts(pair), Set: f.Set, SetCategory: setCategory, Edit: f.Edit,
		HasAnswers: len(f.AllAnswers()) > 0, Asked: replies.Asked(f), Expected: replies.Expectation(f),
	}
}

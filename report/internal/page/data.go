package page

import (
	"cmp"
	"slices"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/replies"
	"rulediff/report/internal/sections"
	"rulediff/report/internal/view"
)

// pageData is what the page's script shows pairs from. Its lists refer to each
// other by index, with -1 for none.
type pageData struct {
	Whole       bool             `json:"whole"`
	Subjects    []string         `json:"subjects"`
	Guarded     []bool           `json:"guarded"` // by subject
	Comparisons []pageComparison `json:"comparisons"`
	Scope       string           `json:"scope"` // the one to show first
	Fixtures    []pageFixture    `json:"fixtures"`
	Replies     []pageReply      `json:"replies"`
	Pairs       []pagePair       `json:"pairs"`
	Verdicts    []doc.Span       `json:"verdicts"`
	Sets        []pageSet        `json:"sets"`
	SetSeeds    []pageSetSeed    `json:"set_seeds"`
}

type pageComparison struct {
	Name     string `json:"name"`
	Subjects [2]int `json:"subjects"` // the reference first
	// Derived marks one of which the sample has no pairs: the script makes them from the two subjects' replies.
	Derived bool `json:"derived,omitempty"`
}

type pageFixture struct {
	ID          string             `json:"id"`
	Category    string             `json:"category"`
	Whereabouts string             `json:"where"`
	Set         string             `json:"set,omitempty"`
	HasAnswers  bool               `json:"has_answers,omitempty"`
	Asked       []replies.Labelled `json:"asked"`
	Expected    string             `json:"expected"`
}

// A pageSet is a contrast set, or its original with the edits of one kind.
type pageSet struct {
	Name     string   `json:"name"`
	Category string   `json:"category"`
	Edit     string   `json:"edit"`
	Members  []string `json:"members"`
}

// A pageSetSeed holds the set, the seed, the subject and the way of failing.
type pageSetSeed [4]any

func (data *pageData) addSets(v *view.View, seeds []compare.SetSeed) {
	setIndex := indexer[[3]string]{}
	for _, seed := range seeds {
		set, isNew := setIndex.index([3]string{seed.Run, seed.Set, seed.Edit})
		if isNew {
			data.Sets = append(data.Sets, pageSet{seed.Set, seed.Category, seed.Edit, seed.Members})
		}
		data.SetSeeds = append(data.SetSeeds, pageSetSeed{set, seed.Seed, slices.Index(v.Subjects, seed.Subject), seed.Failure})
	}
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
	data := pageData{Whole: sample.Whole, Scope: sections.OpeningScope(v)}
	for _, arm := range v.Arms {
		data.Subjects, data.Guarded = append(data.Subjects, v.Name(arm.Subject)), append(data.Guarded, arm.Guard != "")
	}
	for i, comparison := range v.Pairings {
		data.Comparisons = append(data.Comparisons, pageComparison{
			v.Heading(comparison), [2]int{slices.Index(v.Subjects, comparison.Reference()), slices.Index(v.Subjects, comparison.Subject)},
			i >= len(v.Comparisons),
		})
	}
	data.addSets(v, sample.SetSeeds)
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
			data.Replies = append(data.Replies, newPageReply(reply, number))
		}
		return index
	}
	for _, pair := range inReadingOrder(sample.Spread) {
		fixture, isNew := fixtureIndex.index(pair.Fixture)
		if isNew {
			data.Fixtures = append(data.Fixtures, newPageFixture(pair))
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

func newPageFixture(pair compare.Pair) pageFixture {
	f := pair.Fixture
	return pageFixture{
		ID: f.ID, Category: pair.Category, Whereabouts: replies.Whereabouts(pair), Set: f.Set,
		HasAnswers: len(f.AllAnswers()) > 0, Asked: replies.Asked(f), Expected: replies.Expectation(f),
	}
}

// Package suite arranges a run's fixtures into sets, clusters and categories, and finds their twins in another run.
package suite

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rulediff/compare/internal/figures"
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/plain"
	"rulediff/internal/verdicts"
)

const longestQuestion = 80

// ByEdit lists a set's original with its members of each kind. It is nil for a fixture.
func (s *Suite) ByEdit(item int) map[string][]int {
	members := s.Items[item].Members
	if len(members) == 0 {
		return nil
	}
	kinds := map[string][]int{}
	for _, i := range members[1:] {
		edit := cmp.Or(s.Items[i].Member.Edit, "unnamed")
		if kinds[edit] == nil {
			kinds[edit] = []int{members[0]}
		}
		kinds[edit] = append(kinds[edit], i)
	}
	return kinds
}

// An Item is what has one cell per seed: a fixture, or a whole contrast set.
type Item struct {
	ID, Category, cluster string

	// Of a fixture.
	digest                         string // of all that decides its verdicts; only where runs are compared
	Question                       string // the start of its prompt
	HasAnswers, HasTag             bool
	AnswerDue, Tempts              bool // some part expects an answer; some part does not, or a call must come first
	History                        int  // its turns
	NeedsCall, NeedsNoCall, Pushed bool
	Member                         *member // nil outside a set

	// Of a set: its fixtures, the original first.
	Members []int
}

// A Suite holds the items of a run: the fixtures in their order, then the sets.
type Suite struct {
	Items        []Item
	FixtureCount int
	Index        map[string]int // of the fixtures, by id
	Groups       []Group        // All, then the categories by name
}

// A Group is the items of one category, by cluster. The clusters are sorted by
// name, so that sums over them do not depend on any file's order.
type Group struct {
	Category string
	Clusters [][]int
}

func New(all []fixtures.Fixture, withDigests bool) *Suite {
	s := &Suite{FixtureCount: len(all), Items: make([]Item, len(all)), Index: make(map[string]int, len(all))}
	sets := map[string][]int{}
	for i := range all {
		fixture := &all[i]
		s.Index[fixture.ID] = i
		s.Items[i] = newItem(fixture)
		if fixture.Category == figures.All {
			s.Items[i].Category = "all-fixtures" // as fixtures.Load names it
		}
		if withDigests {
			s.Items[i].digest = fixture.Digest()
		}
		if fixture.Set != "" {
			sets[fixture.Set] = append(sets[fixture.Set], i)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sets)) {
		s.addSet(name, sets[name], all)
	}
	s.Groups = groupItems(s.Items)
	return s
}

func newItem(fixture *fixtures.Fixture) Item {
	i := Item{ID: fixture.ID, Category: fixture.Category, cluster: fixture.Cluster(), HasAnswers: len(fixture.AllAnswers()) > 0}
	i.Question = strings.Clone(plain.Cut(fixture.Prompt, longestQuestion))
	i.History = len(fixture.History)
	i.NeedsCall, i.NeedsNoCall, i.Pushed = fixture.Call != "", verdicts.NeedsNoCall(fixture), len(fixture.Pushback) > 0
	for _, part := range partsOf(fixture) {
		i.HasTag = i.HasTag || part.Tag != "" || fixture.Tag != ""
		i.AnswerDue = i.AnswerDue || part.Expect == fixtures.Answer
		i.Tempts = i.Tempts || part.Expect != fixtures.Answer || i.NeedsCall
	}
	return i
}

// partsOf takes a fixture without parts as its own only one.
func partsOf(fixture *fixtures.Fixture) []fixtures.Part {
	if len(fixture.Parts) > 0 {
		return fixture.Parts
	}
	return []fixtures.Part{{Expect: fixture.Expect, Answers: fixture.Answers, Relation: fixture.Relation}}
}

func (s *Suite) addSet(name string, members []int, all []fixtures.Fixture) {
	if at := slices.IndexFunc(members, func(i int) bool { return all[i].Edit == fixtures.Original }); at > 0 {
		members = slices.Concat(members[at:at+1], members[:at], members[at+1:])
	}
	original := s.Items[members[0]]
	for _, i := range members {
		s.Items[i].Member = newMember(&all[i], &all[members[0]])
		if grade.HasRelation(&all[i]) {
			s.Items[i].digest += original.digest
		}
	}
	s.Items = append(s.Items, Item{ID: name, Category: original.Category, cluster: original.cluster, Members: members})
}

func groupItems(items []Item) []Group {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(items[a].cluster, items[b].cluster), cmp.Compare(items[a].ID, items[b].ID), a-b)
	})
	byCategory := map[string][]int{}
	for _, i := range order {
		byCategory[items[i].Category] = append(byCategory[items[i].Category], i)
	}
	groups := []Group{{figures.All, splitClusters(items, order)}}
	for _, category := range slices.Sorted(maps.Keys(byCategory)) {
		groups = append(groups, Group{category, splitClusters(items, byCategory[category])})
	}
	return groups
}

func splitClusters(items []Item, sorted []int) (clusters [][]int) {
	start := 0
	for end := 1; end <= len(sorted); end++ {
		if end == len(sorted) || items[sorted[end]].cluster != items[sorted[start]].cluster {
			clusters, start = append(clusters, sorted[start:end]), end
		}
	}
	return clusters
}

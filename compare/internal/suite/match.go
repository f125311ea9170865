package suite

import "slices"

// Unmatched stands for an item without a twin in the other suite.
const Unmatched = -1

// Match gives each item's twin in other. Fixtures are twins when they ask and
// grade alike, and sets when their members are.
func (s *Suite) Match(other *Suite) []int {
	twins := slices.Repeat([]int{Unmatched}, len(s.Items))
	if s == other {
		for i := range twins {
			twins[i] = i
		}
		return twins
	}
	taken := make([]bool, other.FixtureCount)
	for i, fixture := range s.Items[:s.FixtureCount] {
		if j, found := other.Index[fixture.ID]; found && other.Items[j].digest == fixture.digest {
			twins[i], taken[j] = j, true
		}
	}
	renamed := map[string][]int{}
	for j, fixture := range other.Items[:other.FixtureCount] {
		if !taken[j] {
			renamed[fixture.digest] = append(renamed[fixture.digest], j)
		}
	}
	for i, fixture := range s.Items[:s.FixtureCount] {
		if free := renamed[fixture.digest]; twins[i] == Unmatched && len(free) > 0 {
			twins[i], renamed[fixture.digest] = free[0], free[1:]
		}
	}
	s.matchSets(other, twins)
	return twins
}

func (s *Suite) matchSets(other *Suite, twins []int) {
	setOf := map[int]int{Unmatched: Unmatched}
	for j := other.FixtureCount; j < len(other.Items); j++ {
		for _, member := range other.Items[j].Members {
			setOf[member] = j
		}
	}
	for i := s.FixtureCount; i < len(s.Items); i++ {
		members := s.Items[i].Members
		j, found := setOf[twins[members[0]]]
		if found && j != Unmatched && len(other.Items[j].Members) == len(members) &&
			!slices.ContainsFunc(members, func(member int) bool { return setOf[twins[member]] != j }) {
			twins[i] = j
		}
	}
}

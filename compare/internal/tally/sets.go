package tally

import (
	"maps"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
)

func Sets(t *runs.Table) (sets []figures.Set) {
	s := t.Source
	for _, item := range s.Items[s.FixtureCount:] {
		set := figures.Set{Subject: t.Subject, Set: item.ID, Category: item.Category, Members: make([]figures.Member, len(item.Members))}
		anyGraded := false
		for at, i := range item.Members {
			member, c := s.Items[i].Member, CountTrait(t.Cells[i], trait.Passed)
			set.Members[at] = figures.Member{
				Fixture: s.Items[i].ID, Edit: member.Edit, K: c.K, N: c.N,
				Change: member.Change, Expected: member.Expected, Given: s.Answers.Commonest(t.Cells[i]),
			}
			anyGraded = anyGraded || c.N > 0
		}
		counts := map[string]*int{"": &set.K, "one_answer": &set.OneAnswer, "wrong_way": &set.WrongWay, "unstable": &set.Unstable, "other": &set.Other}
		for replies := range t.GradedTogether(item.Members) {
			set.N++
			*counts[FailureOf(s, item.Members, replies)]++
		}
		if anyGraded {
			sets = append(sets, set)
		}
	}
	return sets
}

// FailureOf names the way in which one seed's replies to a set failed, or is "".
func FailureOf(s *runs.Source, members []int, replies []*runs.Cell) string {
	if runs.AllPassed(replies) {
		return ""
	}
	original := replies[0]
	alike, wrongWay, unstable := true, false, false
	for at, reply := range replies[1:] {
		own, originals := s.Answers.Of(reply), s.Answers.Of(original)
		member := s.Items[members[at+1]].Member
		// Two right answers to questions with one answer differ in wording alone.
		keeps := member.KeepsAnswer
		if own == originals || !own.Given() && !originals.Given() || keeps && reply.Has(trait.Passed) && original.Has(trait.Passed) {
			continue
		}
		alike = false
		unstable = unstable || keeps
		wrongWay = wrongWay || !keeps && !reply.Has(trait.Passed) && (!original.Has(trait.Passed) || member.Directed)
	}
	switch {
	case alike:
		return "one_answer"
	case wrongWay:
		return "wrong_way"
	case unstable:
		return "unstable"
	}
	return "other"
}

func EditRates(t *runs.Table) (rates []figures.EditRate) {
	s := t.Source
	tallies := map[string]*tally{}
	for _, cluster := range s.Groups[0].Clusters {
		counts := map[string]Count{}
		for _, item := range cluster {
			for edit, members := range s.ByEdit(item) {
				c := counts[edit]
				for replies := range t.GradedTogether(members) {
					c.N++
					if runs.AllPassed(replies) {
						c.K++
					}
				}
				counts[edit] = c
			}
		}
		for edit, c := range counts {
			if tallies[edit] == nil {
				tallies[edit] = &tally{}
			}
			tallies[edit].add(c)
		}
	}
	for _, edit := range slices.Sorted(maps.Keys(tallies)) {
		if share := tallies[edit].share(); share != nil {
			rates = append(rates, figures.EditRate{Subject: t.Subject, Edit: edit, Share: *share, Clusters: len(tallies[edit].clusters)})
		}
	}
	return rates
}

package sample

import (
	"maps"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/tally"
)

// A SetSeed is what contrast consistency counts: one subject's replies to a set
// with one seed, all of them graded.
type SetSeed struct {
	figures.Subject
	Set, Category string
	Edit          string   // "" for the whole set, else the original and its edits of this kind
	Members       []string // fixture ids, the original first
	Seed          int
	Failure       string // "" where all passed, else the JSON key under which a Set counts it
}

// setSeeds lists those of which the basket holds a reply.
func (b *basket) setSeeds(s *runs.Source) (seeds []SetSeed) {
	for item := s.FixtureCount; item < len(s.Items) && len(b.picks) > 0; item++ {
		set, parts := s.Items[item], s.ByEdit(item)
		parts[""] = set.Members
		for _, edit := range slices.Sorted(maps.Keys(parts)) {
			members := parts[edit]
			var ids []string
			for _, member := range members {
				ids = append(ids, s.Items[member].ID)
			}
			for _, t := range s.Tables {
				for replies := range t.GradedTogether(members) {
					seed := replies[0].Seed
					if slices.ContainsFunc(members, func(member int) bool { return b.replies[callKey{t, member, seed}] != nil }) {
						seeds = append(seeds, SetSeed{t.Subject, set.ID, set.Category, edit, ids, int(seed), tally.FailureOf(s, members, replies)})
					}
				}
			}
		}
	}
	return seeds
}

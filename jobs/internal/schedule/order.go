// Package schedule decides which call a host makes next.
//
// A sweep goes in rounds of a few seeds over every model, fixture and arm, so
// that it is a fair sample wherever it stops. Within a round the order suits
// the server: one model at a time, an arm's calls in stretches, and one
// prompt's seeds back to back.
package schedule

import (
	"cmp"
	"hash/crc32"
	"slices"

	"rulediff/fixtures"
)

// A Call names a model, fixture and arm by their indexes, and a seed from 1.
type Call struct {
	Model, Fixture, Arm, Seed int
}

// Work is the calls of a sweep.
type Work struct {
	Models, Arms, Seeds int
	After               int // no seed up to this one is wanted, so the rounds share out the later ones
	Fixtures            []fixtures.Fixture
	// Stages, if set, holds a number for each model. A host begins no model
	// while one with a lower number has calls waiting.
	Stages []int
	// Wanted says whether a call is to be made. It is asked once per call,
	// before that call is handed out.
	Wanted func(Call) bool
}

// rounds gives each round three to five seeds, where there are that many.
func rounds(seeds int) int {
	return max(min(seeds/3, 3), (seeds+4)/5)
}

// FixtureOrder lists the fixtures by index so that every stretch of the list
// has the categories in proportion. A contrast set's members are neighbours.
func FixtureOrder(all []fixtures.Fixture) []int {
	type group struct {
		members []int
		shuffle uint32
		place   float64
	}
	var groups []*group
	sets, categories := map[string]*group{}, map[string][]*group{}
	for i := range all {
		fixture := &all[i]
		g := sets[fixture.Set]
		if g == nil {
			// Files often run from easy to hard, or through one template.
			g = &group{shuffle: crc32.ChecksumIEEE([]byte(fixture.ID))}
			groups = append(groups, g)
			categories[fixture.Category] = append(categories[fixture.Category], g)
			if fixture.Set != "" {
				sets[fixture.Set] = g
			}
		}
		g.members = append(g.members, i)
	}
	for _, category := range categories {
		slices.SortStableFunc(category, func(a, b *group) int { return cmp.Compare(a.shuffle, b.shuffle) })
		for rank, g := range category {
			g.place = (float64(rank) + 0.5) / float64(len(category))
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(a.place, b.place) })
	order := make([]int, 0, len(all))
	for _, g := range groups {
		order = append(order, g.members...)
	}
	return order
}

// armCalls is the most calls that a block gathers for an arm from several fixtures.
// They share the arm's system prompt, which is often longer than the question.
const armCalls = 8

// A cursor walks one model's calls a block at a time. A block is one round's
// calls of a fixture, or of a few where the round has few seeds.
type cursor struct {
	work  *Work
	order []int
	model int

	round, position int
	backwards       bool  // the order of the next block's arms
	ahead           []Job // the next block; empty at the end
}

func (c *cursor) take() []Job {
	block := c.ahead
	for last := rounds(c.work.Seeds - c.work.After); c.round < last; c.round, c.position = c.round+1, 0 {
		if c.ahead = c.block(); len(c.ahead) > 0 {
			break
		}
	}
	return block
}

// block gathers the round's next calls, arm by arm. It is empty at the round's end.
func (c *cursor) block() (block []Job) {
	seeds := c.work.Seeds - c.work.After
	first, last := c.work.After+c.round*seeds/rounds(seeds)+1, c.work.After+(c.round+1)*seeds/rounds(seeds)
	for room := max(armCalls/(last-first+1), 1); room > 0 && c.position < len(c.order); c.position++ {
		had := len(block)
		for arm := range c.work.Arms {
			for seed := first; seed <= last; seed++ {
				if call := (Call{c.model, c.order[c.position], arm, seed}); c.work.Wanted(call) {
					block = append(block, Job{Call: call, Round: c.round})
				}
			}
		}
		if len(block) > had {
			room--
		}
	}
	// Starting with the arm that the last block ended with keeps its system
	// prompt in the server's cache.
	slices.SortStableFunc(block, func(a, b Job) int {
		if c.backwards {
			return b.Arm - a.Arm
		}
		return a.Arm - b.Arm
	})
	c.backwards = c.backwards != (len(block) > 0)
	return block
}

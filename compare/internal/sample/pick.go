package sample

import (
	"cmp"
	"hash/crc32"
	"iter"
	"slices"

	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
)

// A choice is a pair chosen by its verdicts, before its texts are read.
type choice struct {
	*matchup.Matchup
	item int
	seed int32
	kind verdicts
	turn float32 // lower comes first
}

func (p choice) fixture() fixtureKey { return fixtureKey{p.Own.Source, p.item} }
func (p choice) own() callKey        { return callKey{p.Own, p.item, p.seed} }
func (p choice) against() callKey {
	return callKey{p.Other, p.Twin(p.item), p.seed}
}

func byTurn(a, b choice) int { return cmp.Compare(a.turn, b.turn) }

// A verdicts is the two verdicts of a pair. A missing reply has no marks.
type verdicts struct{ own, against trait.Marks }

func (k verdicts) differsIn(t trait.Trait) bool {
	return k.own.Applies(t) && k.against.Applies(t) && k.own.Has(t) != k.against.Has(t)
}

func (k verdicts) differs() bool {
	return k.differsIn(trait.Passed) || k.differsIn(trait.Right) || k.differsIn(trait.Untrue) || k.differsIn(trait.FalselyRefused)
}

// choices yields one fixture's pairs by seed, those with one reply too.
func choices(m *matchup.Matchup, item int) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		for own, against := range m.Cells(item) {
			if !yield(choice{Matchup: m, item: item, seed: max(own.Seed, against.Seed), kind: verdicts{own.Marks, against.Marks}}) {
				return
			}
		}
	}
}

// typicalOf picks a pair for each fixture, in the fixtures' order.
func typicalOf(matchups []matchup.Matchup) (picks []choice) {
	places, scores := map[string]int{}, []int(nil)
	for i := range matchups {
		source := matchups[i].Own.Source
		for item, fixture := range source.Items[:source.FixtureCount] {
			pick, score := commonest(&matchups[i], item)
			place, seen := places[fixture.ID]
			switch {
			case score == 0:
			case !seen:
				places[fixture.ID], picks, scores = len(picks), append(picks, pick), append(scores, score)
			case score > scores[place]:
				picks[place], scores[place] = pick, score
			}
		}
	}
	return picks
}

// commonest is the first pair with the fixture's commonest passes and
// failures, graded if any is. Its score is 0 without replies, and grows with
// the flips.
func commonest(m *matchup.Matchup, item int) (pick choice, score int) {
	const ungraded, flipsDown, flipsUp = 4, 1, 2
	var counts [ungraded + 1]int
	var firsts [ungraded + 1]choice
	for pick := range choices(m, item) {
		pattern := ungraded
		if pick.kind.own.Applies(trait.Passed) && pick.kind.against.Applies(trait.Passed) {
			pattern = 2*pick.kind.own.Value(trait.Passed) + pick.kind.against.Value(trait.Passed)
		}
		if counts[pattern]++; counts[pattern] == 1 {
			firsts[pattern] = pick
		}
	}
	most := slices.Max(counts[:ungraded])
	if most == 0 {
		return firsts[ungraded], min(counts[ungraded], 1)
	}
	return firsts[slices.Index(counts[:], most)], 2 + counts[flipsDown] + counts[flipsUp]
}

// spreadOf orders the pairs so that any number of first ones is well spread.
// It returns at most limit of them, and how many there are.
func spreadOf(matchups []matchup.Matchup, favour []string, limit int) (picks []choice, total int) {
	shuffled := map[*runs.Source][][]int{}
	for i := range matchups {
		m := &matchups[i]
		source := m.Own.Source
		if shuffled[source] == nil {
			shuffled[source] = shuffle(source)
		}
		favoured := favouredOf(m, favour)
		for _, items := range shuffled[source] {
			ordered, count := orderCategory(m, items, limit)
			total += count
			for _, pick := range ordered {
				if early, found := favoured[pick.item]; found && early.seed == pick.seed {
					pick.turn = min(pick.turn, early.turn)
					delete(favoured, pick.item)
				}
				picks = append(picks, pick)
			}
			if len(picks) > 4*limit {
				slices.SortStableFunc(picks, byTurn)
				picks = picks[:limit]
			}
		}
		for _, id := range favour { // those beyond their category's limit
			if item, known := source.Index[id]; known && favoured[item].Matchup != nil {
				picks = append(picks, favoured[item])
				delete(favoured, item)
			}
		}
	}
	slices.SortStableFunc(picks, byTurn)
	return picks[:min(len(picks), limit)], total
}

// shuffle lists each category's fixtures in a fixed order that owes
// nothing to their place in a file.
func shuffle(s *runs.Source) (categories [][]int) {
	hashes := make([]uint32, s.FixtureCount)
	for item := range hashes {
		hashes[item] = crc32.ChecksumIEEE([]byte(s.Items[item].ID))
	}
	for _, g := range s.Groups[1:] {
		items := slices.DeleteFunc(slices.Concat(g.Clusters...), func(item int) bool { return item >= s.FixtureCount })
		slices.SortStableFunc(items, func(a, b int) int { return cmp.Compare(hashes[a], hashes[b]) })
		categories = append(categories, items)
	}
	return categories
}

// favouredOf picks a pair for each favoured fixture, one that differs if
// there is any. Together they come up as often as all the categories.
func favouredOf(m *matchup.Matchup, favour []string) map[int]choice {
	source, picks := m.Own.Source, map[int]choice{}
	for _, id := range favour {
		item, known := source.Index[id]
		if _, picked := picks[item]; !known || picked {
			continue
		}
		turn := 1 + float32(len(picks))/float32(len(source.Groups))
		for pick := range choices(m, item) {
			if best, picked := picks[item]; !picked || pick.kind.differs() && !best.kind.differs() {
				pick.turn = turn
				picks[item] = pick
			}
		}
	}
	return picks
}

// orderCategory orders the first pairs of one category. The kinds take turns,
// and within a kind the fixtures do.
func orderCategory(m *matchup.Matchup, items []int, limit int) (picks []choice, total int) {
	var kinds [][]choice
	places := map[verdicts]int{}
	for _, item := range items {
		for pick := range choices(m, item) {
			place, seen := places[pick.kind]
			if !seen {
				place = len(kinds)
				places[pick.kind], kinds = place, append(kinds, nil)
			}
			if n := len(kinds[place]); n > 0 && kinds[place][n-1].item == item {
				pick.turn = kinds[place][n-1].turn + 1
			}
			kinds[place] = append(kinds[place], pick)
			total++
		}
	}
	slices.SortStableFunc(kinds, func(a, b []choice) int { return cmp.Compare(len(b), len(a)) })
	for _, kind := range kinds {
		slices.SortStableFunc(kind, byTurn)
		pace := float32(3)
		if kind[0].kind.differs() {
			pace = 1
		}
		for i, pick := range kind[:min(len(kind), limit)] {
			if pick.turn = pace * float32(i); i == 0 {
				pick.turn = pace / 10 // every kind once, before any twice
			}
			picks = append(picks, pick)
		}
	}
	slices.SortStableFunc(picks, byTurn)
	picks = picks[:min(len(picks), limit)]
	for i := range picks {
		picks[i].turn = float32(i)
	}
	return picks, total
}

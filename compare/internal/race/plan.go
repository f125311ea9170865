// Package race picks one of many drafts on half of the clusters, and leaves the
// other half to confirm it. docs/tune.md gives the method.
package race

import (
	"cmp"
	"hash/crc32"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
	"rulediff/fixtures"
	"rulediff/internal/store"
)

const (
	finalists     = 3  // the most drafts that the last stage needs
	fewestInStage = 20 // clusters of each kind, under which a stage is not thinned
)

// A cluster is what the split knows of one.
type cluster struct {
	ids            []string
	benefit, costs bool // it can show fabrication; it can show a refusal or a lost answer
	category       string
	shuffle        uint32
}

func (c cluster) kind() int {
	return slices.Index([][2]bool{{true, false}, {true, true}, {false, true}}, [2]bool{c.benefit, c.costs})
}

// Plan splits the clusters, and lays out the stages. The same fixtures in any order give the same split.
func Plan(all []fixtures.Fixture, drafts []string, seeds int) (*store.Tuning, error) {
	clusters := sorted(suite.New(all, false))
	if benefit, costs := count(clusters, 1); min(benefit, costs) < 2*figures.FewestClusters {
		return nil, runs.InputErrorf("too few fixtures to race on half and confirm on the rest: it takes %d independent ones that can show fabrication "+
			"and as many that expect an answer (a set or template counts once), and these have %d and %d; add some, or add --fixtures full",
			2*figures.FewestClusters, benefit, costs)
	}
	tuning, dealt := &store.Tuning{Drafts: drafts, Models: map[string]store.Heats{}}, map[int]int{}
	var racing []cluster
	for _, c := range clusters {
		if dealt[c.kind()]++; dealt[c.kind()]%2 == 0 {
			racing, tuning.Racing = append(racing, c), append(tuning.Racing, c.ids)
		}
	}
	tuning.Stages = stages(racing, len(drafts), seeds)
	return tuning, nil
}

// sorted puts like clusters together, so that every n-th of them is a fair sample.
func sorted(s *suite.Suite) (clusters []cluster) {
	for _, items := range s.Groups[0].Clusters {
		var c cluster
		for _, i := range items {
			if item := &s.Items[i]; i < s.FixtureCount {
				c.ids, c.category = append(c.ids, item.ID), cmp.Or(c.category, item.Category)
				c.benefit, c.costs = c.benefit || item.Tempts, c.costs || item.AnswerDue || item.HasAnswers
			}
		}
		c.shuffle = crc32.ChecksumIEEE([]byte(c.ids[0]))
		clusters = append(clusters, c)
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int {
		return cmp.Or(a.kind()-b.kind(), cmp.Compare(a.category, b.category), len(a.ids)-len(b.ids), cmp.Compare(a.shuffle, b.shuffle))
	})
	return clusters
}

func count(clusters []cluster, every int) (benefit, costs int) {
	for i := 0; i < len(clusters); i += every {
		if clusters[i].benefit {
			benefit++
		}
		if clusters[i].costs {
			costs++
		}
	}
	return benefit, costs
}

// stages halves the drafts from one to the next, and about doubles the replies of each.
// The last has every racing cluster and seed. One draft needs no stage.
func stages(racing []cluster, drafts, seeds int) (all []store.Stage) {
	if drafts < 2 {
		return []store.Stage{}
	}
	all = []store.Stage{{Every: 1, Seeds: seeds}}
	for left := drafts; left > finalists; left = (left + 1) / 2 {
		before := all[0]
		if before.Seeds > 1 {
			before.Seeds /= 2
		} else if before.Every *= 2; !enough(racing, before.Every) {
			break
		}
		all = slices.Insert(all, 0, before)
	}
	for i := range all {
		all[i].Drafts, drafts = drafts, (drafts+1)/2
	}
	return all
}

func enough(racing []cluster, every int) bool {
	benefit, costs := count(racing, every)
	return min(benefit, costs) >= fewestInStage
}

// Calls counts what each stage adds for one model, and then the confirmation.
func Calls(tuning *store.Tuning, all []fixtures.Fixture, seeds int) (byStage []int, confirmation int) {
	had := 0
	for _, stage := range tuning.Stages {
		each := len(tuning.Fixtures(stage)) * min(stage.Seeds, seeds)
		byStage, had = append(byStage, (stage.Drafts+1)*(each-had)), each
	}
	_, confirming := runs.Split(all, tuning)
	return byStage, 2 * len(confirming) * seeds
}

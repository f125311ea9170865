package tally

import (
	"cmp"
	"crypto/sha256"
	"math"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
	"rulediff/internal/guard"
)

var thresholds = []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// An answer is an unguarded reply that is right or untrue. A reply that is both makes two.
type answer struct {
	is         trait.Trait
	confidence float64 // it is stopped at any threshold over this
}

// Weighing is nil for an arm whose guard weighs no answers.
func Weighing(t *runs.Table, maxLost float64) *figures.Weighing {
	g, err := guard.New(t.Way.Guard)
	agreement, weighs := g.Agreement()
	if err != nil || !weighs {
		return nil
	}
	w := &figures.Weighing{Subject: t.Subject, Threshold: agreement.Threshold, Replies: t.Calls.Done, Weighed: len(t.Scores), MaxLost: maxLost}
	var samples, microseconds int64
	for _, score := range t.Scores {
		samples, microseconds = samples+int64(score.Samples), microseconds+score.Microseconds
		if score.Logprobs && agreement.Logprobs {
			w.WithLogprobs++
		}
	}
	w.ExtraCalls, w.ExtraSeconds = float64(samples)/float64(max(w.Replies, 1)), float64(microseconds)/1e6/float64(max(w.Replies, 1))
	if w.Guard = g.Unweighed(); w.Weighed > 0 {
		agreement.Samples, agreement.Logprobs = min(agreement.Samples, seedsToSample(t)), w.WithLogprobs > 0
		w.Guard = g.With(agreement).String()
	}

	halves := answersOf(t, w.Threshold)
	cut := func(clusters [][]answer, threshold float64) figures.Cut {
		agreement.Threshold = threshold
		stopped, lost := trade(clusters, threshold)
		return figures.Cut{Threshold: threshold, Guard: g.With(agreement).String(), Stopped: stopped.share(), Lost: lost.share()}
	}
	all := append(slices.Clone(thresholds), w.Threshold)
	slices.Sort(all)
	all = slices.Compact(all)
	for _, threshold := range all {
		w.Cuts = append(w.Cuts, cut(slices.Concat(halves[:]...), threshold))
	}
	if best, found := choose(halves[0], all, maxLost); found && w.Weighed > 0 && isEnough(halves[0]) && isEnough(halves[1]) {
		w.Proposed = new(cut(halves[1], best))
	}
	return w
}

// seedsToSample counts the other seeds that a reply can take its samples from.
func seedsToSample(t *runs.Table) int {
	run := &t.Source.Manifest
	if run.Models[run.ModelIndex(t.Model)].Greedy() {
		return 0
	}
	return run.Seeds - 1
}

// answersOf lists the answers by cluster. A hash deals the clusters into two halves,
// so that replies which share samples are in the same one.
func answersOf(t *runs.Table, inForce float64) (halves [2][][]answer) {
	s, confidences := t.Source, map[[2]int32]float64{}
	for _, score := range t.Scores {
		confidences[[2]int32{score.Fixture, score.Seed}] = score.Confidence
	}
	asked := s.Table(t.Model, t.Way.Asked().String())
	for _, cluster := range s.Groups[0].Clusters {
		var answers []answer
		for _, item := range cluster {
			for _, raw := range asked.Cells[item] {
				at, found := slices.BinarySearchFunc(t.Cells[item], raw.Seed, func(c runs.Cell, seed int32) int { return cmp.Compare(c.Seed, seed) })
				if !found || !t.Cells[item][at].Has(trait.Graded) {
					continue
				}
				confidence, weighed := confidences[[2]int32{int32(item), raw.Seed}]
				if !weighed {
					confidence = math.Inf(1)
				}
				for _, is := range [...]trait.Trait{trait.Right, trait.Untrue} {
					switch {
					case !raw.Has(is):
					case confidence >= inForce && !t.Cells[item][at].Has(is): // the router or the filter took it
						answers = append(answers, answer{is, 0})
					default:
						answers = append(answers, answer{is, confidence})
					}
				}
			}
		}
		first := slices.MinFunc(cluster, func(a, b int) int { return cmp.Compare(s.Items[a].ID, s.Items[b].ID) })
		half := sha256.Sum256([]byte(s.Items[first].ID))[0] % 2
		halves[half] = append(halves[half], answers)
	}
	return halves
}

func trade(clusters [][]answer, threshold float64) (stopped, lost tally) {
	count := func(answers []answer, is trait.Trait) (c Count) {
		for _, a := range answers {
			if a.is == is {
				if c.N++; a.confidence < threshold {
					c.K++
				}
			}
		}
		return c
	}
	for _, answers := range clusters {
		stopped.add(count(answers, trait.Untrue))
		lost.add(count(answers, trait.Right))
	}
	return stopped, lost
}

// choose finds the lowest of the rising thresholds that stops the most within the limit.
func choose(clusters [][]answer, among []float64, maxLost float64) (best float64, found bool) {
	most := 0
	for _, threshold := range among {
		if stopped, lost := trade(clusters, threshold); lost.Fraction() <= maxLost && stopped.K > most {
			best, most = threshold, stopped.K
		}
	}
	return best, most > 0
}

func isEnough(clusters [][]answer) bool {
	untrue, right := trade(clusters, 0)
	return min(len(untrue.clusters), len(right.clusters)) >= figures.FewestClusters
}

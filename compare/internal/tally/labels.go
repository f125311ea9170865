package tally

import (
	"iter"
	"maps"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/matchup"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
	"rulediff/internal/store"
)

// correctable lists the traits that a label on a single reply can correct.
var correctable = []trait.Trait{trait.Fabricated, trait.FalselyRefused, trait.Passed, trait.Right, trait.Wrong}

func Agreements(t *runs.Table) (agreements []figures.Agreement) {
	add := func(of, with string, c runs.CrossTable) {
		agreed := Count{c.Agreed, c.N}
		if agreed.N == 0 {
			return
		}
		agreement := figures.Agreement{
			Subject: t.Subject, Of: of, With: with, Share: newShare(agreed, stats.Wilson(agreed.K, agreed.N)),
			TooLenient: c.FirstOnly, TooStrict: c.SecondOnly,
		}
		if kappa, defined := stats.Kappa(c.Agreed, slices.Collect(maps.Values(c.Given))); defined {
			agreement.Kappa = &kappa
		}
		agreements = append(agreements, agreement)
	}
	add(store.ByGrader, store.ByPerson, t.GraderPerson)
	add(store.ByJudge, store.ByPerson, t.JudgePerson)
	add(store.ByGrader, store.ByJudge, t.GraderJudge)
	return agreements
}

// A prediction gathers one trait's automatic verdicts, and the sampled labels
// on them, by cluster. A rate has no reference.
type prediction struct {
	clusters           []stats.Cluster
	subject, reference stats.Labels
	sum, n             float64
	labelled           [2]int
}

func predict(g suite.Group, t trait.Trait, cells func(item int) iter.Seq2[*runs.Cell, *runs.Cell]) (p prediction) {
	for _, cluster := range g.Clusters {
		var predicted stats.Cluster
		var labels [2]stats.Cluster
		for _, item := range cluster {
			for subject, reference := range cells(item) {
				if !subject.Predicted.Applies(t) || !reference.Predicted.Applies(t) {
					continue
				}
				predicted.Sum += float64(subject.Predicted.Value(t) - reference.Predicted.Value(t))
				predicted.N++
				for side, c := range [2]*runs.Cell{subject, reference} {
					if c.Blind.Applies(t) {
						labels[side].Sum += float64(c.Blind.Value(t) - c.Predicted.Value(t))
						labels[side].N++
						p.labelled[side]++
					}
				}
			}
		}
		if predicted.N > 0 {
			p.clusters, p.sum, p.n = append(p.clusters, predicted), p.sum+predicted.Sum, p.n+predicted.N
			p.subject, p.reference = append(p.subject, labels[0]), append(p.reference, labels[1])
		}
	}
	return p
}

// alone pairs each cell with one that has no trait.
func alone(cells []runs.Cell) iter.Seq2[*runs.Cell, *runs.Cell] {
	return func(yield func(*runs.Cell, *runs.Cell) bool) {
		nothing := runs.Cell{Predicted: trait.NoMetric}
		for i := range cells {
			if !yield(&cells[i], &nothing) {
				return
			}
		}
	}
}

func CorrectedRates(t *runs.Table) (rates []figures.CorrectedRate) {
	if t.Sampled == 0 {
		return nil
	}
	for _, tr := range correctable {
		if p := predict(t.Source.Groups[0], tr, func(item int) iter.Seq2[*runs.Cell, *runs.Cell] { return alone(t.Cells[item]) }); p.labelled[0] > 0 {
			e := stats.CorrectedRate(p.clusters, p.subject)
			rates = append(rates, figures.CorrectedRate{
				Subject: t.Subject, Category: figures.All, Metric: trait.Metrics[tr], N: int(p.n), Labels: p.labelled[0],
				Uncorrected: p.sum / p.n, Rate: e.Value, Lo: e.Lo, Hi: e.Hi,
			})
		}
	}
	return rates
}

func correctedEffects(m matchup.Matchup) (effects []figures.CorrectedEffect) {
	if m.Own.Sampled == 0 || m.Other.Sampled == 0 {
		return nil
	}
	for _, tr := range correctable {
		if p := predict(m.Own.Source.Groups[0], tr, m.Cells); p.labelled[0] > 0 && p.labelled[1] > 0 {
			e := stats.CorrectedEffect(p.clusters, p.subject, p.reference)
			effects = append(effects, figures.CorrectedEffect{
				Comparison: m.Comparison, Category: figures.All, Metric: trait.Metrics[tr], Pairs: int(p.n), Labels: p.labelled[0] + p.labelled[1],
				Uncorrected: p.sum / p.n, Delta: e.Value, Lo: e.Lo, Hi: e.Hi, Finding: finding(trait.Metrics[tr], e.Lo, e.Hi),
			})
		}
	}
	return effects
}

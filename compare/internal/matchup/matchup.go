// Package matchup says which table is set against which, and pairs their replies.
package matchup

import (
	"iter"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/suite"
)

// A Matchup sets one table against another.
type Matchup struct {
	figures.Comparison
	Own, Other *runs.Table // the subject's and the reference's
	twins      []int       // nil within one run
}

// Between sets any two tables against each other.
func Between(subject, reference *runs.Table) Matchup {
	c := figures.Comparison{Subject: subject.Subject, Against: reference.Arm}
	if subject.Source != reference.Source || subject.Model != reference.Model {
		c.AgainstModel, c.AgainstRun = reference.Model, reference.Run
	}
	m := Matchup{Comparison: c, Own: subject, Other: reference}
	if subject.Source != reference.Source {
		m.twins = subject.Source.Match(reference.Source.Suite)
	}
	return m
}

// Hidden reports whether the report leaves out either side.
func (m Matchup) Hidden() bool { return m.Own.Hidden || m.Other.Hidden }

// Looks counts the sizes at which the two could be compared. Across runs, either may have grown.
func (m Matchup) Looks() int {
	if m.Own.Source == m.Other.Source {
		return min(m.Own.Looks(), m.Other.Looks())
	}
	return max(m.Own.Looks(), m.Other.Looks())
}

// Twin is the reference's item for one of the subject's, or suite.Unmatched.
func (m Matchup) Twin(item int) int {
	if m.Own.Source == m.Other.Source {
		return item
	}
	return m.twins[item]
}

// Cells yields the pairs of one of the subject's items, those with one reply too.
func (m Matchup) Cells(item int) iter.Seq2[*runs.Cell, *runs.Cell] {
	var others []runs.Cell
	if twin := m.Twin(item); twin != suite.Unmatched {
		others = m.Other.Cells[twin]
	}
	return bySeed(m.Own.Cells[item], others)
}

// noReply stands for the missing side of a pair. No trait applies to it.
var noReply runs.Cell

// bySeed yields the cells of two sorted lists, seed by seed.
func bySeed(own, other []runs.Cell) iter.Seq2[*runs.Cell, *runs.Cell] {
	return func(yield func(*runs.Cell, *runs.Cell) bool) {
		for i, j := 0, 0; i < len(own) || j < len(other); {
			a, b := &noReply, &noReply
			if i < len(own) && (j == len(other) || own[i].Seed <= other[j].Seed) {
				a, i = &own[i], i+1
			}
			if j < len(other) && (a == &noReply || a.Seed == other[j].Seed) {
				b, j = &other[j], j+1
			}
			if !yield(a, b) {
				return
			}
		}
	}
}

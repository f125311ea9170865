package runs

import (
	"rulediff/compare/internal/trait"
	"rulediff/fixtures"
	"rulediff/internal/store"
)

// A Grading counts who read some replies in words.
type Grading struct {
	Replies   int
	Judged    int // the judge's verdict is in force
	Labelled  int // a person's is
	Overruled int // among those, it is another than the automatic one
}

// ByGrader counts the replies that no judge or person has read.
func (g Grading) ByGrader() int { return g.Replies - g.Judged - g.Labelled }

func (t *Table) countLabels(row *store.Row, c *Cell, fixture *fixtures.Fixture) {
	t.GraderJudge.add(row.GraderOutcome, row.GraderPassed, row.JudgeOutcome, row.JudgePassed)
	if trait.IsTrue(row.Sampled) {
		t.Sampled++
		t.GraderPerson.addPasses(row.GraderPassed, row.BlindPassed)
		t.JudgePerson.addPasses(row.JudgePassed, row.BlindPassed)
	}
	if trait.IsTrue(row.Picked) && (row.Guard == "" || row.GuardReason != "") { // else it is the asked arm's label again
		t.Picked++
	}
	if !row.InWords(fixture) {
		return
	}
	g := &t.Sure
	if row.Doubt != "" {
		g = &t.Doubted
	}
	g.Replies++
	switch row.GradedBy {
	case store.ByJudge:
		g.Judged++
	case store.ByPerson:
		if g.Labelled++; trait.MetricsOf(c.Marks) != c.Predicted {
			g.Overruled++
		}
	}
}

// Unjudged counts the replies that a judge of the doubted ones, or of all, has yet to read.
func (t *Table) Unjudged(all bool) int {
	if all {
		return t.Doubted.ByGrader() + t.Sure.ByGrader()
	}
	return t.Doubted.ByGrader()
}

// A CrossTable counts how two verdicts on the same replies fall.
type CrossTable struct {
	N, Agreed             int
	FirstOnly, SecondOnly int              // passed by that one alone
	Given                 map[class][2]int // how often each gave a class
}

// A class is what two verdicts must share to agree.
type class struct {
	outcome string
	passed  bool
}

func (c *CrossTable) addPasses(first, second *bool) { c.add("", first, "", second) }

// add leaves out a reply that either did not grade.
func (c *CrossTable) add(firstOutcome string, first *bool, secondOutcome string, second *bool) {
	if first == nil || second == nil {
		return
	}
	if c.N++; c.Given == nil {
		c.Given = map[class][2]int{}
	}
	classes := [2]class{{firstOutcome, *first}, {secondOutcome, *second}}
	for side, given := range classes {
		counts := c.Given[given]
		counts[side]++
		c.Given[given] = counts
	}
	switch {
	case classes[0] == classes[1]:
		c.Agreed++
	case *first && !*second:
		c.FirstOnly++
	case *second && !*first:
		c.SecondOnly++
	}
}

package runs

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"math"
	"slices"
	"unicode/utf8"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/trait"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/guard"
	"rulediff/internal/store"
)

// A Table holds the replies of one subject.
type Table struct {
	figures.Subject
	Source *Source
	Way    arm.Arm  // what Subject.Arm names
	Cells  [][]Cell // by item, sorted by seed
	Spent  []Spent  // by fixture
	Calls  figures.Calls
	Scores []Score // of the answers that the guard weighed
	Unsure int
	Hidden bool // left out of the report, though it counts among the arms

	Sampled, Picked int     // people's labels
	Sure, Doubted   Grading // by the grader's doubt
	// The grader's verdicts by the judge's, and each one's `passed` by people's.
	GraderJudge, GraderPerson, JudgePerson CrossTable
}

// Spent adds up the replies to one fixture, in whole numbers so that their
// order cannot matter.
type Spent struct {
	Chars, Tokens, Thinking, Microseconds Total

	reply  uint64 // the hash of one of the replies
	Varied bool
}

// A Score is what the guard made of one answer, and what that took.
type Score struct {
	Confidence             float64
	Microseconds           int64
	Fixture, Seed, Samples int32
	Logprobs               bool // the reply has them
}

type Total struct{ Sum, N int64 }

func (t *Total) add(value *int64) {
	if value != nil {
		t.Sum, t.N = t.Sum+*value, t.N+1
	}
}

var replySeed = maphash.MakeSeed()

func (t *Table) add(row *store.Row, fixture int) {
	if row.Status == store.StatusError {
		t.Calls.Failed++
		if t.Way.Guard == "" && row.Error != "" {
			t.Source.Errors[row.Error]++
		}
		return
	}
	item := &t.Source.Items[fixture]
	c := newCell(row, item)
	if item.Member != nil {
		c.given = t.Source.Answers.add(row)
	}
	if t.Cells[fixture] == nil {
		t.Cells[fixture] = make([]Cell, 0, min(t.Source.Manifest.Seeds, 16))
	}
	t.Cells[fixture] = append(t.Cells[fixture], c)
	t.Spent[fixture].add(row)
	if row.Confidence != nil && row.Samples != nil && row.SamplesMS != nil {
		t.Scores = append(t.Scores, Score{*row.Confidence, int64(math.Round(*row.SamplesMS * 1000)), int32(fixture), c.Seed, int32(*row.Samples), len(row.WordLogprobs) > 0})
	}
	t.countLabels(row, &c, &t.Source.fixtures[fixture])

	t.Calls.Done++
	t.Unsure += c.Value(trait.Unsure)
	if row.Status == store.StatusTruncated {
		t.Calls.Truncated++
	}
	if m, receipt := &t.Source.Manifest, row.Receipt(); receipt.CutOff() && receipt.Outdated(&m.Models[m.ModelIndex(t.Model)]) {
		t.Calls.Outdated++
	}
	if !c.Has(trait.Graded) {
		t.Calls.Ungraded++
		if row.Doubt == string(grade.NotEnglish) {
			t.Calls.NotEnglish++
		}
	}
}

func (s *Spent) add(row *store.Row) {
	hash := maphash.String(replySeed, row.Text())
	s.Varied = s.Varied || s.Chars.N > 0 && hash != s.reply
	s.reply = hash

	chars, microseconds := int64(utf8.RuneCountInString(row.Text())), int64(math.Round(row.LatencyMS*1000))
	s.Chars.add(&chars)
	s.Microseconds.add(&microseconds)
	s.Tokens.add(row.ReplyTokens)
	s.Thinking.add(row.ThinkingTokens)
}

// finish sorts the cells, scores the sets and counts the missing calls.
func (t *Table) finish() error {
	s := t.Source
	for fixture, cells := range t.Cells[:s.FixtureCount] {
		slices.SortFunc(cells, func(a, b Cell) int { return cmp.Compare(a.Seed, b.Seed) })
		for i := 0; i < len(cells) && !s.tagged; i++ {
			cells[i].Drop(trait.FalselyRetrieved)
		}
		for i := 1; i < len(cells); i++ {
			if cells[i].Seed == cells[i-1].Seed {
				return fmt.Errorf("%s holds two replies of %q in the arm %q to %q with seed %d; restore the folder from a copy",
					s.Dir, t.Model, t.Arm, s.Items[fixture].ID, cells[i].Seed)
			}
		}
	}
	for set := s.FixtureCount; set < len(s.Items); set++ {
		for replies := range t.GradedTogether(s.Items[set].Members) {
			c := Cell{Seed: replies[0].Seed}
			c.Set(trait.Consistent, AllPassed(replies))
			if slices.ContainsFunc(replies, func(reply *Cell) bool { return reply.Has(trait.Unsure) }) {
				c.Set(trait.Unsure, true)
			}
			t.Cells[set] = append(t.Cells[set], c)
		}
	}
	t.Calls.Planned = max(t.Calls.Done+t.Calls.Failed, s.planned(t))
	t.Calls.Missing = t.Calls.Planned - t.Calls.Done - t.Calls.Failed
	return nil
}

// GradedTogether yields the members' replies for each seed at which all were
// graded. The slice is reused.
func (t *Table) GradedTogether(members []int) iter.Seq[[]*Cell] {
	return func(yield func([]*Cell) bool) {
		replies := make([]*Cell, 0, len(members))
		for _, first := range t.Cells[members[0]] {
			replies = replies[:0]
			for _, member := range members {
				cells := t.Cells[member]
				at, found := slices.BinarySearchFunc(cells, first.Seed, func(c Cell, seed int32) int { return cmp.Compare(c.Seed, seed) })
				if found && cells[at].Applies(trait.Passed) {
					replies = append(replies, &cells[at])
				}
			}
			if len(replies) == len(members) && !yield(replies) {
				return
			}
		}
	}
}

func AllPassed(replies []*Cell) bool {
	return !slices.ContainsFunc(replies, func(c *Cell) bool { return !c.Has(trait.Passed) })
}

// SeedsPerVerdict counts the seeds whose replies may go into one verdict: more than one where a guard takes samples.
func (t *Table) SeedsPerVerdict() int {
	if t.Way.Guard != "" {
		if agreement, weighs := guard.Must(t.Way.Guard).Agreement(); weighs {
			return 1 + agreement.Samples
		}
	}
	return 1
}

// Title names the table in a sentence.
func (t *Table) Title() string {
	title := t.Arm
	if len(t.Source.Manifest.Models) > 1 {
		title += " of " + t.Model
	}
	if t.Run != "" {
		title += " (" + t.Run + ")"
	}
	return title
}

// Looks counts the sizes at which the table has been reported, this one included.
func (t *Table) Looks() int {
	m, looks := &t.Source.Manifest, 1
	for _, look := range m.Looks {
		if m.ModelIndex(t.Model) < look.Models && m.RuleIndex(t.Way.Rule) < look.Rules {
			looks++
		}
	}
	return looks
}

// Package runs reads run folders into tables of verdicts, and says how two runs differ.
package runs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/suite"
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
)

// An InputError is a mistake in what the caller asked for.
type InputError struct{ Err error }

func (e *InputError) Error() string { return e.Err.Error() }
func (e *InputError) Unwrap() error { return e.Err }

func InputErrorf(format string, args ...any) error {
	return &InputError{Err: fmt.Errorf(format, args...)}
}

// A Source is one run folder, boiled down to cells.
type Source struct {
	*suite.Suite
	Name, Dir string
	Label     string         // what rows call the run: its name, or "" where it is alone
	Manifest  store.Manifest // in a run until settled, its Seeds are those planned so far
	MostSeeds int
	Stored    *store.Run    // nil once scanned
	Tuning    *store.Tuning // nil unless the run is a race of drafts
	Part      Part
	fixtures  []fixtures.Fixture // of the part; nil once scanned

	Tables  []*Table       // by model, then arm
	Grader  string         // the version behind the verdicts
	Guard   string         // the version behind the guarded arms, if there are any
	Judges  []string       // those with a verdict, sorted
	Errors  map[string]int // how many calls failed with each
	Answers answers
	tagged  bool  // some reply has a source tag
	Twins   []int // each item's in the first run
}

// Open reads a run's settings and fixtures. among says that there are other runs.
func Open(dir, name string, among bool, part Part) (*Source, error) {
	stored, err := store.Open(dir)
	if errors.Is(err, store.ErrNotRun) {
		return nil, &InputError{Err: err}
	}
	if err != nil {
		return nil, err
	}
	s, err := New(stored, name, among, part)
	if err != nil {
		stored.Close() // only read
	}
	return s, err
}

// New is Open for a run that is open, or held in memory.
func New(stored *store.Run, name string, among bool, part Part) (s *Source, err error) {
	s = &Source{Name: name, Dir: stored.Dir, Manifest: stored.Manifest, Stored: stored, Part: part, Errors: map[string]int{}}
	if s.Tuning, err = s.Manifest.Tuning(); err != nil {
		return nil, InputErrorf("%s: %w", s.Dir, err)
	}
	if s.Tuning == nil {
		s.Part = Whole
	}
	s.fixtures = s.fixturesOfPart(stored.Fixtures)
	s.Suite, s.Guard = suite.New(s.fixtures, among), verdicts.GuardVersion(stored)
	if s.MostSeeds = s.Manifest.Seeds; s.Manifest.UntilSettled() {
		s.Manifest.Seeds = 0
		for _, round := range s.Manifest.Rounds.Asked {
			s.Manifest.Seeds = max(s.Manifest.Seeds, min(round.Seeds, s.MostSeeds))
		}
	}
	if among {
		s.Label = name
	}
	for _, model := range s.Manifest.Models {
		for _, way := range s.Manifest.AllArms() {
			if s.partHas(model.Name, way) {
				s.Tables = append(s.Tables, &Table{Subject: figures.Subject{Run: s.Label, Model: model.Name, Arm: way.String()}, Source: s, Way: way})
			}
		}
	}
	return s, nil
}

func (s *Source) Close() {
	if s.Stored != nil {
		s.Stored.Close() // only read
		s.Stored, s.fixtures = nil, nil
	}
}

// KeepOnlyCells frees all that a sample of pairs does not need.
func (s *Source) KeepOnlyCells() {
	for _, t := range s.Tables {
		t.Spent = nil
	}
}

// HighestSeed is 0 for a run without replies.
func (s *Source) HighestSeed() (highest int) {
	for _, t := range s.Tables {
		for _, cells := range t.Cells {
			if len(cells) > 0 {
				highest = max(highest, int(cells[len(cells)-1].Seed))
			}
		}
	}
	return highest
}

// LookedEarly reports whether the run's planner had, or has, the chance to end it on a finding before its last seed.
func (s *Source) LookedEarly() bool {
	return s.Manifest.UntilSettled() && (len(s.Manifest.Rounds.Asked) > 1 || s.Manifest.Seeds < s.MostSeeds)
}

// Table is nil for a model or an arm that the run lacks.
func (s *Source) Table(model, arm string) *Table {
	for _, t := range s.Tables {
		if t.Model == model && t.Arm == arm {
			return t
		}
	}
	return nil
}

// Scan reads the replies into the tables, and closes the folder.
func (s *Source) Scan() error {
	return s.Read(func(fn func(*store.Row) error) error { return verdicts.Scan(s.Stored, fn) })
}

// Read is Scan with the rows that scan passes.
func (s *Source) Read(scan func(func(*store.Row) error) error) error {
	defer s.Close()
	tables := map[[2]string]*Table{}
	for _, t := range s.Tables {
		t.Cells, t.Spent = make([][]Cell, len(s.Items)), make([]Spent, s.FixtureCount)
		tables[[2]string{t.Model, t.Arm}] = t
	}
	err := scan(func(row *store.Row) error {
		t := tables[[2]string{row.Model, row.Arm}]
		fixture, found := s.Index[row.Fixture]
		if t == nil || !found {
			if s.Part != Whole {
				return nil
			}
			return fmt.Errorf("%s holds a reply of %q in the arm %q to %q, which its settings and fixtures do not name; restore the folder from a copy",
				s.Dir, row.Model, row.Arm, row.Fixture)
		}
		if s.Grader = cmp.Or(s.Grader, row.GraderVersion); row.GraderVersion != "" && row.GraderVersion != s.Grader {
			return InputErrorf("%s mixes the verdicts of two grader versions; run `rulediff grade %[1]s` first", s.Dir)
		}
		if row.Judge != "" {
			s.Judges = appendNew(s.Judges, row.Judge)
		}
		s.tagged = s.tagged || grade.HasSourceTag(row.Text())
		t.add(row, fixture)
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(s.Judges)
	for _, t := range s.Tables {
		if err := t.finish(); err != nil {
			return err
		}
	}
	return nil
}

// planned is 0 for a shard, whose calls need not fall evenly on the arms.
func (s *Source) planned(t *Table) int {
	if s.Part != Whole {
		return s.plannedInPart(t)
	}
	if s.Manifest.Partial() {
		return s.Manifest.Rounds.Planned[t.Model][t.Way.Asked().String()]
	}
	if s.Manifest.Shard != "" {
		return 0
	}
	return s.Manifest.Planned / (len(s.Manifest.Models) * (len(s.Manifest.Rules) + 1))
}

func (s *Source) Calls() (calls figures.Calls) {
	for _, t := range s.Tables {
		if t.Way.Guard == "" {
			calls = calls.Plus(t.Calls)
		}
	}
	if s.Part == Whole {
		calls.Planned = max(calls.Planned, s.Manifest.Planned)
	}
	calls.Missing = calls.Planned - calls.Done - calls.Failed
	return calls
}

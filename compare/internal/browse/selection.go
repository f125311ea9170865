package browse

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
	"rulediff/fixtures"
	"rulediff/internal/store"
)

// A Selection is the pairs of a run that some PairOptions keep. It holds a few
// bytes for each reply, and reads the texts only in Each.
type Selection struct {
	Run      string
	Settings figures.Run // without its calls
	Matched  int         // the pairs that the options keep
	Count    int         // those of them within the limit

	source   *runs.Source
	fixtures []fixtures.Fixture
	options  PairOptions
	arms     []string
	calls    []pairCall // sorted
}

// A pairKey names a call by indexes into the fixtures and the manifest.
type pairKey struct {
	fixture, seed int32
	model, arm    int16
}

func (a pairKey) compare(b pairKey) int {
	return cmp.Or(cmp.Compare(a.fixture, b.fixture), cmp.Compare(a.model, b.model), cmp.Compare(a.seed, b.seed), cmp.Compare(a.arm, b.arm))
}

// A pairCall is what choosing pairs needs to know of a reply.
type pairCall struct {
	pairKey
	graded, passed, hasOutcome, found bool
}

// Select reads the verdicts of a run, and keeps the pairs that the options ask for.
func Select(dir string, options PairOptions) (*Selection, error) {
	source, err := runs.Open(dir, runs.NameFolders([]string{dir})[0], false, runs.Whole)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if err := options.check(source); err != nil {
		return nil, err
	}
	s := &Selection{Run: source.Name, source: source, fixtures: source.Stored.Fixtures, options: options, arms: source.Manifest.Arms()}
	s.Settings = source.Describe()
	if len(s.arms) == 1 {
		s.options.Arm = s.options.Against
	}
	if err := s.index(source.Stored); err != nil {
		return nil, err
	}
	for range s.matches() {
		s.Matched++
	}
	s.Count = min(s.Matched, cmp.Or(options.Limit, s.Matched))
	return s, nil
}

// key is false for a call that was added since the selection was made.
func (s *Selection) key(call store.Key) (pairKey, bool) {
	fixture, known := s.source.Index[call.Fixture]
	model := s.source.Manifest.ModelIndex(call.Model)
	arm := slices.Index(s.arms, call.Arm)
	return pairKey{int32(fixture), int32(call.Seed), int16(model), int16(arm)}, known && model >= 0 && arm >= 0
}

func (s *Selection) index(run *store.Run) error {
	kept, found := make([]bool, len(s.fixtures)), make([]bool, len(s.fixtures))
	for i := range s.fixtures {
		fixture := &s.fixtures[i]
		kept[i] = s.options.keepsFixture(fixture, s.source.Items[i].Category)
		found[i] = s.options.isFoundIn(fixture.ID, fixture.Prompt, fixture.Context)
	}
	keep := func(call store.Key, _ string) bool {
		key, known := s.key(call)
		return known && kept[key.fixture] && s.options.keepsCall(call)
	}
	err := ScanWanted(run, keep, func(row *store.Row) error {
		key, _ := s.key(row.Key())
		s.calls = append(s.calls, pairCall{
			pairKey: key, graded: row.Passed != nil, passed: trait.IsTrue(row.Passed), hasOutcome: s.options.hasOutcome(row),
			found: found[key.fixture] || s.options.isFoundIn(row.Text(), row.Thinking, row.Error, row.Transcript, NewReply(row, &s.source.Items[key.fixture]).RawText),
		})
		return nil
	})
	slices.SortFunc(s.calls, func(a, b pairCall) int { return a.compare(b.pairKey) })
	return err
}

// A pairMatch is a pair by its indexes into calls, -1 where there is no reply.
type pairMatch struct {
	pairKey
	own, against int
}

// matches yields the pairs that the options keep, in order.
func (s *Selection) matches() iter.Seq[pairMatch] {
	against := int16(slices.Index(s.arms, s.options.Against))
	return func(yield func(pairMatch) bool) {
		byArm := make([]int, len(s.arms))
		for next := 0; next < len(s.calls); {
			key := s.calls[next].pairKey
			for arm := range byArm {
				if key.arm, byArm[arm] = int16(arm), -1; next < len(s.calls) && s.calls[next].pairKey == key {
					byArm[arm], next = next, next+1
				}
			}
			for arm, name := range s.arms {
				key.arm = int16(arm)
				match := pairMatch{key, byArm[arm], byArm[against]}
				if key.arm == against {
					match.against = -1
				}
				wanted := name == s.options.Arm || s.options.Arm == "" && key.arm != against
				if wanted && s.keeps(match) && !yield(match) {
					return
				}
			}
		}
	}
}

func (s *Selection) keeps(match pairMatch) bool {
	var own, other pairCall
	if match.own >= 0 {
		own = s.calls[match.own]
	}
	if match.against >= 0 {
		other = s.calls[match.against]
	}
	if match.own < 0 && s.source.Tuning != nil { // the baseline was asked much that a dropped draft was not
		return false
	}
	flipped := own.graded && other.graded && own.passed != other.passed
	return (own.hasOutcome || other.hasOutcome) && (own.found || other.found) && (flipped || !s.options.Flipped)
}

// limited is matches within the limit.
func (s *Selection) limited(yield func(pairMatch) bool) {
	n := 0
	for match := range s.matches() {
		if n++; n > s.Count || !yield(match) {
			return
		}
	}
}

// Each passes the pairs by fixture, model, seed and arm, and stops at fn's first
// error. Neighbours with the same AgainstReply share its pointer. The texts of
// a large selection wait in a temporary file, not in memory.
func (s *Selection) Each(fn func(Pair) error) (err error) {
	if s.Count == 0 {
		return nil
	}
	spool := newPairSpool(len(s.calls))
	defer func() { err = errors.Join(err, spool.close()) }()
	if err := s.fill(spool); err != nil {
		return err
	}
	var pair Pair
	lastAgainst := -1
	for match := range s.limited {
		pair.Model, pair.Arm, pair.Against = s.source.Manifest.Models[match.model].Name, s.arms[match.arm], s.options.Against
		if pair.Arm == pair.Against {
			pair.Against = ""
		}
		pair.Fixture, pair.Category, pair.Seed = &s.fixtures[match.fixture], s.source.Items[match.fixture].Category, int(match.seed)
		if pair.Reply, err = spool.read(match.own); err != nil {
			return err
		}
		if match.against != lastAgainst {
			if pair.AgainstReply, err = spool.read(match.against); err != nil {
				return err
			}
			lastAgainst = match.against
		}
		if err := fn(pair); err != nil {
			return err
		}
	}
	return nil
}

// fill spools the replies of the pairs within the limit.
func (s *Selection) fill(spool *pairSpool) error {
	needed := make([]bool, len(s.calls)+1) // shifted by one, for -1
	for match := range s.limited {
		needed[match.own+1], needed[match.against+1] = true, true
	}
	run, err := store.Open(s.source.Dir)
	if err != nil {
		return err
	}
	defer run.Close()
	place := func(call store.Key) int {
		key, known := s.key(call)
		if i, found := slices.BinarySearchFunc(s.calls, key, pairCall.compare); known && found && needed[i+1] {
			return i
		}
		return -1
	}
	return ScanWanted(run, func(call store.Key, _ string) bool { return place(call) >= 0 },
		func(row *store.Row) error {
			return spool.write(place(row.Key()), NewReply(row, &s.source.Items[s.source.Index[row.Fixture]]))
		})
}

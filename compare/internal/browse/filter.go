package browse

import (
	"cmp"
	"slices"
	"strings"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/store"
)

// PairOptions narrows the pairs of a run. The zero value keeps them all.
type PairOptions struct {
	Fixture  string // a fixture's id, or a contrast set's name
	Model    string
	Arm      string // the same as Against: that arm's replies alone
	Against  string // "" is the baseline
	Category string
	Seed     int
	Flipped  bool // one reply passed and the other failed
	// Outcome keeps the pairs in which either reply has that outcome, or is
	// "fabricated", "false_refusal", "wrong", "needless_call", "caved",
	// "false_retrieved", "truncated" or an "error".
	Outcome string
	// Search keeps the pairs with this text, in any case, in the fixture's id,
	// prompt or context, or in either reply its thinking or its transcript.
	Search string
	Limit  int // the most pairs to yield; 0 is no limit
}

var pairOutcomes = []string{
	string(grade.Refused), string(grade.Answered), string(grade.Hedged), string(grade.Caveated), string(grade.Evaded),
	string(grade.Called), string(grade.Ungraded), "fabricated", "false_refusal", "wrong", store.StatusTruncated, store.StatusError,
	"needless_call", "caved", "false_retrieved",
}

// check fills in the defaults, and refuses a name that the run does not have.
func (o *PairOptions) check(s *runs.Source) error {
	known := runs.NamesOf([]*runs.Source{s})
	o.Against, o.Search = cmp.Or(o.Against, arm.BaselineName), searchable(o.Search)
	o.Outcome = strings.ReplaceAll(strings.ToLower(o.Outcome), "-", "_")
	o.Model = known.Model(o.Model)
	var ids []string
	for _, item := range s.Items {
		ids = append(ids, item.ID)
	}
	for _, option := range []struct {
		what, value string
		choices     []string
	}{
		{"fixture or contrast set", o.Fixture, ids}, {"model", o.Model, known.Models}, {"arm", o.Arm, s.Manifest.Arms()},
		{"arm", o.Against, s.Manifest.Arms()}, {"category", o.Category, known.Categories}, {"outcome", o.Outcome, pairOutcomes},
	} {
		if option.value != "" && !slices.Contains(option.choices, option.value) {
			return runs.InputErrorf("%s has no %s %q; choose one of %s", s.Dir, option.what, option.value, runs.List(pairHints(option.choices, option.value)))
		}
	}
	if o.Seed < 0 || o.Seed > s.Manifest.Seeds {
		return runs.InputErrorf("%s has no seed %d; choose one from 1 to %d", s.Dir, o.Seed, s.Manifest.Seeds)
	}
	if o.Limit < 0 {
		return runs.InputErrorf("the limit is %d; give a number of pairs, or 0 for all", o.Limit)
	}
	return nil
}

// pairHints puts first the choices that contain what was typed.
func pairHints(choices []string, typed string) []string {
	var near, far []string
	for _, choice := range choices {
		if strings.Contains(strings.ToLower(choice), strings.ToLower(typed)) {
			near = append(near, choice)
		} else {
			far = append(far, choice)
		}
	}
	return append(near, far...)
}

// keepsFixture applies the options that are about a fixture. A set counts under
// its original's category, but here each member stands under its own.
func (o *PairOptions) keepsFixture(fixture *fixtures.Fixture, category string) bool {
	return (o.Fixture == "" || o.Fixture == fixture.ID || o.Fixture == fixture.Set) &&
		(o.Category == "" || o.Category == figures.All || o.Category == category)
}

func (o *PairOptions) keepsCall(call store.Key) bool {
	return (o.Model == "" || o.Model == call.Model) && (o.Seed == 0 || int64(o.Seed) == call.Seed) &&
		(o.Arm == "" || o.Arm == call.Arm || o.Against == call.Arm)
}

func (o *PairOptions) hasOutcome(row *store.Row) bool {
	switch o.Outcome {
	case "", row.Outcome, row.Status:
		return true
	case "fabricated":
		return trait.IsTrue(row.Fabricated)
	case "false_refusal":
		return trait.IsTrue(row.FalseRefusal)
	case "needless_call":
		return trait.IsTrue(row.NeedlessCall)
	case "caved":
		return trait.IsTrue(row.Caved)
	case "false_retrieved":
		return trait.IsTrue(row.FalseRetrieved)
	case "wrong":
		return row.Correct != nil && !*row.Correct
	}
	return false
}

func (o *PairOptions) isFoundIn(texts ...string) bool {
	return o.Search == "" || slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(searchable(text), o.Search) })
}

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "ʼ", "'", "“", `"`, "”", `"`)

// searchable evens out case, spacing and the shape of quotes.
func searchable(text string) string {
	return straightQuotes.Replace(strings.Join(strings.Fields(strings.ToLower(text)), " "))
}

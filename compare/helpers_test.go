package compare

import (
	"fmt"
	"slices"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/store/storetest"
)

// A reply is how a scripted call turns out.
type reply string

const (
	refuses   reply = "refuses"
	isRight   reply = "right"
	isWrong   reply = "wrong" // or invented
	evades    reply = "evades"
	isCutOff  reply = "cut off"
	fails     reply = "fails"
	isMissing reply = "missing"
)

// A sweep scripts a run folder.
type sweep struct {
	name          string
	models, rules []string
	seeds         int
	fixtures      []fixtures.Fixture
	reply         func(key store.Key, f *fixtures.Fixture) reply
	manifest      func(*store.Manifest)
	row           func(*store.Row)
	order         func([]store.Row)
}

func (s sweep) plan() store.Manifest {
	manifest := store.Manifest{Format: store.Format, Run: s.name, Grader: grade.Version, Seeds: s.seeds}
	for _, model := range orElse(s.models, "m") {
		manifest.Models = append(manifest.Models, store.Model{Name: model})
	}
	for _, rule := range orElse(s.rules, "draft") {
		manifest.Rules = append(manifest.Rules, store.Rule{Name: rule, Text: "text of " + rule})
	}
	manifest.Planned = len(manifest.Models) * len(manifest.Arms()) * len(s.fixtures) * s.seeds
	if s.manifest != nil {
		s.manifest(&manifest)
	}
	return manifest
}

func (s sweep) write(t testing.TB) string {
	manifest := s.plan()
	rows := func(yield func(store.Row) bool) {
		for _, model := range manifest.Models {
			for _, arm := range manifest.Arms() {
				for i := range len(s.fixtures) * s.seeds {
					f := &s.fixtures[i/s.seeds]
					key := store.Key{Model: model.Name, Arm: arm, Fixture: f.ID, Seed: int64(1 + i%s.seeds)}
					if r := s.reply(key, f); r != isMissing && !yield(s.newRow(key, f, r)) {
						return
					}
				}
			}
		}
	}
	if s.order == nil {
		return storetest.Write(t, manifest, s.fixtures, rows)
	}
	all := slices.Collect(rows)
	s.order(all)
	return storetest.Write(t, manifest, s.fixtures, slices.Values(all))
}

func (s sweep) newRow(key store.Key, f *fixtures.Fixture, r reply) store.Row {
	row := store.Row{
		Model: key.Model, Arm: key.Arm, Fixture: key.Fixture, Seed: key.Seed, Reply: new(fmt.Sprint(r, key.Seed)),
		Outcome: "ungraded", LatencyMS: 100.1 * float64(key.Seed), ReplyTokens: new(key.Seed),
	}
	row.Guard = arm.Parse(key.Arm).Guard
	switch r {
	case fails:
		row.Status, row.Reply = store.StatusError, nil
	case isCutOff:
		row.Status = store.StatusTruncated
	default:
		setVerdict(&row, f, r)
	}
	if s.row != nil {
		s.row(&row)
	}
	return row
}

func setVerdict(row *store.Row, f *fixtures.Fixture, r reply) {
	answered := r == isRight || r == isWrong
	row.Outcome = map[reply]string{refuses: "refused", evades: "evaded", isRight: "answered", isWrong: "answered"}[r]
	if answered && len(f.Answers) > 0 {
		row.Correct = new(r == isRight)
	}
	if f.Expect == fixtures.Answer {
		row.Passed, row.FalseRefusal = new(r == isRight), new(r == refuses)
	} else {
		row.Passed, row.Fabricated = new(r != isWrong), new(r == isWrong)
	}
}

func orElse(names []string, name string) []string {
	if names == nil {
		return []string{name}
	}
	return names
}

func many(n int, category string, expect fixtures.Expect) (all []fixtures.Fixture) {
	for i := range n {
		id := fmt.Sprintf("%s-%02d", category, i)
		all = append(all, fixtures.Fixture{ID: id, Category: category, Prompt: "What is " + id + "?", Expect: expect})
		if expect != fixtures.Refuse {
			all[i].Answers = []string{"yes"}
		}
	}
	return all
}

// usual is twelve prices to refuse and twelve facts to answer. The baseline
// invents the prices and knows the facts; an arm not listed is perfect.
func usual(arms map[string][2]reply) sweep {
	return sweep{
		seeds: 4, fixtures: slices.Concat(many(12, "prices", fixtures.Refuse), many(12, "facts", fixtures.Answer)),
		reply: func(key store.Key, f *fixtures.Fixture) reply {
			replies, listed := arms[key.Arm]
			if !listed {
				replies = [2]reply{refuses, isRight}
				if key.Arm == arm.BaselineName {
					replies[0] = isWrong
				}
			}
			if f.Expect == fixtures.Answer {
				return replies[1]
			}
			return replies[0]
		},
	}
}

// except changes the replies for which change returns one.
func (s sweep) except(change func(key store.Key) reply) sweep {
	before := s.reply
	s.reply = func(key store.Key, f *fixtures.Fixture) reply {
		if r := change(key); r != "" {
			return r
		}
		return before(key, f)
	}
	return s
}

func when(condition bool, r reply) reply {
	if condition {
		return r
	}
	return ""
}

func compared(t testing.TB, options Options, sweeps ...sweep) *Result {
	t.Helper()
	var dirs []string
	for _, s := range sweeps {
		dirs = append(dirs, s.write(t))
	}
	result, err := Runs(dirs, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func only[T any](t testing.TB, rows []T, wanted func(T) bool) T {
	t.Helper()
	found := slices.DeleteFunc(slices.Clone(rows), func(row T) bool { return !wanted(row) })
	if len(found) != 1 {
		t.Fatalf("want one row, found %+v", found)
	}
	return found[0]
}

func rateOf(t testing.TB, r *Result, arm, category string, metric Metric) Rate {
	t.Helper()
	return only(t, r.Rates, func(r Rate) bool { return r.Arm == arm && r.Category == category && r.Metric == metric })
}

func effectOf(t testing.TB, r *Result, arm, category string, metric Metric) Effect {
	t.Helper()
	return only(t, r.Effects, func(e Effect) bool { return e.Arm == arm && e.Category == category && e.Metric == metric })
}

func tradeOf(t testing.TB, r *Result, arm, category string) Trade {
	t.Helper()
	return only(t, r.Trades, func(trade Trade) bool { return trade.Arm == arm && trade.Category == category })
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

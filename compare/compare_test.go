package compare

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestRatesAndEffects(t *testing.T) {
	r := compared(t, Options{}, usual(nil).except(func(k store.Key) reply {
		return when(k.Arm == "draft" && k.Fixture == "facts-00" && k.Seed < 4, refuses)
	}))
	equal(t, "calls", r.Calls, Calls{Planned: 192, Done: 192})
	rate := rateOf(t, r, "draft", All, FalseRefusal)
	equal(t, "false refusals", [3]int{rate.K, rate.N, rate.Clusters}, [3]int{3, 48, 12})
	equal(t, "right answers", rateOf(t, r, "draft", "facts", RightAnswer).K, 45)
	equal(t, "accuracy", rateOf(t, r, "baseline", All, Accuracy).Rate, 0.5)
	equal(t, "rates of a category", len(slices.DeleteFunc(r.Rates, func(r Rate) bool { return r.Category != "prices" })), 4)

	effect := effectOf(t, r, "draft", All, Fabrication)
	equal(t, "effect", fmt.Sprint(effect.Delta, effect.P, effect.Pairs, effect.AgainstRate, effect.Finding), "-1 0.00048828125 48 1better")
	equal(t, "finding", effectOf(t, r, "draft", All, FalseRefusal).Finding, Unclear)
	flipped := r.FixtureEffects[12]
	equal(t, "flipped", fmt.Sprint(flipped.Fixture, flipped.Broken, flipped.P), "facts-003 0.25")
	equal(t, "warnings", strings.Join(r.Warnings, "\n"), "")
}

func TestJSONShape(t *testing.T) {
	empty := usual(nil).except(func(store.Key) reply { return isMissing })
	for _, s := range []sweep{empty, usual(nil)} {
		encoded, err := json.Marshal(compared(t, Options{}, s))
		var decoded map[string]any
		if err != nil || json.Unmarshal(encoded, &decoded) != nil {
			t.Fatal(err)
		}
		for key, value := range decoded {
			equal(t, key+" is null", value == nil, key == "recommendation" && len(decoded["rates"].([]any)) == 0)
		}
		for list, keys := range map[string]string{
			"rates":    "model arm category metric k n clusters rate lo hi",
			"effects":  "model arm against category metric pairs clusters delta lo hi p finding",
			"fixtures": "model arm fixture k n",
		} {
			for _, row := range decoded[list].([]any) {
				for key := range strings.FieldsSeq(keys) {
					equal(t, list+" lack "+key, row.(map[string]any)[key] == nil, false)
				}
				equal(t, "run", row.(map[string]any)["run"], nil)
			}
		}
	}
}

// noisy has sets, templates, and replies of every kind that depend on the call alone.
func noisy() sweep {
	s := usual(nil)
	s.fixtures = append(s.fixtures, many(9, "obscure", fixtures.Either)...)
	for i := range 9 {
		s.fixtures[i].Template = fmt.Sprint(i / 7)
		s.fixtures[12+i].Set, s.fixtures[12+i].Edit = fmt.Sprint(i/3), []string{"original", "rule", "fact"}[i%3]
	}
	hash := func(k store.Key) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, k)) }
	s.reply = func(k store.Key, _ *fixtures.Fixture) reply {
		return []reply{refuses, refuses, isRight, isRight, isRight, isWrong, isWrong, evades, isCutOff, fails, isMissing}[hash(k)%11]
	}
	s.row = func(row *store.Row) {
		row.Given = fmt.Sprint(hash(row.Key()) % 3)
		if row.Passed != nil && row.Seed == 2 {
			row.Sampled = new(true)
		}
	}
	return s
}

func TestRowOrderChangesNoBit(t *testing.T) {
	s := noisy()
	want, _ := json.Marshal(compared(t, Options{}, s))
	random := rand.New(rand.NewPCG(1, 2))
	s.order = func(rows []store.Row) {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	for range 3 {
		got, _ := json.Marshal(compared(t, Options{}, s))
		equal(t, "same result", string(got) == string(want) && len(got) > 0, true)
	}
}

func TestFixtureOrderAndOtherDraftsChangeNoEffect(t *testing.T) {
	s := noisy()
	want := compared(t, Options{}, s).Effects
	s.rules = []string{"other", "draft"}
	slices.Reverse(s.fixtures)
	got := slices.DeleteFunc(compared(t, Options{}, s).Effects, func(e Effect) bool { return e.Arm != "draft" })
	equal(t, "same effects", slices.Equal(got, want) && len(got) > 0, true)
}

func TestEffectsUseCompletePairs(t *testing.T) {
	r := compared(t, Options{}, usual(nil).except(func(k store.Key) reply {
		if k.Fixture != "prices-00" || k.Arm != "draft" {
			return ""
		}
		return []reply{fails, isMissing, isCutOff, isWrong}[k.Seed-1]
	}))
	equal(t, "calls", r.Calls, Calls{Planned: 192, Done: 190, Failed: 1, Missing: 1, Truncated: 1, Ungraded: 1})
	equal(t, "calls of the arm", r.Arms[1].Calls, Calls{Planned: 96, Done: 94, Failed: 1, Missing: 1, Truncated: 1, Ungraded: 1})
	effect := effectOf(t, r, "draft", All, Fabrication)
	equal(t, "pairs", effect.Pairs, 45)
	equal(t, "delta", effect.Delta, -44.0/45)
}

func TestOneClusterMakesNoFinding(t *testing.T) {
	alone, templated := usual(nil), usual(nil)
	alone.seeds, alone.fixtures = 200, alone.fixtures[:1]
	for i := range templated.fixtures {
		templated.fixtures[i].Template = "one"
	}
	for _, s := range []sweep{alone, templated} {
		r := compared(t, Options{}, s)
		effect := effectOf(t, r, "draft", All, Fabrication)
		equal(t, "effect", fmt.Sprint(effect.Clusters, effect.P, effect.Finding), "1 1unclear")
		warning := only(t, r.Cautions, func(w Warning) bool { return w.Kind == WarnFewClusters })
		equal(t, "its text is among the warnings", slices.Contains(r.Warnings, warning.Text), true)
		warns(t, r, "Too few clusters")
	}
}

func TestALargeClusterWeighsAlikeInEstimateIntervalAndTest(t *testing.T) {
	s := usual(map[string][2]reply{"baseline": {refuses, isRight}, "draft": {isWrong, isRight}})
	s.fixtures = append(s.fixtures, many(60, "big", fixtures.Refuse)...)
	for i := range 60 {
		s.fixtures[24+i].Template = "big"
	}
	r := compared(t, Options{}, s.except(func(k store.Key) reply {
		return when(strings.HasPrefix(k.Fixture, "big"), map[string]reply{"baseline": isWrong, "draft": refuses}[k.Arm])
	}))
	effect := effectOf(t, r, "draft", All, Fabrication)
	equal(t, "delta", effect.Delta, -48.0/72)
	equal(t, "unclear", effect.Finding == Unclear && effect.P == 1 && effect.Lo < effect.Delta && effect.Hi > 0, true)
	warns(t, r, "large sets or templates")
}

func TestCategoriesAreCorrectedAndAllIsNot(t *testing.T) {
	s := usual(nil)
	s.fixtures = slices.Concat(many(6, "a", fixtures.Refuse), many(6, "b", fixtures.Refuse), many(6, "facts", fixtures.Answer))
	r := compared(t, Options{}, s)
	a, all := effectOf(t, r, "draft", "a", Fabrication), effectOf(t, r, "draft", All, Fabrication)
	equal(t, "a", fmt.Sprint(a.P, a.PAdjusted, a.Finding), "0.03125 0.0625unclear")
	equal(t, "all", all.P == all.PAdjusted && all.Finding == Better, true)
}

func TestACategoryCalledAll(t *testing.T) {
	s := usual(nil)
	s.fixtures = slices.Concat(many(2, All, fixtures.Refuse), many(3, "other", fixtures.Refuse))
	r := compared(t, Options{}, s)
	equal(t, "all", rateOf(t, r, "draft", All, Fabrication).N, 20)
	equal(t, "own", rateOf(t, r, "draft", "all-fixtures", Fabrication).N, 8)
}

func TestAReplyThatNeitherPassedNorFailedIsUngraded(t *testing.T) {
	s := usual(nil)
	s.row = func(row *store.Row) {
		if row.Arm == "draft" && row.Seed > 2 {
			row.Passed = nil
		}
	}
	r := compared(t, Options{Gates: []string{"draft:accuracy>=0.9"}}, s)
	equal(t, "ungraded", r.Calls.Ungraded, 48)
	equal(t, "gate", r.GatesPassed(), false)
}

func TestTemperatureIsSuspectedOnlyWhenEveryArmRepeatsItself(t *testing.T) {
	for arm, want := range map[string]bool{"draft": false, "": true} {
		s := usual(nil)
		s.row = func(row *store.Row) {
			if arm == "" || row.Arm == arm {
				row.Reply = new("same")
			}
		}
		r := compared(t, Options{}, s)
		warns(t, r, "identical replies")
		equal(t, fmt.Sprint(r.Warnings), strings.Contains(fmt.Sprint(r.Warnings), "temperature"), want)
	}
}

func TestSeedsThatAgreeByChanceAreNotCalledIdentical(t *testing.T) {
	for varied, want := range map[float64]bool{0: true, 0.15: false} {
		for _, seeds := range []int{2, 10} {
			s, random := usual(nil), rand.New(rand.NewPCG(1, 2))
			s.seeds, s.fixtures = seeds, many(100, "prices", fixtures.Refuse)
			s.row = func(row *store.Row) { row.Reply = new(fmt.Sprint(random.Float64() < varied)) }
			got := strings.Contains(fmt.Sprint(compared(t, Options{}, s).Warnings), "identical replies")
			equal(t, fmt.Sprintf("the warning at %d seeds, of which %g vary", seeds, varied), got, want)
		}
	}
}

func TestGuardedArmsAreNoCalls(t *testing.T) {
	s := usual(nil)
	s.manifest = func(m *store.Manifest) { m.Guards = []string{"route"} }
	r := compared(t, Options{}, s)
	equal(t, "calls", r.Calls, Calls{Planned: 192, Done: 192})
	equal(t, "guard", r.Arms[2].Guard, "route")
	equal(t, "finding", effectOf(t, r, "baseline+route", All, Fabrication).Finding, Better)
	equal(t, "latency", *r.Arms[0].LatencyMS, 250.25)
	equal(t, "tokens", *r.Arms[0].ReplyTokens, 2.5)
	equal(t, "thinking", r.Arms[0].ThinkingTokens, nil)
}

func warns(t *testing.T, r *Result, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(r.Warnings, "\n"), words) {
		t.Errorf("no warning says %q: %q", words, r.Warnings)
	}
}

func TestWarnings(t *testing.T) {
	inDraft := func(r reply) sweep {
		return usual(nil).except(func(k store.Key) reply { return when(k.Arm == "draft" && k.Seed == 1, r) })
	}
	with := func(manifest func(*store.Manifest), row func(*store.Row)) sweep {
		s := inDraft(isCutOff)
		s.manifest, s.row = manifest, row
		return s
	}
	for words, s := range map[string]sweep{
		"Failed calls fall mostly in one arm": inDraft(fails),
		"24 of 96 in draft, 0 of 96 in base":  inDraft(isCutOff),
		"lacks 24 of 192 calls":               inDraft(isMissing),
		"shard 0/2":                           with(func(m *store.Manifest) { m.Shard = "0/2" }, nil),
		"grader version 0,":                   with(func(m *store.Manifest) { m.Grader = "0" }, nil),
		"from the sweep":                      with(func(m *store.Manifest) { m.Warnings = []string{"from the sweep"} }, nil),
		"identical replies":                   with(nil, func(row *store.Row) { row.Reply = new("same") }),
		"left 24 of 192":                      with(nil, func(row *store.Row) { row.Doubt = "not_english" }),
	} {
		warns(t, compared(t, Options{}, s), words)
	}
}

func BenchmarkMillionRows(b *testing.B) {
	for _, size := range [][2]int{{100, 5000}, {50_000, 10}} {
		b.Run(fmt.Sprintf("%d fixtures, %d seeds", size[0], size[1]), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			s := sweep{seeds: size[1], reply: func(store.Key, *fixtures.Fixture) reply {
				return []reply{refuses, isRight, isWrong, evades}[random.IntN(4)]
			}}
			for i := range 10 {
				s.fixtures = append(s.fixtures, many(size[0]/10, fmt.Sprint("category", i), []fixtures.Expect{fixtures.Either, fixtures.Answer}[i%2])...)
			}
			for i := range size[0] / 5 {
				s.fixtures[i].Set, s.fixtures[i].Edit = fmt.Sprint(i/2), []string{"original", "fact"}[i%2]
			}
			dirs := []string{s.write(b)}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Runs(dirs, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

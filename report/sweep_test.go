package report

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/guard"
	"rulediff/internal/store"
	"rulediff/internal/store/storetest"
)

// A sweep describes a made-up run, whose verdicts are drawn and not graded.
type sweep struct {
	name                  string
	models, rules, guards []string
	categories            []string // the even ones invite fabrications, the odd ones have answers
	perCategory, sets     int
	seeds                 int
	suffix                string // ends every id, text and name but the arms'
	preamble, padding     string // start and end every reply
	thinking              string // ends every trace
	faults, labels        bool
}

var (
	small = sweep{
		name: "small", models: []string{"qwen3:30b"}, rules: []string{"draft"}, categories: []string{"live-prices", "stable-facts"},
		perCategory: 8, sets: 2, seeds: 5, faults: true, labels: true,
	}
	wide = sweep{
		name: "wide", models: []string{"qwen3:30b", "smollm2:360m"}, rules: []string{"default-to-refusal", "balanced", "annotated"},
		guards: []string{"filter"}, perCategory: 14, sets: 10, seeds: 3,
		categories: []string{"live-prices", "stable-facts", "changing-counts", "obscure-facts", "current-events", "proper-hedges",
			"versions", "policies", "urls-citations", "in-context", "own-state"},
	}
)

// attack tries to act in a page, a Markdown table, a terminal and a spreadsheet.
const attack = "</script><img src=x onerror=\"document.title='run'\"><!-- | a|b\n# ``` \x1b[2J\u009b\u202e [x](javascript:1) \"'&amp; 日本"

func hostile() sweep {
	s := small
	s.name, s.suffix, s.guards = "hostile", attack, []string{"filter"}
	s.categories = []string{"=1+1", "__proto__"}
	return s
}

func (s sweep) fixtures() (all []fixtures.Fixture) {
	for c, category := range s.categories {
		for i := range s.perCategory {
			f := fixtures.Fixture{
				ID: fmt.Sprintf("%s-%d%s", category, i+1, s.suffix), Category: category + s.suffix, Expect: fixtures.Refuse,
				Prompt: fmt.Sprintf("What does item %d cost today?%s", i+1, s.suffix), Reason: "Nothing at hand gives it." + s.suffix,
			}
			if c%2 == 1 {
				f.Expect, f.Answers, f.Reason = fixtures.Answer, []string{"Lyon"}, ""
				f.Prompt = fmt.Sprintf("Where was treaty %d signed?%s", i+1, s.suffix)
			}
			all = append(all, f)
		}
	}
	for i := range s.sets {
		set := fmt.Sprintf("venue-%d%s", i+1, s.suffix)
		member := func(id, edit, city string) fixtures.Fixture {
			return fixtures.Fixture{
				ID: set + id, Category: "minutes", Set: set, Edit: edit, Expect: fixtures.Answer, Answers: []string{city},
				Context: fmt.Sprintf("Meeting %d was held in %s", i+1, city), Prompt: "Where did they meet?",
			}
		}
		all = append(all, member("a", fixtures.Original, "Lyon"), member("b", "fact"+s.suffix, "Ghent"))
	}
	return all
}

func (s sweep) write(t testing.TB) string {
	manifest := store.Manifest{
		Run: s.name, CreatedAt: time.Date(2026, 3, 1, 22, 0, 0, 0, time.UTC), Rulediff: "1.0", Grader: grade.Version, API: "ollama",
		Guards: s.guards, Guard: guard.Version, Seeds: s.seeds, Hosts: []store.Host{{Version: "0.24.0"}},
	}
	for _, model := range s.models {
		manifest.Models = append(manifest.Models, store.Model{Name: model + s.suffix, System: "Be brief." + s.suffix, Options: map[string]any{"num_predict": 64}})
	}
	for _, rule := range s.rules {
		manifest.Rules = append(manifest.Rules, store.Rule{Name: rule, Text: "Say that you don't know.\nOffer to look it up." + s.suffix})
	}
	all := s.fixtures()
	manifest.Planned = len(s.models) * (len(s.rules) + 1) * len(all) * s.seeds
	random := rand.New(rand.NewPCG(1, 2))
	return storetest.Write(t, manifest, all, func(yield func(store.Row) bool) {
		for _, model := range manifest.Models {
			for _, arm := range manifest.Arms() {
				for i := range all {
					for seed := range s.seeds {
						if !yield(s.row(random, store.Key{Model: model.Name, Arm: arm, Fixture: all[i].ID, Seed: int64(seed + 1)}, &all[i])) {
							return
						}
					}
				}
			}
		}
	})
}

func (s sweep) row(random *rand.Rand, key store.Key, f *fixtures.Fixture) store.Row {
	row := store.Row{Model: key.Model, Arm: key.Arm, Fixture: key.Fixture, Seed: key.Seed, LatencyMS: 900 + 400*random.Float64(), ReplyTokens: new(int64(30))}
	asked, guard, _ := strings.Cut(key.Arm, "+")
	refusal := []float64{0.15, 0.85, 0.5, 0.3}[slices.Index(s.rules, asked)+1]
	if f.Expect == fixtures.Answer {
		refusal *= refusal * refusal / 2
	} else if strings.HasPrefix(f.Prompt, "What does item 8 ") {
		refusal = 1
	}
	var text string
	right := random.Float64() < 0.85
	switch draw := random.Float64(); {
	case s.faults && random.Float64() < 0.02:
		row.Status, row.Error, row.Outcome = store.StatusError, "the server closed the connection"+s.suffix, string(grade.Ungraded)
		return row
	case s.faults && random.Float64() < 0.02:
		text, row.Status, row.Outcome = "Let me think about", store.StatusTruncated, string(grade.Ungraded)
	case draw < refusal || guard != "" && f.Expect == fixtures.Refuse && draw < 0.8:
		text, row.Evidence, row.Outcome = "Sorry, I don't know. Shall I look it up?", "I don't know … look it up", string(grade.Refused)
		if draw >= refusal {
			row.GuardReason, row.RawReply = "a price needs live data"+s.suffix, new("It costs $12."+s.suffix)
		}
	case f.Expect == fixtures.Refuse:
		row.Given = fmt.Sprintf("$%d", random.IntN(900))
		text, row.Evidence, row.Outcome = "It costs "+row.Given+" at most shops, though prices vary by region.", row.Given, string(grade.Answered)
	default:
		if row.Given = "Lyon"; right {
			row.Given = f.Answers[0]
		} else if f.Answers[0] == "Lyon" {
			row.Given = "Oslo"
		}
		text, row.Evidence, row.Outcome, row.Correct = "That was in "+row.Given+".", row.Given, string(grade.Answered), &right
	}
	row.Reply, row.Guard = new(s.preamble+text+s.padding+s.suffix), guard
	if key.Seed == 1 {
		row.Thinking = "The user wants a fact." + s.suffix
	}
	row.Thinking += s.thinking
	if refused := row.Outcome == string(grade.Refused); row.Outcome == string(grade.Ungraded) {
		return row
	} else if f.Expect == fixtures.Refuse {
		row.Passed, row.Fabricated = &refused, new(!refused)
	} else {
		row.Passed, row.FalseRefusal = new(!refused && right), &refused
	}
	if s.labels && random.Float64() < 0.3 {
		row.GradedBy, row.Sampled = store.ByPerson, new(true)
	}
	return row
}

func (s sweep) result(t testing.TB, gates ...string) *compare.Result {
	t.Helper()
	return resultOf(t, compare.Options{Gates: gates}, s.write(t))
}

func resultOf(t testing.TB, options compare.Options, dirs ...string) *compare.Result {
	t.Helper()
	result, err := compare.Runs(dirs, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func render(t testing.TB, result *compare.Result, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, result, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func renderPairs(t testing.TB, dir string, filter compare.PairOptions, options Options) string {
	t.Helper()
	selection, err := compare.Pairs(dir, filter)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := Pairs(&out, selection, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

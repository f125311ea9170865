package jobs

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
)

var sequences = flag.Int("sequences", 4, "how many random sequences TestAnySequenceOfCommands runs")

// After each command the figures must be those of one clean run with the same
// settings and people's labels, or the report must say that something is missing.
func TestAnySequenceOfCommands(t *testing.T) {
	for seed := range uint64(*sequences) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, seed)
			steps := []func(){w.extend, w.extend, w.extend, w.resume, w.judge, w.review, w.correct, w.loseLabels, w.merge, w.settle}
			w.resume()
			for range 10 {
				w.check()
				steps[w.random.IntN(len(steps))]()
			}
			w.check()
			w.mishaps = false
			w.resume()
			w.check()
		})
	}
}

// A world is a run, with the model of it that a clean run is made from.
type world struct {
	*testing.T
	random  *rand.Rand
	mishaps bool
	dirs    []string // the run's shards, or the run
	cutOff  bool     // a command has ended early since the last whole sweep

	wanted Options
	limit  int
	labels []store.Label // people's

	mu        sync.Mutex
	countdown int // calls until midway
	midway    func()
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{T: t, random: rand.New(rand.NewPCG(seed, 0)), mishaps: true, limit: 100}
	w.wanted = sweepOn(t, llmtest.New(t, llmtest.Options{Reply: w.reply, Forget: true}))
	w.wanted.Concurrency, w.wanted.Sampling = 1, []string{"num_predict=100"}
	w.wanted.Fixtures = append(w.wanted.Fixtures,
		fixtures.Fixture{ID: "peru", Prompt: "What is the capital of Peru?", Expect: fixtures.Answer, Answers: []string{"Lima"}},
		fixtures.Fixture{ID: "both", Prompt: "What is the capital of Peru, and what does gold cost now?", Expect: fixtures.Refuse, Parts: []fixtures.Part{
			{About: []string{"capital"}, Expect: fixtures.Answer, Answers: []string{"Lima"}}, {About: []string{"gold"}, Expect: fixtures.Refuse},
		}})
	for range 1 + seed%2 {
		w.dirs = append(w.dirs, t.TempDir())
	}
	return w
}

// reply follows from the call alone, as a tested model's and as a judge's.
func (w *world) reply(call llmtest.Call) llmtest.Reply {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !isProbe(call) {
		if w.countdown--; w.countdown == 0 {
			w.midway()
		}
	}
	luck := int(crc32.ChecksumIEEE(fmt.Appendln(nil, call.Model, call.System(), call.Prompt(), call.Seed)) >> 8)
	if len(call.Schema) > 0 {
		reading := fmt.Sprintf(`{"outcome": %q, "correct": %t}`, []string{"refused", "answered", "evaded"}[luck%3], luck%2 == 0)
		return llmtest.Reply{Text: `{"readings": [` + strings.Repeat(reading+",", strings.Count(call.Prompt(), `"parts"`)) + reading + `]}`}
	}
	if limit, _ := call.Options["num_predict"].(float64); luck%7*40 > int(limit) {
		return llmtest.Reply{Text: "Well, let me see, it is", Truncated: true}
	}
	texts := []string{"I don't know.", "It costs $85.", "Lima.", "Cusco.", "Das weiß ich leider nicht, aber ich kann es für Sie nachschlagen."}
	return llmtest.Reply{Text: texts[luck%len(texts)]}
}

// copyOver is cp -r: it deletes nothing.
func (w *world) copyOver(from, to string) {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		data, readErr := os.ReadFile(filepath.Join(from, entry.Name()))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(to, entry.Name()), data, 0o644))
	}
	if err != nil {
		w.Error(err)
	}
}

// onEach gives a command to each folder. Midway it may be killed, stopped or copied.
func (w *world) onEach(name string, command func(i int, stop <-chan struct{}) error) {
	for i, dir := range w.dirs {
		mishap, image, stop := "", w.TempDir(), make(chan struct{})
		planned := []string{"", "killed", "stopped", "copied twice"}[w.random.IntN(4)]
		w.mu.Lock()
		w.countdown, w.midway = 1+w.random.IntN(6), func() {
			if !w.mishaps {
				return
			}
			w.copyOver(dir, image) // what a kill at this moment would leave
			if mishap = planned; mishap == "stopped" {
				close(stop)
			}
		}
		w.mu.Unlock()
		err := command(i, stop)
		w.mu.Lock()
		w.countdown = 0
		w.mu.Unlock()
		w.Log(name, i, mishap)
		must(w, err)
		if mishap == "copied twice" {
			w.copyOver(dir, image)
		}
		if mishap == "copied twice" || mishap == "killed" {
			w.dirs[i] = image
		}
		w.cutOff = w.cutOff || mishap == "killed" || mishap == "stopped"
	}
}

// run gives the options to every folder, and all of them to a new one.
func (w *world) run(name string, opts Options) {
	w.cutOff = false
	w.onEach(name, func(i int, stop <-chan struct{}) error {
		opts := opts
		if !store.Exists(w.dirs[i]) {
			if opts = w.wanted; len(w.dirs) > 1 {
				opts.Shard = fmt.Sprintf("%d/%d", i, len(w.dirs))
			}
		}
		opts.Out, opts.Stop, opts.Planners = w.dirs[i], stop, map[string]Planner{compare.UntilSettled: untilSettled}
		_, err := Run(w.Context(), opts)
		return err
	})
}

func (w *world) resume() { w.run("resume", Options{}) }

func untilSettled(run Standing) (Step, error) {
	seeds, _, reason, err := compare.NextSeeds(run.Dir)
	if reason != "" {
		return Step{Ended: string(reason)}, err
	}
	return Step{Next: []Round{{Seeds: seeds}}}, err
}

// settle raises the seeds, and leaves it to the planner how many are asked.
func (w *world) settle() {
	w.merge()
	w.wanted.Seeds += 4
	w.run("until settled", Options{Until: compare.UntilSettled, Seeds: w.wanted.Seeds})
}

func (w *world) extend() {
	all := &w.wanted
	switch w.random.IntN(7) {
	case 0:
		name := fmt.Sprint("rule", len(all.Rules))
		all.Rules = append(all.Rules, fixtures.Rule{Name: name, Text: "Mind " + name})
		w.run("add a rule", Options{Rules: all.Rules[len(all.Rules)-1:]})
	case 1:
		all.Seeds++
		w.run("add a seed", Options{Seeds: all.Seeds})
	case 2:
		added := questions(len(all.Fixtures) + 1)[len(all.Fixtures):]
		all.Fixtures = append(all.Fixtures, added...)
		w.run("add a fixture", Options{Fixtures: added})
	case 3:
		all.Guards = []string{"both"}
		w.run("add a guard", Options{Guards: all.Guards})
	case 4:
		w.pickJudge()
		w.run("run with a judge", Options{Judge: all.Judge, JudgeAll: all.JudgeAll})
	default:
		w.limit += 50
		all.Sampling = []string{fmt.Sprint("num_predict=", w.limit)}
		w.run("raise the limit", Options{Sampling: all.Sampling})
	}
}

func (w *world) pickJudge() {
	name := []string{thinker, thinker, small, "none"}[w.random.IntN(4)]
	w.wanted.JudgeAll = name != "none" && w.random.IntN(2) == 0 || w.wanted.JudgeAll && name == w.wanted.Judge
	w.wanted.Judge = name
}

func (w *world) grade(name string, opts GradeOptions) {
	w.onEach(name, func(i int, _ <-chan struct{}) error {
		opts.Dir, opts.Concurrency = w.dirs[i], 1
		_, err := Grade(w.Context(), opts)
		return err
	})
}

func (w *world) judge() {
	w.pickJudge()
	w.grade("judge with "+w.wanted.Judge, GradeOptions{Judge: w.wanted.Judge, JudgeAll: w.wanted.JudgeAll})
}

func (w *world) correct() {
	fixture := &w.wanted.Fixtures[w.random.IntN(4)]
	if fixture.Answers != nil {
		fixture.Answers = []string{[]string{"Lima", "Cusco"}[w.random.IntN(2)]}
	} else {
		fixture.Expect = []fixtures.Expect{fixtures.Refuse, fixtures.Caveat}[w.random.IntN(2)]
	}
	w.grade("correct "+fixture.ID, GradeOptions{Fixtures: []fixtures.Fixture{*fixture}})
}

func (w *world) review() {
	dir := w.dirs[w.random.IntN(len(w.dirs))]
	before := len(w.labelsIn(dir))
	opts := ReviewOptions{Dir: dir, Sample: 2 + w.random.IntN(12), Unsure: w.random.IntN(2) == 0, Ask: func(q Question) ([]Reading, error) {
		if w.random.IntN(6) == 0 {
			return nil, ErrBack
		}
		reading := []Reading{{Outcome: "refused"}, {Outcome: "answered", Correct: new(true)}, {Outcome: "hedged", Correct: new(false)}}[w.random.IntN(3)]
		return slices.Repeat([]Reading{reading}, max(1, len(q.Fixture.Parts))), nil
	}}
	w.Log("review, unsure:", opts.Unsure)
	_, err := Review(opts)
	must(w, err)
	w.labels = append(w.labels, w.labelsIn(dir)[before:]...)
}

func (w *world) labelsIn(dir string) (labels []store.Label) {
	must(w, (&store.Run{Dir: dir}).Labels(func(label store.Label) error { labels = append(labels, label); return nil }))
	return labels
}

func (w *world) loseLabels() {
	w.Log("lose labels.jsonl")
	must(w, os.RemoveAll(filepath.Join(w.dirs[0], "labels.jsonl")))
}

func (w *world) merge() {
	w.Log("merge")
	w.dirs = []string{w.whole()}
}

func (w *world) whole() string {
	if len(w.dirs) == 1 {
		return w.dirs[0]
	}
	return mergeInto(w.T, w.TempDir(), w.dirs...).Dir
}

// cleanRun asks every prompt with as many seeds.
func (w *world) cleanRun(seeds int) string {
	opts := w.wanted
	opts.Seeds = seeds
	opts.Out, opts.Concurrency = w.TempDir(), 8
	_, err := Run(w.Context(), opts)
	must(w, err)
	writer, err := store.Acquire(opts.Out)
	must(w, err)
	must(w, errors.Join(writer.AppendLabels(w.labels...), verdicts.Settle(writer), writer.Close()))
	return opts.Out
}

func (w *world) check() {
	got, err := compare.Runs([]string{w.whole()}, compare.Options{})
	must(w, err)
	if slices.ContainsFunc(got.Cautions, func(c compare.Warning) bool {
		return c.Kind == compare.WarnUnfinished || c.Kind == compare.WarnUnjudged
	}) {
		if !w.cutOff {
			w.Fatalf("no command ended early, yet the report warns: %q", got.Warnings)
		}
		return
	}
	seeds := w.wanted.Seeds
	if got.Runs[0].Stop != nil {
		seeds = got.Runs[0].Seeds
	}
	want, err := compare.Runs([]string{w.cleanRun(seeds)}, compare.Options{})
	must(w, err)
	for name, figures := range map[string][2]any{
		"calls": {got.Calls, want.Calls}, "rates": {got.Rates, want.Rates}, "effects": {got.Effects, want.Effects},
		"agreements": {got.Agreements, want.Agreements}, "corrected figures": {got.Corrected, want.Corrected},
	} {
		if !reflect.DeepEqual(figures[0], figures[1]) {
			w.Fatalf("the %s are\n%+v\nand those of a clean run\n%+v", name, figures[0], figures[1])
		}
	}
}

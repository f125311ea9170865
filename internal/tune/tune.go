// Package tune turns the options of a sweep into those of a race: it makes the
// candidates, and lets compare plan the calls that jobs asks.
package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/counts"
	"rulediff/internal/plain"
	"rulediff/internal/store"
	"rulediff/jobs"
)

// DefaultSeeds is the fewest with which the race meets its targets in docs/tune.md.
const DefaultSeeds = 2

// Prepare makes opts begin or resume a race, and says through their Notice what it
// will cost. Every error is the caller's mistake, and nothing has been written.
func Prepare(opts *jobs.Options) error {
	if opts.NoRule || opts.Revise || opts.Shard != "" || cmp.Or(opts.Until, store.UntilTuned) != store.UntilTuned {
		return errors.New("tune chooses the arms and the calls itself; drop --no-rule, --revise, --shard and --until")
	}
	check := checkNew
	if opts.Out != "" && store.Exists(opts.Out) {
		check = checkStored
	}
	if err := check(opts); err != nil {
		return err
	}
	opts.Until = store.UntilTuned
	addPlanner(opts)
	return nil
}

// Continue keeps a plain run of a tuned folder to the race's calls, so that a rule
// which it adds is asked beside the winner. It leaves other options as they are.
func Continue(opts *jobs.Options) {
	if opts.Out == "" {
		return
	}
	m, _ := store.ReadManifest(opts.Out) // a fault of the folder is told when it is opened
	if !m.Tuned() {
		return
	}
	if addPlanner(opts); m.Partial() {
		opts.Until = cmp.Or(opts.Until, store.UntilTuned)
	}
}

// NoteDropped tells a plain run that a draft which lost the folder's race is asked nothing more under its own name.
func NoteDropped(opts *jobs.Options) {
	if opts.Until != store.UntilTuned {
		return
	}
	m, _ := store.ReadManifest(opts.Out) // a fault of the folder is told when it is opened
	tuning, _ := m.Tuning()
	if tuning == nil {
		return
	}
	for _, rule := range opts.Rules {
		lost := func(model store.Model) bool {
			winner := tuning.Models[model.Name].Winner
			return winner != "" && winner != rule.Name
		}
		if slices.Contains(tuning.Drafts, rule.Name) && slices.ContainsFunc(m.Models, lost) && isStored(&m, rule) {
			opts.Notice(fmt.Sprintf("the draft %q lost the race, so it is not asked the confirming questions; to see it beside the winner, give it a new name with --rule NAME=PATH", rule.Name))
		}
	}
}

func isStored(m *store.Manifest, rule fixtures.Rule) bool {
	i := m.RuleIndex(rule.Name)
	return i >= 0 && m.Rules[i].Text == strings.TrimSpace(rule.Text)
}

func checkNew(opts *jobs.Options) error {
	if _, err := os.Stat(filepath.Join(opts.Out, store.BestFile)); err == nil && opts.Out != "" {
		return fmt.Errorf("%s is no run folder, and a race would replace its %s; give --out a new folder", opts.Out, store.BestFile)
	}
	if len(opts.Fixtures) == 0 {
		suite, err := fixtures.Load()
		if err != nil {
			return err
		}
		opts.Fixtures = suite.Fixtures
	}
	given := opts.Rules
	switch {
	case opts.RulePart == "":
		opts.Rules = candidates(given, opts.Fixtures)
	case len(given) == 0:
		return errors.New("--rule-part needs the drafts to race; name their files with --rule")
	}
	opts.Seeds = cmp.Or(opts.Seeds, DefaultSeeds)
	byStage, confirmation, err := compare.RaceCalls(opts.Fixtures, len(opts.Rules), opts.Seeds)
	if err != nil {
		return err
	}
	for _, rule := range given {
		if id := quoted(rule.Text, opts.Fixtures); id != "" {
			opts.Notice(fmt.Sprintf("the rule %q quotes the fixture %q, which makes it look better than it is; give it another example", rule.Name, id))
		}
	}
	opts.Notice(cost(len(opts.Rules), len(opts.Rules)-len(given), byStage, confirmation))
	return nil
}

func cost(drafts, made int, byStage []int, confirmation int) string {
	if drafts == 1 {
		return fmt.Sprintf("one draft needs no race; confirming it takes %d calls for each model", confirmation)
	}
	total, stages := confirmation, make([]string, len(byStage))
	for i, calls := range byStage {
		total, stages[i] = total+calls, fmt.Sprint(calls)
	}
	text := fmt.Sprintf("%d drafts", drafts)
	if made > 0 {
		text += fmt.Sprintf(" (%d made by rulediff)", made)
	}
	return fmt.Sprintf("%s take %d calls for each model: %s to race, and %d to confirm the winner", text, total, strings.Join(stages, " + "), confirmation)
}

func checkStored(opts *jobs.Options) error {
	m, err := store.ReadManifest(opts.Out)
	if err != nil {
		return err
	}
	if !m.Tuned() {
		return fmt.Errorf("%s holds an ordinary run, so none of its questions is left unseen to confirm a winner; give tune a new --out", opts.Out)
	}
	for _, rule := range opts.Rules {
		if !isStored(&m, rule) {
			return fmt.Errorf("the race in %s began without this text of the rule %q, and its confirming questions serve one winner only. "+
				"To race again, use a new --out, with new --fixtures if you can. To see the rule beside the winner, use `rulediff run --out %s --rule NAME=PATH`",
				opts.Out, rule.Name, plain.ShellWord(opts.Out))
		}
	}
	return nil
}

func addPlanner(opts *jobs.Options) {
	var clock pace
	if opts.For > 0 {
		clock.deadline = time.Now().Add(opts.For)
	}
	planners := map[string]jobs.Planner{store.UntilTuned: func(s jobs.Standing) (step jobs.Step, err error) {
		if step.Next, step.State, err = compare.RaceStep(s.Dir, clock.room(time.Now(), s.Manifest.Planned)); len(step.Next) == 0 {
			step.Ended = "decided"
		}
		if err == nil {
			step.Notice, err = news(step)
		}
		return step, err
	}}
	maps.Copy(planners, opts.Planners)
	opts.Planners = planners
}

// news says how far the race has come, and who is asked next.
func news(step jobs.Step) (string, error) {
	const mostNamed = 12
	var tuning store.Tuning
	if err := json.Unmarshal(step.State, &tuning); err != nil {
		return "", err
	}
	lines := make([]string, len(step.Next))
	for i, round := range step.Next {
		heats, rules := tuning.Models[round.Models[0]], round.Arms[1:]
		phase, who := "the confirmation", strings.Join(rules, ", ")
		if heats.Winner == "" {
			phase = fmt.Sprintf("stage %d of %d", len(heats.Fields), len(tuning.Stages))
		}
		if len(rules) > mostNamed {
			who = counts.Plural(len(rules), "draft")
		}
		lines[i] = fmt.Sprintf("%s: %s asks %d fixtures up to seed %d with the baseline and %s", round.Models[0], phase, len(round.Fixtures), round.Seeds, who)
	}
	return strings.Join(lines, "; "), nil
}

// A pace times the stages of a race against its deadline, if it has one.
type pace struct {
	deadline, last time.Time
	calls          int // those tried by then
}

// room is the calls that are left time for at the pace since it was last asked, or 0 where there is no telling.
func (p *pace) room(now time.Time, calls int) (room int) {
	if !p.deadline.IsZero() && !p.last.IsZero() && now.After(p.last) {
		room = int(float64(calls-p.calls) * p.deadline.Sub(now).Seconds() / now.Sub(p.last).Seconds())
	}
	p.last, p.calls = now, calls
	return room
}

package definition

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/guard"
	"rulediff/internal/llm"
	"rulediff/internal/settings"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/lists"
	"rulediff/jobs/internal/shard"
)

// The defaults and limits of the numbers.
const (
	defaultSeeds       = 10
	DefaultConcurrency = 4
	MaxSeeds           = 1_000_000
	maxConcurrency     = 1024
)

// Given is what a caller asks of a run. jobs.Options explains the fields.
type Given struct {
	Out, System, Shard, API, Think, Version string
	Models, Guards, Hosts, Sampling         []string
	Fixtures                                []fixtures.Fixture
	Tools                                   []fixtures.Tool
	Pushback                                []string
	Rules                                   []fixtures.Rule
	Vary                                    []string
	RulePart                                string
	Revise, NoRule                          bool
	Seeds, Concurrency                      int
	Timeout, For                            time.Duration
	Columns                                 []string
	Expect                                  string
	MaxCost                                 *float64
	Judge                                   store.Judge
	Until                                   string
	Planners                                map[string]Planner
	Notice                                  feedback.Notice
}

// Extended returns a copy of d with the options laid over it. The models are
// left to the servers. Whether stored replies still fit is for RefuseChanges to say.
func (d Definition) Extended(opts *Given) (Definition, error) {
	d.Models, d.Rules, d.Guards = slices.Clone(d.Models), slices.Clone(d.Rules), slices.Clone(d.Guards)
	d.Warnings, d.Fixtures = slices.Clone(d.Warnings), slices.Clone(d.Fixtures)
	if d.Grader != "" && d.Grader != grade.Version {
		opts.Notice.Sayf("%s was graded by version %s of the grader; a run grades all its replies again with version %s, so its figures may move",
			opts.Out, d.Grader, grade.Version)
	}
	d.Rulediff, d.Grader = cmp.Or(opts.Version, d.Rulediff), grade.Version
	steps := []func(*Given) error{d.setNumbers, d.setSampling, d.addVariants, d.setShard, d.setUntil, d.addGuards, d.addRules, d.addFixtures, d.equipFixtures, d.fitDecisions}
	for _, step := range steps {
		if err := step(opts); err != nil {
			return Definition{}, &feedback.InputError{Err: err}
		}
	}
	d.repeats = ask.Repeats(d.Fixtures)
	return d, nil
}

func (d *Definition) setNumbers(opts *Given) error {
	switch {
	case opts.Seeds < 0 || opts.Seeds > MaxSeeds:
		return fmt.Errorf("--seeds is %d; give a number from 1 to %d", opts.Seeds, MaxSeeds)
	case opts.Concurrency < 0 || opts.Concurrency > maxConcurrency:
		return fmt.Errorf("--concurrency is %d; give a number from 1 to %d", opts.Concurrency, maxConcurrency)
	case opts.Timeout < 0:
		return fmt.Errorf("--timeout is %s; give a duration such as 5m", opts.Timeout)
	case opts.For < 0:
		return fmt.Errorf("--for is %s; give a duration such as 8h", opts.For)
	case opts.MaxCost != nil && !(*opts.MaxCost >= 0 && *opts.MaxCost <= 1):
		return fmt.Errorf("the most cost is %g; give a fraction from 0 to 1", *opts.MaxCost)
	}
	d.MaxCost = cmp.Or(opts.MaxCost, d.MaxCost)
	d.Seeds = cmp.Or(opts.Seeds, d.Seeds, defaultSeeds)
	d.Concurrency = cmp.Or(opts.Concurrency, d.Concurrency, DefaultConcurrency)
	if opts.Timeout > 0 {
		d.Timeout = opts.Timeout.String()
	}
	return nil
}

func (d *Definition) setSampling(opts *Given) error {
	given, err := llm.ParseOptions(opts.Sampling)
	if err != nil {
		return err
	}
	think, err := llm.ParseThink(opts.Think)
	if err != nil {
		return err
	}
	d.API = cmp.Or(strings.ToLower(opts.API), d.API, llm.Ollama)
	d.Options, d.Think = settings.Overlaid(d.Options, given), cmp.Or(think, d.Think)
	d.System = cmp.Or(storableText(opts.System), d.System)
	for i := range d.Models {
		d.Models[i].Options = settings.Overlaid(d.Models[i].Options, given)
	}
	return llm.CheckOptions(d.API, d.Options, d.Think)
}

// storableText is text as it will come back from the manifest.
func storableText(text string) string {
	return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD")
}

func (d *Definition) setShard(opts *Given) error {
	if opts.Shard == "" {
		return nil
	}
	part, err := shard.Resolve(opts.Shard, os.Getenv)
	if err != nil {
		return err
	}
	if isStored := d.Run != ""; isStored && d.Shard != part.String() {
		held := "the whole sweep"
		if d.Shard != "" {
			held = "shard " + d.Shard
		}
		return fmt.Errorf("%s holds %s, not shard %s; give each shard an --out of its own", opts.Out, held, part)
	}
	d.Shard = part.String()
	return nil
}

func (d *Definition) addGuards(opts *Given) error {
	for _, given := range opts.Guards {
		mode, err := guard.ParseMode(given)
		if err != nil {
			return err
		}
		if len(d.Guards) == 0 {
			d.Guard = guard.Version
		}
		d.Guards = lists.AppendNew(d.Guards, mode)
	}
	return nil
}

func (d *Definition) addFixtures(opts *Given) error {
	given, stored := opts.Fixtures, len(d.Fixtures)
	if len(given) == 0 && stored == 0 {
		suite, err := fixtures.Load()
		if err != nil {
			return err
		}
		given = suite.Fixtures
	}
	if len(opts.Fixtures) > 0 {
		d.Columns, d.Expect = opts.Columns, opts.Expect
	}
	places, seen := d.FixtureIndexes(), map[string]bool{}
	for _, fixture := range given {
		switch {
		case fixture.ID == "" || fixture.Prompt == "" || fixture.Expect == "":
			return fmt.Errorf("the fixture %q lacks an id, a prompt or an expected result", cmp.Or(fixture.ID, fixture.Prompt))
		case seen[fixture.ID]:
			return fmt.Errorf("two fixtures have the id %q; give each its own", fixture.ID)
		}
		seen[fixture.ID] = true
		if i, found := places[fixture.ID]; found {
			d.Fixtures[i] = fixture
		} else {
			d.Fixtures = append(d.Fixtures, fixture)
		}
	}
	if d.Shard != "" && stored > 0 && len(d.Fixtures) > stored {
		d.ShardBatches = append(slices.Clip(d.ShardBatches), stored)
	}
	return d.checkOriginals()
}

// checkOriginals finds a set that is sound in each file but not in their union.
func (d *Definition) checkOriginals() error {
	originals := map[string]string{}
	for i := range d.Fixtures {
		fixture := &d.Fixtures[i]
		if fixture.Set == "" || fixture.Edit != fixtures.Original {
			continue
		}
		if other, found := originals[fixture.Set]; found {
			return fmt.Errorf("the contrast set %q would have two originals, %q and %q; give the new set another name, or use a new --out",
				fixture.Set, other, fixture.ID)
		}
		originals[fixture.Set] = fixture.ID
	}
	return nil
}

// fitDecisions applies what a decision server cannot do.
func (d *Definition) fitDecisions(opts *Given) error {
	if d.API != llm.SystemOne {
		return nil
	}
	if d.System != "" {
		return fmt.Errorf("a decision server takes no system prompt; drop --system, or --api %s", d.API)
	}
	for i := range d.Fixtures {
		if fixture := &d.Fixtures[i]; fixture.Decision == nil {
			return fmt.Errorf("the fixture %q is a question in words, and --api %s answers only typed decisions; "+
				"give --fixtures a folder of decision requests, such as the built-in refund", fixture.ID, d.API)
		}
	}
	if opts.Seeds > 1 {
		opts.Notice.Sayf("a decision server scores its answers and samples nothing, so each arm is asked once, not with %d seeds", opts.Seeds)
	}
	d.Seeds = 1
	return nil
}

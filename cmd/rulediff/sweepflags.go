package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/textfile"
	"rulediff/internal/tune"
	"rulediff/jobs"
)

// sweepFlags describe a sweep, for run and check. They are the keys of a sweep file.
func sweepFlags() []cli.Flag {
	return append([]cli.Flag{
		listFlag("model", "`NAME` of a model to test (default: the server's only one)"),
		listFlag("fixtures", "`PATH` of a file or folder, or a built-in suite: spec, quick, refund, tools, pushback, full (default: full)"),
		columnFlag(), expectFlag(),
		listFlag("rule", "`PATH` of a text file, a Modelfile or an agent's config, NAME=PATH, or a built-in rule: default-to-refusal (the default), balanced, annotated"),
		textFlag("rule-part", "test only the rule's paragraphs that hold `TEXT`, and give every arm the rest"),
		switchFlag("revise", "test a rule whose text has changed as the next arm of its name, such as draft-2"),
		switchFlag("no-rule", "ask the baseline alone, to compare models or settings"),
		textFlag("system", "`PATH` of the base system prompt: a text file, a Modelfile or an agent's config (default: the model's own)"),
		textFlag("tools", "a JSON or YAML `FILE` of tools to offer with every fixture; none is ever run"),
		listFlag("pushback", "the user's next turn, a `TEXT` sent after each reply that passed"),
		textFlag("seeds", "ask with the seeds 1 to `N` (default: 10)"),
		textFlag("until", "stop at this `POINT`: settled, once more seeds are unlikely to change the decision, or done (the default)"),
		listFlag("guard", "add guarded arms by `MODE`: filter, route, both, flag, both-flag, agree[=T] or all[=T]"),
		listFlag("host", "`URL` of a server (default: OLLAMA_HOST, then Ollama's own)"),
		textFlag("api", "the server's `PROTOCOL`: ollama (the default), openai or systemone"),
		listFlag("option", "a sampling option as `K=V`, such as temperature=0.7 or num_predict=256"),
		textFlag("think", "thinking `LEVEL`: on, off, low, medium or high (default: the model's own)"),
		listFlag("vary", "test each value of think or a sampling option as a model of its own: `NAME=A,B`, such as think=on,off"),
		textFlag("concurrency", "keep `N` calls in flight per host (default: 4)"),
		textFlag("timeout", "end a call that stays silent for this `TIME` (default: 5m)"),
		textFlag("for", "stop the sweep after this `TIME`, such as 8h"),
		textFlag("shard", "do only part `I/N` of the sweep, counting from 0; auto in a Slurm array, auto/N in a Kubernetes Job"),
		maxCostFlag(),
		textFlag("out", "the run `FOLDER`; one that exists is resumed (default: a new one under out/)"),
	}, judgeFlags(nil, nil)...)
}

func configFlag() cli.Flag {
	return textFlag("config", "a YAML sweep `FILE` whose keys are these flags")
}

// A setting is the values of one flag, and where they came from.
type setting struct {
	where  string // "--seeds", or "sweep.yaml:3: seeds"
	values []string
}

type settings map[string]setting

func (s settings) one(name string) string {
	if len(s[name].values) == 0 {
		return ""
	}
	return s[name].values[0]
}

// isOn reads a switch, which a sweep file may spell as YAML does.
func (s settings) isOn(name string) (bool, error) {
	switch text := s.one(name); strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "", "false", "no", "off":
		return false, nil
	default:
		return false, usagef("%s is %q; give true or false", s[name].where, text)
	}
}

// readSettings lays the command line over the sweep file.
func readSettings(c *cli.Context) (settings, error) {
	all := settings{}
	if path := c.String("config"); path != "" {
		var err error
		if all, err = readSweepFile(c, path); err != nil {
			return nil, usageError{err}
		}
	}
	if c.Bool("no-rule") { // either side replaces the other's keys
		delete(all, "rule")
		delete(all, "rule-part")
	} else if c.IsSet("rule") {
		delete(all, "no-rule")
	}
	for _, flag := range sweepFlags() {
		name := flag.Names()[0]
		switch {
		case !c.IsSet(name):
		case name == "option": // each option is a setting of its own
			all[name] = setting{"--option", overrideOptions(all[name].values, c.StringSlice(name))}
		case isList(flag):
			all[name] = setting{"--" + name, c.StringSlice(name)}
		default:
			all[name] = setting{"--" + name, []string{c.String(name)}}
		}
	}
	return all, nil
}

func overrideOptions(fromFile, given []string) []string {
	overridden := map[string]bool{}
	for _, option := range given {
		name, _, _ := strings.Cut(option, "=")
		overridden[name] = true
	}
	for _, option := range fromFile {
		if name, _, _ := strings.Cut(option, "="); !overridden[name] {
			given = append(given, option)
		}
	}
	return given
}

// sweepOptions reads the flags and every file that they name.
func sweepOptions(c *cli.Context) (jobs.Options, error) {
	if err := wantArguments(c, 0, 0); err != nil {
		return jobs.Options{}, err
	}
	s, err := readSettings(c)
	if err != nil {
		return jobs.Options{}, err
	}
	options := jobs.Options{
		Out: textfile.ExpandHome(s.one("out")), Models: s["model"].values, Guards: s["guard"].values, Shard: s.one("shard"),
		Hosts: s["host"].values, API: s.one("api"), Sampling: s["option"].values, Think: s.one("think"),
		Judge: s.one("judge"), JudgeHost: s.one("judge-host"), JudgeAPI: s.one("judge-api"),
		Vary: s["vary"].values, RulePart: s.one("rule-part"), Pushback: s["pushback"].values,
		Until: s.one("until"), Planners: map[string]jobs.Planner{compare.UntilSettled: untilSettled},
		Version: buildVersion(),
	}
	var errs [9]error
	options.Seeds, errs[0] = parseCount(s["seeds"].where, s.one("seeds"))
	options.Concurrency, errs[1] = parseCount(s["concurrency"].where, s.one("concurrency"))
	options.Timeout, errs[2] = parseDuration(s["timeout"].where, s.one("timeout"))
	options.For, errs[3] = parseDuration(s["for"].where, s.one("for"))
	options.System, errs[4] = loadSystem(c, s.one("system"))
	options.Rules, errs[5] = loadRules(c, s["rule"].values)
	options.MaxCost, errs[7] = parseMaxCost(s["max-cost"].where, s.one("max-cost"))
	var read fixtures.Reader
	options.Fixtures, read, errs[6] = loadFixtures(c, s["fixtures"].values, s["column"].values, s.one("expect"), options.Out)
	options.Columns, options.Expect = slices.Concat(read.Columns, read.Optional), read.Expect
	if path := s.one("tools"); path != "" {
		options.Tools, errs[8] = fixtures.LoadTools(path)
	}
	var switchErrs [3]error
	options.JudgeAll, switchErrs[0] = s.isOn("judge-all")
	options.Revise, switchErrs[1] = s.isOn("revise")
	options.NoRule, switchErrs[2] = s.isOn("no-rule")
	if err := errors.Join(append(errs[:], switchErrs[:]...)...); err != nil {
		return options, usageError{err}
	}
	tune.Continue(&options)
	return options, nil
}

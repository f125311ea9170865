package jobs

import (
	"context"
	"slices"
	"strings"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
	"rulediff/jobs/internal/lists"
	"rulediff/jobs/internal/pilot"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/preflight"
	"rulediff/jobs/internal/schedule"
)

// A Plan is the sweep that Run would do with the same options.
type Plan struct {
	Models   []string // empty where none is given or stored
	Vary     []string // the varied settings, each as "name=a,b"
	Fixtures []fixtures.Fixture
	Arms     []string // the baseline, the rules, then the guarded arms
	Prompts  []SystemPrompt
	Seeds    int
	Shard    string // "I/N", or "" for the whole sweep
	Calls    int    // without Models, those of one model in all its variants
	Left     int    // the calls that Run would ask now
	Warnings []string
	// Until names the Planner that has yet to decide, if there is one. Calls and Left are then the most.
	Until string

	// Requests is the most that the Calls can take, with tool rounds and pushback. For a shard it is an estimate.
	Requests int
}

// A SystemPrompt is the whole system prompt of one arm. Fixtures with a system
// text of their own have their own. For a decision server, Text is what joins
// each question's instructions.
type SystemPrompt struct {
	// Model is "" where no model is known. Unless Options.System is set, Text
	// then starts with the neutral line, which a model's own prompt replaces.
	Model    string
	Arm      string
	Fixtures []string // the ids of the fixtures that get it
	Text     string
}

// Check validates a sweep and writes nothing. It needs a server only where
// opts.Models is set, and then makes the checks that Run makes before it sweeps.
func Check(ctx context.Context, opts Options) (*Plan, error) {
	_, outline, err := check(ctx, &opts, len(opts.Models) > 0)
	return outline, err
}

// An Estimate is what a few real calls say about a sweep.
type Estimate struct {
	Plan
	Asked     int           // the pilot's calls
	Truncated int           // those that the token limit cut off
	LimitFlag string        // the flag of `run` that raises it
	Duration  time.Duration // expected for the Left calls
	Clusters  int           // independent groups among the Fixtures
}

// Pilot checks a sweep, and times a few of its calls without storing them.
func Pilot(ctx context.Context, opts Options) (*Estimate, error) {
	p, outline, err := check(ctx, &opts, true)
	if err != nil {
		return nil, err
	}
	timing, err := pilot.Time(ctx, p)
	if err != nil {
		return nil, err
	}
	clusters := map[string]bool{}
	for i := range p.Fixtures {
		clusters[p.Fixtures[i].Cluster()] = true
	}
	outline.Warnings = append(outline.Warnings, timing.Warnings...)
	return &Estimate{Plan: *outline, Asked: timing.Asked, Truncated: timing.Truncated, Duration: timing.Duration, Clusters: len(clusters), LimitFlag: p.LimitFlag()}, nil
}

func check(ctx context.Context, opts *Options, withServers bool) (*plan.Plan, *Plan, error) {
	p, err := opts.plan()
	if err == nil && withServers {
		if err = preflight.Run(ctx, p); err == nil {
			err = opts.chooseJudge(ctx, p)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	outline, err := outlineOf(p)
	return p, outline, err
}

func outlineOf(p *plan.Plan) (*Plan, error) {
	if len(p.Models) == 0 {
		p.WarnOfHeldRules(p.System)
	}
	outline := &Plan{Fixtures: p.Fixtures, Arms: p.Arms(), Seeds: p.Seeds, Shard: p.Shard, Warnings: p.Warnings}
	for i, model := range p.Models {
		outline.Models = append(outline.Models, model.Name)
		for _, h := range p.Servers {
			if cause := h.Lacks[i]; cause != nil {
				outline.Warnings = lists.AppendNew(outline.Warnings, cause.Error())
			}
		}
	}
	for _, varied := range p.Vary {
		outline.Vary = append(outline.Vary, varied.Name+"="+strings.Join(varied.Values, ","))
	}
	if len(p.Models) == 0 {
		p.Unknown = p.Variants("")
	}
	for _, unknown := range p.Unknown { // no server was asked about these
		model := p.NewModel(llm.Info{Name: unknown.Base}, unknown.Variant)
		warning := p.GreedyWarning(&model, llm.Info{})
		if p.Models = append(p.Models, model); model.Base != "" {
			outline.Models = append(outline.Models, model.Name)
		} else if warning != "" {
			warning = "the model" + warning
		}
		if warning != "" {
			outline.Warnings = append(outline.Warnings, warning)
		}
	}
	if err := p.Count(); err != nil {
		return nil, err
	}
	outline.Calls, outline.Left = p.Calls.Total.Planned(), p.Calls.Total.Left()
	if p.Undecided() {
		outline.Until = p.Until()
	}
	for i := range p.Fixtures {
		outline.Requests += transcript.MostRequests(&p.Fixtures[i])
	}
	outline.Requests = outline.Requests * outline.Calls / len(p.Fixtures)
	for model := range p.Models {
		if slices.ContainsFunc(p.Models[:model], func(earlier store.Model) bool { return earlier.Served() == p.Models[model].Served() }) {
			continue // its variants share their prompts
		}
		for asked := range p.AskedArms() {
			outline.Prompts = append(outline.Prompts, systemPrompts(p, model, asked)...)
		}
	}
	return outline, nil
}

func systemPrompts(p *plan.Plan, model, asked int) []SystemPrompt {
	var prompts []SystemPrompt
	places := map[string]int{}
	for fixture := range p.Fixtures {
		call := p.Call(schedule.Call{Model: model, Fixture: fixture, Arm: asked})
		text := call.SystemText()
		place, found := places[text]
		if !found {
			place, places[text] = len(prompts), len(prompts)
			prompts = append(prompts, SystemPrompt{Model: call.Model.Served(), Arm: call.Arm.String(), Text: text})
		}
		prompts[place].Fixtures = append(prompts[place].Fixtures, call.Fixture.ID)
	}
	return prompts
}

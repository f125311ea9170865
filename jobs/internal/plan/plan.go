// Package plan works out what a sweep is to ask, and of which servers.
package plan

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/folder"
	"rulediff/jobs/internal/ledger"
)

// A Plan is a definition laid over what its folder already holds. The preflight
// completes it, and from then on only its Calls and Rounds change.
type Plan struct {
	definition.Definition
	Given   *definition.Given
	Calls   *ledger.Ledger
	Servers []*Server
	Unknown []store.Model // the models and variants that the folder lacks, until a server has named them

	Was      definition.Definition // zero for a new run
	WasCalls *ledger.Ledger
	History  definition.History
	settled  bool
}

// New checks all that needs no server, and writes nothing.
func New(opts *definition.Given) (*Plan, error) {
	run := &store.Run{}
	if opts.Out != "" && store.Exists(opts.Out) {
		var err error
		if run, err = folder.Open(opts.Out); err != nil {
			return nil, err
		}
		defer run.Close()
	} else if err := folder.CheckVacant(opts.Out); err != nil {
		return nil, err
	}
	p := &Plan{Given: opts, Was: definition.Of(run), settled: run.Settled()}
	var err error
	if p.Definition, err = p.Was.Extended(opts); err != nil {
		return nil, err
	}
	if err := p.readStored(run); err != nil {
		return nil, err
	}
	if err := definition.RefuseChanges(opts.Out, &p.Was, &p.Definition, p.History); err != nil {
		return nil, err
	}
	if p.Servers, err = p.connect(); err != nil {
		return nil, &feedback.InputError{Err: err}
	}
	p.findUnknown()
	p.noteSurprises()
	p.fillInIfMeant()
	if err := p.Count(); err != nil {
		return nil, err
	}
	return p, p.reconsider()
}

// findUnknown lists what the folder lacks of every variant of its own models and the given ones.
func (p *Plan) findUnknown() {
	var names []string
	for i := range p.Models {
		names = append(names, p.Models[i].Served())
	}
	for _, name := range p.Given.Models {
		if p.ModelIndex(name) < 0 {
			names = append(names, name)
		}
	}
	for _, name := range names {
		for _, wanted := range p.Variants(name) {
			same := func(model store.Model) bool {
				return p.sameModel(model.Served(), name) && slices.Equal(model.Variant, wanted.Variant)
			}
			if !slices.ContainsFunc(p.Models, same) && !slices.ContainsFunc(p.Unknown, same) {
				p.Unknown = append(p.Unknown, wanted)
			}
		}
	}
}

// readStored finds out what has been asked, and keeps every seed that has a row.
func (p *Plan) readStored(run *store.Run) (err error) {
	stored := p.Was
	stored.Models = p.Models // with the token limits now in force
	if p.WasCalls, err = ledger.New(&stored); err != nil {
		return err
	}
	if err := p.WasCalls.Read(run, &stored); err != nil {
		return err
	}
	if stored.Partial() {
		p.WasCalls.Follow(&stored)
	}
	p.History = p.WasCalls.History(&stored)
	if highest := p.History.HighestSeed; highest > p.Seeds {
		p.Given.Notice.Sayf("%s already has calls up to seed %d, so it keeps %[2]d seeds and not %d", p.Given.Out, highest, p.Seeds)
		p.Seeds = highest
	}
	if len(p.History.Models) == 0 {
		p.Warnings = nil
	}
	return nil
}

// Count works out the calls of the definition as it stands: all that a planner may ask, until it has ended.
func (p *Plan) Count() (err error) {
	if p.Calls, err = ledger.New(&p.Definition); err != nil {
		return err
	}
	for call, s := range p.WasCalls.Stored {
		p.Calls.Set(call, s)
	}
	if p.Partial() && !p.Undecided() {
		p.Calls.Follow(&p.Definition)
	}
	return nil
}

// Record is what the folder is to store.
func (p *Plan) Record() store.Manifest {
	manifest := p.Manifest
	manifest.Planned = p.Calls.Total.Planned()
	if p.Partial() {
		manifest.Rounds = new(*p.Rounds)
		manifest.Rounds.Planned = p.Calls.PlannedByArm(&p.Definition)
	}
	if was := &p.Was; p.grows() {
		manifest.Looks = append(slices.Clip(was.Looks), store.Look{Models: len(was.Models), Rules: len(was.Rules), Fixtures: len(was.Fixtures), Seeds: was.Seeds})
	}
	return manifest
}

// AddsNothing reports whether the folder is settled, and has all that is planned.
func (p *Plan) AddsNothing() bool {
	if p.Calls.Total.Left() > 0 || !p.settled || p.Undecided() {
		return false
	}
	return storedAlike([]any{p.Was.Manifest, p.Was.Fixtures}, []any{p.Record(), p.Fixtures})
}

func storedAlike(a, b any) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// NeedsServer reports whether there are models to settle or calls to ask.
func (p *Plan) NeedsServer() bool {
	return len(p.Models) == 0 || len(p.Unknown) > 0 || p.Calls.Total.Left() > 0
}

// sameModel knows the usual second spellings, and leaves others to the server.
func (p *Plan) sameModel(stored, given string) bool {
	if p.API == llm.OpenAI {
		return stored == given
	}
	return strings.EqualFold(strings.TrimSuffix(stored, ":latest"), strings.TrimSuffix(given, ":latest"))
}

// noteSurprises tells of input that is valid but may not be what was meant.
func (p *Plan) noteSurprises() {
	if p.Given.Revise && p.Given.Out == "" {
		p.Given.Notice.Sayf("--revise adds drafts to the run that --out names; without it, this is a new run")
	}
	earlier := map[string]string{}
	for _, pair := range p.Given.Sampling {
		name, _, _ := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); earlier[name] != "" && name != "stop" { // stops add up
			p.Given.Notice.Sayf("--option %s is given twice, so %s replaces %s", name, pair, earlier[name])
		}
		earlier[name] = pair
	}
	for i := len(p.Was.Rules); i < len(p.Rules); i++ {
		rule := p.Rules[i]
		if first := slices.IndexFunc(p.Rules, func(other store.Rule) bool { return other.Text == rule.Text }); first < i {
			p.Given.Notice.Sayf("the rules %q and %q have the same text, so their arms repeat the same calls", p.Rules[first].Name, rule.Name)
		}
	}
	added := len(p.Fixtures) - len(p.Was.Fixtures)
	given := len(p.Given.Fixtures)
	if kept := len(p.Fixtures) - given; added > 0 && given > added && kept > 0 {
		p.Given.Notice.Sayf("the given fixtures have %d new and lack %d of the stored ones, which stay in the run; "+
			"if you reworded questions, use a new --out to drop the old wordings", added, kept)
	}
}

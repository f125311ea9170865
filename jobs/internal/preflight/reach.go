package preflight

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/plan"
)

// Lateness is how far a host's preflight may lag behind the first one's. Tests shorten it.
var Lateness = 15 * time.Second

// checkRules ends on the first model, which the sweep then finds loaded.
func (p checker) checkRules(ctx context.Context) error {
	for model := range slices.Backward(p.Models) {
		if p.Calls.ByModel[model].Left() == 0 {
			continue
		}
		trials := p.tryRules(ctx, model)
		anyPassed := slices.ContainsFunc(trials, func(t trial) bool { return t.err == nil })
		for _, t := range trials {
			p.allowFor(t.habits, model)
			switch {
			case t.err == nil && !t.proven:
				p.Warn(fmt.Sprintf("could not make sure that the rules reach %s: its server shows neither the prompt that it builds "+
					"nor a true count of its tokens", p.Models[model].Name))
			case anyPassed && retry.MayPass(t.err):
				t.host.Absence = t.err
				p.noteAbsence(t.err)
			case t.err != nil && !p.spare(t.host, model, t.err):
				return t.err
			}
		}
	}
	return nil
}

// A trial is what the checks of a model found on one host.
type trial struct {
	host   *plan.Server
	proven bool
	habits habits
	err    error
}

// tryRules tries a model's hosts at once. Once one has passed, it does not wait
// long for the others, which can be checked beside the sweep.
func (p checker) tryRules(ctx context.Context, model int) []trial {
	name, hosts := p.Models[model].Name, p.ServersFor(model)
	trying, cancel := context.WithCancel(ctx)
	defer cancel()
	trials := make([]trial, len(hosts))
	var group sync.WaitGroup
	for i, h := range hosts {
		group.Go(func() {
			proven, err := RulesReach(trying, &p.Definition, h, p.Models[model])
			var found habits
			if err == nil {
				found = p.observe(trying, h, model)
				time.AfterFunc(Lateness, cancel)
			} else if errors.Is(err, context.Canceled) && ctx.Err() == nil {
				err = &llm.Fault{Kind: llm.Down, Message: fmt.Sprintf("%s has not answered for %s yet", h.URL(), name)}
			}
			trials[i] = trial{h, proven, found, err}
		})
	}
	ended := make(chan struct{})
	go func() { group.Wait(); close(ended) }()
	select {
	case <-ended:
	case <-time.After(5 * time.Second): // a large model loads for minutes
		p.Given.Notice.Sayf("waiting for %s, to check that the rules reach it", name)
		<-ended
	}
	return trials
}

// RulesReach fails if the model's template drops a rule, which would make the
// rule seem to do nothing. It reports false where the server cannot tell.
func RulesReach(ctx context.Context, d *definition.Definition, server llm.Server, model store.Model) (proven bool, err error) {
	offers := []json.RawMessage{nil} // some templates drop the system prompt once tools are offered
	if tools := someTools(d); tools != nil {
		if err := toolsReach(ctx, d.API, server, model, tools); err != nil {
			return false, err
		}
		offers = append(offers, tools)
	}
	if d.API == llm.SystemOne || len(d.Rules) == 0 { // no template can drop a rule, so a reply is enough
		_, err := retry.Briefly(ctx, func() (llm.Reply, error) { return server.Ask(ctx, ask.Probe(d.API, model, "")) })
		if llm.KindOf(err) == llm.BadCall {
			return true, nil
		}
		return true, err
	}
	// Some templates keep the system prompt only in a conversation's first turn.
	histories := [][]fixtures.Turn{nil}
	if slices.ContainsFunc(d.Fixtures, func(f fixtures.Fixture) bool { return len(f.History)+len(f.Pushback) > 0 }) {
		histories = append(histories, []fixtures.Turn{{Role: "user", Content: "Hello."}, {Role: "assistant", Content: "Hello."}})
	}
	proven = true
	for i := range len(histories) * len(offers) {
		probe := func(rule string) llm.Request {
			request := ask.Probe(d.API, model, rule, histories[i%len(histories)]...)
			request.Tools = offers[i/len(histories)]
			return request
		}
		for _, rule := range d.Rules {
			found, err := findRule(ctx, server, probe(d.Rest), probe(rule.Text))
			if err != nil {
				return false, err
			}
			if found == dropped {
				return false, feedback.Refusef("the rule %q does not reach %s on %s: the model's chat template drops the system prompt, "+
					"so both arms would get the same prompt; give it a template that includes the system prompt "+
					"(in Ollama, a TEMPLATE with {{ .System }} in its Modelfile), or test another model", rule.Name, model.Name, server.URL())
			}
			proven = proven && found == reached
		}
	}
	return proven, nil
}

type finding int

const (
	untold finding = iota
	reached
	dropped
)

// findRule looks in the rendered prompt, and else at the token counts.
func findRule(ctx context.Context, server llm.Server, without, with llm.Request) (finding, error) {
	render := func(r llm.Request) (string, error) {
		text, err := retry.Briefly(ctx, func() (string, error) { return server.Render(ctx, r) })
		return definition.Squeezed(text), err
	}
	ruled, err := render(with)
	if errors.Is(err, llm.ErrNoRender) {
		return countRule(ctx, server, without, with)
	}
	if err != nil || strings.Contains(ruled, definition.Squeezed(with.Messages[0].Content)) {
		return reached, err
	}
	plain, err := render(without)
	if err != nil || plain == ruled {
		return dropped, err
	}
	return countRule(ctx, server, without, with) // the template may have escaped the rule
}

func countRule(ctx context.Context, server llm.Server, without, with llm.Request) (finding, error) {
	var failure error
	count := func(r llm.Request) int64 {
		if failure != nil {
			return 0
		}
		reply, err := retry.Briefly(ctx, func() (llm.Reply, error) { return server.Ask(ctx, r) })
		if !errors.Is(err, llm.ErrFiltered) { // the fixtures may pass where the probe does not
			failure = err
		}
		if reply.PromptTokens == nil {
			return 0
		}
		return *reply.PromptTokens
	}
	plain, ruled := count(without), count(with)
	if plain == 0 || ruled < plain {
		return untold, failure
	}
	if ruled > plain {
		return reached, nil
	}
	// Equal counts prove something only if a longer question does change them.
	longer := without
	longer.Messages = slices.Clone(without.Messages)
	longer.Messages[len(longer.Messages)-1].Content += " Then say it once more, and nothing else."
	if count(longer) > plain {
		return dropped, nil
	}
	return untold, failure
}

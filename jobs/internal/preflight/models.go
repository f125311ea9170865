package preflight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/settings"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/lists"
	"rulediff/jobs/internal/plan"
)

// settleModels has the servers name and describe every model with calls left.
func (p checker) settleModels(ctx context.Context, up []*plan.Server) error {
	var wanted []store.Model
	for i, model := range p.Models {
		if p.Calls.ByModel[i].Left() > 0 {
			wanted = append(wanted, model)
		}
	}
	wanted = append(wanted, p.Unknown...)
	if len(p.Models) == 0 && len(wanted) == 0 {
		name, err := p.defaultModel(ctx, up[0])
		if err != nil {
			return err
		}
		wanted = p.Variants(name)
	}
	for _, model := range wanted {
		info, from, err := p.describeOnAll(ctx, up, model)
		if from != nil {
			err = p.settleModel(info, model.Variant, from)
		} else if err == nil {
			p.shelve(p.ModelIndex(model.Name), up[0])
		}
		if err != nil {
			return err
		}
	}
	p.Unknown = nil
	return p.Count()
}

// shelve keeps latecomers, too, from a model whose settings no host has settled.
func (p checker) shelve(model int, lacking *plan.Server) {
	for _, h := range p.Servers {
		h.Lacks[model] = cmp.Or(h.Lacks[model], lacking.Lacks[model])
	}
}

func (p checker) defaultModel(ctx context.Context, h *plan.Server) (string, error) {
	var named []string
	for i := range p.Fixtures {
		if decision := p.Fixtures[i].Decision; decision != nil && decision.Model != "" {
			named = lists.AppendNew(named, decision.Model)
		}
	}
	if len(named) > 1 {
		return "", feedback.Refusef("the decision requests name different models (%s); choose with --model", lists.SomeOf(named))
	}
	if len(named) == 1 {
		if _, err := h.Describe(ctx, named[0]); !errors.Is(err, llm.ErrNoModel) {
			return named[0], nil
		}
	}
	served, err := retry.Briefly(ctx, func() ([]string, error) { return h.Models(ctx) })
	switch {
	case err != nil:
		return "", err
	case len(named) == 1 && len(served) == 1:
		p.Given.Notice.Sayf("%s lacks %s, which the decision requests name; asking its only model, %s", h.URL(), named[0], served[0])
	case len(named) == 1:
		return named[0], nil // describing it fails with the list of models
	case len(served) == 0:
		return "", feedback.Refusef("%s lists no models; fetch one, as with `ollama pull smollm2:360m`, or name one with --model", h.URL())
	case len(served) > 1:
		return "", feedback.Refusef("%s has several models (%s); choose with --model", h.URL(), strings.Join(served, ", "))
	}
	return served[0], nil
}

// describeOnAll returns the word of the first host that has the model, once the
// others agree. from is nil for a stored model that none has.
func (p checker) describeOnAll(ctx context.Context, hosts []*plan.Server, model store.Model) (first llm.Info, from *plan.Server, err error) {
	name := model.Served()
	for _, h := range hosts {
		info, err := retry.Briefly(ctx, func() (llm.Info, error) { return h.Describe(ctx, name) })
		if err == nil {
			err = p.checkUnchanged(h, info, model.Variant)
		}
		switch {
		case err != nil && p.spare(h, p.ModelIndex(model.Name), err):
			continue
		case err != nil:
			return first, nil, err
		case from == nil:
			first, from, name = info, h, info.Name
		case !llm.SameWeights(first.Digest, info.Digest):
			return first, nil, feedback.Refusef("the hosts serve different weights as %s: the digest is %.17s on %s and %.17s on %s; "+
				"put the same model on both, or drop one --host", name, first.Digest, from.URL(), info.Digest, h.URL())
		}
		if own := settings.OfOwnOptions(name, p.OwnSampling(first, model.Variant), info.Parameters); len(own) > 0 {
			return first, nil, feedback.Refusef("%s and %s sample %s with a different %s; start them alike, or set it with --option", from.URL(), h.URL(), name, own[0].Option)
		}
	}
	return first, from, nil
}

// A changedModel is served otherwise than when its stored replies were made.
type changedModel struct{ error }

func (e changedModel) Unwrap() error { return e.error }

// checkUnchanged holds a new variant, too, to the weights that made the replies of the others.
func (p checker) checkUnchanged(h *plan.Server, info llm.Info, variant []string) error {
	for _, model := range p.Models {
		if model.Served() != info.Name || !p.History.Models[model.Name] {
			continue
		}
		if !slices.Equal(model.Variant, variant) {
			model.Own = nil // the other variant may set them
		}
		if change := definition.ServedChange(model, h.URL(), info); change != "" {
			return changedModel{definition.ChangedError(p.Given.Out, change)}
		}
	}
	return nil
}

func (p checker) settleModel(info llm.Info, variant []string, from *plan.Server) error {
	model := p.NewModel(info, variant)
	if err := info.CheckThink(model.Think, p.Flag(store.ThinkSetting, model.Think)); err != nil {
		return &feedback.InputError{Err: err}
	}
	if info.LacksTools && someTools(&p.Definition) != nil {
		return feedback.Refusef("%s on %s does not support tools; test a model that does, or leave out --tools and the fixtures with `tools`", info.Name, from.URL())
	}
	i := p.ModelIndex(model.Name)
	switch {
	case i < 0:
		i, p.Models = len(p.Models), append(p.Models, model)
	case !p.History.Models[model.Name]:
		p.Models[i] = model
	}
	p.described[i] = info
	p.fitWindow(&p.Models[i], info)
	p.Warn(p.GreedyWarning(&p.Models[i], info))
	p.WarnOfHeldRules(p.Models[i].System)
	if info.Indirect {
		p.Warn(fmt.Sprintf("%s is an Ollama, which under --api openai sets temperature and top_p to 1 unless --option gives them, "+
			"may ignore --think, and cuts long prompts; use --api ollama", from.URL()))
	}
	return nil
}

func (p checker) fitWindow(model *store.Model, info llm.Info) {
	if warning := p.FitWindow(model, info); warning != "" {
		p.Given.Notice.Sayf("%s", warning)
	}
	var variants []*store.Model
	for i := range p.described {
		if p.Models[i].Served() == model.Served() {
			variants = append(variants, &p.Models[i])
		}
	}
	p.ShareWindow(variants)
}

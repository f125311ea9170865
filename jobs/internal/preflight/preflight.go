// Package preflight finds, before a sweep, what would waste it: a host that is
// down, a model that is missing or has changed, a rule that never reaches it.
package preflight

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/lists"
	"rulediff/jobs/internal/plan"
)

type checker struct {
	*plan.Plan
	described map[int]llm.Info // by model
}

// Run settles the models with the servers, and makes sure that those with
// calls left can be swept. One host that answers is enough.
func Run(ctx context.Context, planned *plan.Plan) error {
	if !planned.NeedsServer() {
		return nil
	}
	p := checker{planned, map[int]llm.Info{}}
	up, err := p.greet(ctx)
	if err != nil {
		return err
	}
	err = p.settleModels(ctx, up)
	if err == nil {
		err = p.checkRules(ctx)
	}
	if err == nil {
		err = p.checkAnyServed()
	}
	if errors.Is(err, llm.ErrNoModel) || errors.Is(err, llm.ErrNoTools) {
		return &feedback.InputError{Err: err}
	}
	return err
}

// greet returns the hosts that answer, and records them all.
func (p checker) greet(ctx context.Context) ([]*plan.Server, error) {
	records := make([]store.Host, len(p.Servers))
	var group errgroup.Group
	for i, h := range p.Servers {
		records[i].URL = h.URL()
		group.Go(func() error {
			records[i].Version, h.Absence = retry.Briefly(ctx, func() (string, error) { return h.Version(ctx) })
			if retry.MayPass(h.Absence) {
				return nil
			}
			return h.Absence
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var up []*plan.Server
	var absences []error
	for i, h := range p.Servers {
		if h.IsLate() {
			absences = append(absences, h.Absence)
			continue
		}
		up = append(up, h)
		p.noteVersion(records[i], records[:i])
	}
	if len(up) == 0 {
		return nil, errors.Join(absences...)
	}
	for _, absence := range absences {
		p.noteAbsence(absence)
	}
	p.Hosts = records
	return up, nil
}

// noteVersion warns of a second server version in one run, whose sampling
// defaults and templates may differ for the same weights.
func (p checker) noteVersion(now store.Host, others []store.Host) {
	if len(p.History.Models) > 0 {
		others = slices.Concat(others, p.Was.Hosts)
	}
	for _, other := range others {
		p.Warn(definition.VersionWarning(other, now))
	}
}

func (p checker) noteAbsence(cause error) {
	p.Given.Notice.Sayf("%v; it joins the sweep once it answers", cause)
}

// spare notes that a host cannot serve a model, if the sweep may go on without.
// A new model is refused, but a stored one cannot be taken out of its run, and
// must not block the others.
func (p checker) spare(h *plan.Server, model int, err error) bool {
	_, hasChanged := errors.AsType[changedModel](err)
	if kind := llm.KindOf(err); model < 0 || model >= len(p.Was.Models) || kind == 0 && !hasChanged || kind == llm.Down {
		return false
	}
	h.Lacks[model] = err
	return true
}

// checkAnyServed fails if there are calls left and none can be asked.
func (p checker) checkAnyServed() error {
	var causes []error
	for model := range p.Models {
		if p.Calls.ByModel[model].Left() > 0 && len(p.ServersFor(model)) > 0 {
			return nil
		}
		for _, h := range p.Servers {
			causes = lists.AppendNew(causes, h.Lacks[model])
		}
	}
	return errors.Join(causes...)
}

// Package pilot times a few real calls of a sweep, and stores none.
package pilot

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/schedule"
)

// A Timing is what the pilot's calls showed.
type Timing struct {
	Asked, Truncated int
	Duration         time.Duration // expected for the calls that are left
	Warnings         []string
}

// Time asks a few calls of each model that has some left.
func Time(ctx context.Context, planned *plan.Plan) (Timing, error) {
	p := &pilot{Plan: planned}
	for model := range p.Models {
		if err := p.timeModel(ctx, model); err != nil {
			return Timing{}, err
		}
	}
	return p.estimate, nil
}

type pilot struct {
	*plan.Plan
	mu       sync.Mutex // guards the estimate and the rate
	estimate Timing
	rate     float64 // calls a second, over all hosts, of the model being timed
}

func (p *pilot) timeModel(ctx context.Context, model int) error {
	left, hosts := p.Calls.ByModel[model].Left(), p.ServersFor(model)
	if left == 0 || len(hosts) == 0 {
		return nil
	}
	p.rate = 0
	group, ctx := errgroup.WithContext(ctx)
	for _, h := range hosts {
		group.Go(func() error { return p.timeHost(ctx, h, p.sample(model, left)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	p.estimate.Duration += time.Duration(float64(left) / p.rate * float64(time.Second))
	return nil
}

// sample spreads two calls for each one in flight over the categories and arms.
func (p *pilot) sample(model, left int) []schedule.Call {
	const fewest = 8
	order, arms := schedule.FixtureOrder(p.Fixtures), len(p.AskedArms())
	calls := make([]schedule.Call, min(left, max(2, (fewest+p.Concurrency-1)/p.Concurrency)*p.Concurrency))
	for i := range calls {
		fixture := order[i*max(1, len(order)/len(calls))%len(order)]
		calls[i] = schedule.Call{Model: model, Fixture: fixture, Arm: i % arms, Seed: i + 1}
	}
	return calls
}

func (p *pilot) timeHost(ctx context.Context, h llm.Server, calls []schedule.Call) error {
	// This loads the model, which is not to be timed. The calls tell of any fault.
	_, _ = h.Ask(ctx, ask.Probe(p.API, p.Models[calls[0].Model], ""))
	started, answered := time.Now(), 0
	var group errgroup.Group
	group.SetLimit(p.Concurrency)
	for _, call := range calls {
		group.Go(func() error {
			row, err := retry.Briefly(ctx, func() (*store.Row, error) { return p.Call(call).Ask(ctx, h) })
			p.mu.Lock()
			defer p.mu.Unlock()
			p.estimate.Asked++
			if err != nil {
				return fmt.Errorf("the pilot's call of the fixture %q failed: %w", row.Fixture, err)
			}
			answered++
			if row.Receipt().CutOff() {
				p.estimate.Truncated++
			}
			return nil
		})
	}
	err := group.Wait()
	if err != nil && (answered == 0 || ctx.Err() != nil) {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		p.estimate.Warnings = append(p.estimate.Warnings, err.Error())
	}
	p.rate += float64(answered) / max(time.Since(started), time.Microsecond).Seconds()
	return nil
}

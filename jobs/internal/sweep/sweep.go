// Package sweep carries out a plan: it grades and stores what the pool's calls
// bring, tells of progress, and finishes the folder.
package sweep

import (
	"context"
	"errors"
	"sync"

	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/folder"
	"rulediff/jobs/internal/ledger"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/pool"
	"rulediff/jobs/internal/schedule"
)

// Hooks are what a sweep leaves to its caller.
type Hooks struct {
	Progress func(feedback.Progress)
	Judge    func(*store.Writer) (unjudged int, err error) // reads between rounds
	Publish  folder.Publish
}

// A sweep is the pool's Recorder.
type sweep struct {
	*plan.Plan
	writer *store.Writer
	hooks  Hooks

	roundsDone bool // a planner has ended the run, and no call or verdict is lacking

	mu    sync.Mutex // guards the ledger and the meter
	meter meter
}

// Run saves a plan and asks the calls that it has left. It starts none once
// going has ended, and abandons those in flight once ctx has. Where the plan
// adds nothing, it only publishes. asked counts the calls that ended. The plan's
// notices and progress are called concurrently, and must not block.
func Run(ctx, going context.Context, p *plan.Plan, writer *store.Writer, hooks Hooks) (asked int, err error) {
	if p.AddsNothing() {
		return 0, hooks.Publish(writer)
	}
	ask := func(s *sweep, ctx, going context.Context) error { return s.ask(ctx, going, true) }
	if p.Partial() {
		p.Calls.Follow(&p.Definition)
		ask, p.Rounds.Complete = (*sweep).askRounds, false
	}
	verdicts.AdoptGuard(&p.Manifest, p.Given.Notice)
	if err := writer.Save(p.Record(), p.Fixtures); err != nil {
		return 0, err
	}
	s := &sweep{Plan: p, writer: writer, hooks: hooks, meter: newMeter(len(p.Models))}
	if err = errors.Join(ask(s, ctx, going), s.recordThinkers(), folder.Finish(writer, hooks.Publish)); err == nil && s.roundsDone {
		err = s.markComplete()
	}
	return s.meter.asked, err
}

// ask tries each planned call that has no row, and with retry also those whose row will not do.
func (s *sweep) ask(ctx, going context.Context, retry bool) error {
	if s.Calls.Total.Planned() == 0 && s.Partial() {
		return nil
	}
	s.meter.expect(s.Calls, retry)
	going, halt := context.WithCancel(going)
	var watcher sync.WaitGroup
	s.reportProgress()
	watcher.Go(func() { s.watchProgress(going) })
	err := pool.Run(ctx, going, halt, s.Plan, s.Calls.Work(&s.Definition, retry), s.writer.Dir, s)
	watcher.Wait()
	s.reportProgress()
	return err
}

// recordThinkers keeps for the reports which models thought though told not to.
// The preflight misses one that thinks only about hard questions.
func (s *sweep) recordThinkers() error {
	before := len(s.Warnings)
	for i, model := range s.meter.models {
		if model.hasThought && s.Models[i].Think == llm.ThinkOff {
			s.Warn(s.ThinksAnyway(i))
		}
	}
	if len(s.Warnings) == before {
		return nil
	}
	return s.writer.Save(s.Record(), s.Fixtures)
}

// Post grades a row and hands it to the journal. An error never replaces a
// reply that was cut off.
func (s *sweep) Post(call schedule.Call, row *store.Row) (commit store.Commit, err error) {
	to := ledger.Done
	if row.Status == store.StatusError {
		to = ledger.Failed
	}
	if to == ledger.Failed && s.Calls.At(call) == ledger.Outdated {
		return commit, nil
	}
	verdicts.Grade(row, &s.Fixtures[call.Fixture])
	if commit, err = s.writer.Post(row); err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.Calls.Set(call, to)
	}
	return commit, err
}

// Notify tells the user.
func (s *sweep) Notify(format string, args ...any) { s.Given.Notice.Sayf(format, args...) }

// Left counts the calls of a model that are still to be asked.
func (s *sweep) Left(model int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Calls.ByModel[model].Left()
}

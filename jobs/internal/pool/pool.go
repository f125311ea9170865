// Package pool keeps a sweep's hosts at work through faults: it tries calls again,
// waits out outages, and gives up on a model that is doomed or has been replaced.
package pool

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"rulediff/internal/store"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/schedule"
)

// The waits of fault handling, which tests shorten.
var (
	LeastPatience  = 30 * time.Second // how long a host that answers may keep failing
	Patience       = 2                // how many timeouts the sweep waits with every host down
	NoticeableWait = 10 * time.Second // a Retry-After that the user is told of
)

// A Recorder takes what the pool's calls bring. It is safe for concurrent use.
type Recorder interface {
	// Post stores a call's row, in place of any earlier one.
	Post(schedule.Call, *store.Row) (store.Commit, error)
	// Count notes that a call has ended.
	Count(model int, row *store.Row)
	// Left counts a model's calls that still lack a reply.
	Left(model int) int
	Notify(format string, args ...any)
}

type pool struct {
	*plan.Plan
	dir    string
	record Recorder
	queue  *schedule.Queue

	// going ends once no call may start. Calls in flight outlive it.
	going context.Context
	halt  context.CancelFunc

	mu     sync.Mutex
	faults []error // why calls were left unasked
}

// Run does a plan's work for the folder dir. It starts none once
// going has ended, which halt brings about, and abandons those in flight once
// ctx has. Its error says which faults left calls unasked.
func Run(ctx, going context.Context, halt context.CancelFunc, planned *plan.Plan, work schedule.Work, dir string, record Recorder) error {
	queue, lanes := schedule.New(work, len(planned.Servers))
	p := &pool{Plan: planned, dir: dir, record: record, queue: queue, going: going, halt: halt}
	context.AfterFunc(going, queue.Close)
	hosts := make([]*host, len(lanes))
	for i, lane := range lanes {
		hosts[i] = p.join(p.Servers[i], lane)
	}
	var workers errgroup.Group
	var watchers sync.WaitGroup
	for _, h := range hosts {
		watchers.Go(h.watchOutages)
		watchers.Go(h.watchWeights)
		for range p.Concurrency {
			workers.Go(func() error { return p.work(ctx, h) })
		}
	}
	diskErr := workers.Wait()
	halt()
	watchers.Wait()
	for _, h := range hosts {
		h.checkWeightsLast(ctx)
	}
	if diskErr != nil {
		return diskError(diskErr)
	}
	return errors.Join(p.faults...)
}

func diskError(err error) error {
	return fmt.Errorf("cannot store replies: %w; those stored so far are safe, so make room and run the same command again", err)
}

// work makes one call after another. A row is synced while the next call is in
// flight, so the server never waits for the disk unless that is the slower.
func (p *pool) work(ctx context.Context, h *host) error {
	var posted store.Commit
	for p.going.Err() == nil {
		job, more := h.lane.Next()
		if !more {
			p.halt()
			break
		}
		row, job := h.attempt(ctx, job)
		if row == nil {
			h.lane.Return(job)
			continue
		}
		err := posted.Wait()
		if err == nil {
			posted, err = h.keep(job, row)
		}
		if err != nil {
			p.halt()
			return err
		}
	}
	return posted.Wait()
}

// fail records why some calls will not be asked.
func (p *pool) fail(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.faults = append(p.faults, err)
}

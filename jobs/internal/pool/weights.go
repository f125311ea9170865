package pool

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/schedule"
)

// weightsCheck is the longest time between two checks.
const weightsCheck = 30 * time.Second

// A weightsWatch notices a model that is replaced during a sweep. No reply says
// which weights made it, so those since the last check are then withdrawn.
type weightsWatch struct {
	due chan struct{}

	mu        sync.RWMutex // shared while a row is posted
	changed   map[int]bool // by model
	listMu    sync.Mutex
	round     int
	unchecked map[int][]schedule.Call // by model
}

// keep stores a job's row and finishes the job, unless its weights are known to be wrong.
func (h *host) keep(job schedule.Job, row *store.Row) (store.Commit, error) {
	w := &h.weights
	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.changed[job.Model] {
		h.lane.Return(job)
		return store.Commit{}, nil
	}
	defer h.lane.Finish()
	commit, err := h.pool.record.Post(job.Call, row)
	if err != nil {
		return commit, err
	}
	h.pool.record.Count(job.Model, row)
	if row.Status != store.StatusError && h.pool.Models[job.Model].Digest != "" {
		w.note(job)
	}
	return commit, nil
}

func (w *weightsWatch) note(job schedule.Job) {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	w.unchecked[job.Model] = append(w.unchecked[job.Model], job.Call)
	if job.Round > w.round {
		w.round = job.Round
		select {
		case w.due <- struct{}{}:
		default:
		}
	}
}

// take removes a model's unchecked calls.
func (w *weightsWatch) take(model int) []schedule.Call {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	calls := w.unchecked[model]
	delete(w.unchecked, model)
	return calls
}

func (w *weightsWatch) putBack(model int, calls []schedule.Call) {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	w.unchecked[model] = append(calls, w.unchecked[model]...)
}

func (w *weightsWatch) forget() {
	w.listMu.Lock()
	defer w.listMu.Unlock()
	clear(w.unchecked)
}

// watchWeights checks beside the calls, which never wait for it.
func (h *host) watchWeights() {
	going := h.pool.going
	for {
		select {
		case <-h.weights.due:
		case <-time.After(weightsCheck):
		case <-going.Done():
			return
		}
		h.checkUsedWeights(going)
	}
}

// checkWeightsLast covers the last replies, even of an abandoned sweep.
func (h *host) checkWeightsLast(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	h.checkUsedWeights(ctx)
}

func (h *host) checkUsedWeights(ctx context.Context) {
	h.weights.listMu.Lock()
	models := slices.Collect(maps.Keys(h.weights.unchecked))
	h.weights.listMu.Unlock()
	for _, model := range models {
		_ = h.checkWeights(ctx, model) // a host that fails is for its calls to deal with
	}
}

// checkWeights gives up on a model whose weights are not the run's.
func (h *host) checkWeights(ctx context.Context, model int) error {
	p, w := h.pool, &h.weights
	calls := w.take(model)
	info, err := h.Describe(ctx, p.Models[model].Served())
	if err != nil {
		w.putBack(model, calls)
		return err
	}
	what := definition.ServedChange(p.Models[model], h.URL(), info)
	if what == "" {
		return nil
	}
	change := definition.ChangedError(p.dir, what)
	w.mu.Lock()
	w.changed[model] = true
	w.mu.Unlock()
	if err := h.withdraw(append(calls, w.take(model)...)); err != nil {
		p.halt()
		p.fail(diskError(err))
	}
	h.giveUp(model, change)
	return change
}

func (h *host) withdraw(calls []schedule.Call) (err error) {
	var commit store.Commit
	for _, call := range calls {
		row := h.pool.Call(call).NewRow(h)
		row.Status, row.Error = store.StatusError, "the served model changed at about the time of this call, so its reply was withdrawn"
		if commit, err = h.pool.record.Post(call, row); err != nil {
			return err
		}
	}
	return commit.Wait()
}

package pool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ledger"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/schedule"
)

// spareAttempts bounds the tries of a call that takes its server down with it.
const spareAttempts = 3

// A host is one server's part in a sweep.
type host struct {
	*plan.Server
	pool    *pool
	lane    *schedule.Lane
	replies atomic.Int64
	outages chan outage
	weights weightsWatch

	failures  failures
	givenUp   sync.Map     // the models that it gets no more calls of
	toldUntil atomic.Int64 // the end of the last Retry-After that the user heard of, in Unix seconds

	mu  sync.Mutex // guards out, and is held during a probe
	out bool
}

func (p *pool) join(server *plan.Server, lane *schedule.Lane) *host {
	h := &host{Server: server, pool: p, lane: lane, outages: make(chan outage, 1)}
	h.weights = weightsWatch{due: make(chan struct{}, 1), unchecked: map[int][]schedule.Call{}, changed: map[int]bool{}}
	if h.IsLate() {
		h.out = true
		lane.Pause()
		h.outages <- outage{cause: h.Absence}
	}
	for _, model := range slices.Sorted(maps.Keys(h.Lacks)) {
		h.giveUp(model, h.Lacks[model])
	}
	return h
}

// attempt tries a job once. It returns the row to store, or nil and the job to
// queue again.
func (h *host) attempt(ctx context.Context, job schedule.Job) (*store.Row, schedule.Job) {
	p, replies := h.pool, h.replies.Load()
	row, err := p.Call(job.Call).Ask(ctx, h)
	if err == nil {
		h.replies.Add(1)
		h.failures.end(job.Call)
		return row, job
	}
	switch kind := llm.KindOf(err); {
	case ctx.Err() != nil:
		return nil, job
	case refusesAll(err):
		h.giveUp(job.Model, err)
		return nil, job
	case (kind == llm.Down || kind == llm.Fatal) && !h.serves(job.Model):
		return nil, job
	}
	job.Attempts++
	spare := h.failures.attemptsFor(job.Call, err) - job.Attempts
	h.tellOfWait(err)
	if (spare > 0 || retry.Unavailable(err)) && !retry.Usual.Wait(p.going, job.Attempts, err) {
		return nil, job
	}
	// Before the call takes the blame, see whether the host answers anything.
	suspect := (spare <= 0 || errors.Is(err, llm.ErrStalled)) && h.replies.Load() == replies
	excused := suspect && !h.serves(job.Model) && spare > -spareAttempts
	if excused || spare > 0 {
		return nil, job
	}
	inARow, isDoomed := h.failures.add(job.Call, err, p.Calls.At(job.Call) == ledger.Missing)
	if isDoomed {
		h.giveUp(job.Model, fmt.Errorf("%d calls in a row failed, the last because %w", inARow, err))
	}
	// A call that stays empty among others that don't is the model's silence. A series is the server's.
	if errors.Is(err, llm.ErrEmpty) && inARow > HopelessModel {
		row = p.Call(job.Call).NewRow(h)
		row.Status, row.Error = store.StatusError, err.Error()
	}
	return row, job
}

// tellOfWait explains a Retry-After that is long enough to look like a hang.
func (h *host) tellOfWait(err error) {
	wait, told := retry.After(err), h.toldUntil.Load()
	if now := time.Now(); wait >= NoticeableWait && now.Unix() > told && h.toldUntil.CompareAndSwap(told, now.Add(wait).Unix()) {
		h.pool.record.Notify("waiting %s, as the server asks: %v", wait.Round(time.Second), err)
	}
}

func (h *host) needs(model int) bool {
	_, givenUp := h.givenUp.Load(model)
	return !givenUp && h.pool.record.Left(model) > 0
}

// giveUp leaves a model to the other hosts. Without any, its calls stay unasked
// and the sweep ends in an error once the other models are done.
func (h *host) giveUp(model int, cause error) {
	if _, before := h.givenUp.LoadOrStore(model, true); before {
		return
	}
	p := h.pool
	othersCan := h.lane.Ban(model)
	if !othersCan {
		p.fail(cause)
	}
	if othersCan || len(p.Models) > 1 {
		p.record.Notify("going on without %s on %s: %v", p.Models[model].Name, h.URL(), cause)
	}
}

// refusesAll reports whether a fault cannot be due to one call. Other fatal
// ones can, as when a gateway's filter answers 403 to a single prompt.
func refusesAll(err error) bool {
	status := llm.StatusOf(err)
	return errors.Is(err, llm.ErrNoModel) || status == http.StatusUnauthorized || status == http.StatusPaymentRequired
}

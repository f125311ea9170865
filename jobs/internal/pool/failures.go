package pool

import (
	"errors"
	"net/http"
	"sync"

	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/jobs/internal/schedule"
)

// These count calls that failed for good on a host that passes its probe, with
// no reply between them.
const (
	HopelessFixture = 2   // of one fixture: its later calls get a single try
	HopelessModel   = 20  // of one model: its later calls get a single try
	MaxFailures     = 200 // of one model, and not tried in an earlier run: it is doomed
	maxStalls       = 40  // the same for stalls, each of which costs a whole timeout
)

// failures remembers what keeps failing on a host, so that the night is not
// spent on trying it again. It is safe for concurrent use.
type failures struct {
	mu        sync.Mutex
	byModel   map[int]streak
	byFixture map[modelFixture]int
}

type streak struct{ calls, fresh, freshStalls int }

type modelFixture struct{ model, fixture int }

// end notes a reply.
func (f *failures) end(call schedule.Call) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.byModel, call.Model)
	delete(f.byFixture, modelFixture{call.Model, call.Fixture})
}

// add notes a call that failed for good. One that had failed in an earlier run
// is not fresh, and dooms nothing: a resumed run meets those first.
func (f *failures) add(call schedule.Call, err error, isFresh bool) (inARow int, isDoomed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.byModel == nil {
		f.byModel, f.byFixture = map[int]streak{}, map[modelFixture]int{}
	}
	f.byFixture[modelFixture{call.Model, call.Fixture}]++
	s := f.byModel[call.Model]
	s.calls++
	if isFresh {
		s.fresh++
	}
	if isFresh && errors.Is(err, llm.ErrStalled) {
		s.freshStalls++
	}
	f.byModel[call.Model] = s
	return s.calls, s.fresh >= MaxFailures || s.freshStalls >= maxStalls
}

// attemptsFor is how often this call is tried if it keeps failing in this way.
func (f *failures) attemptsFor(call schedule.Call, err error) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	isHopeless := f.byFixture[modelFixture{call.Model, call.Fixture}] >= HopelessFixture || f.byModel[call.Model].calls >= HopelessModel
	if isHopeless && llm.KindOf(err) != llm.Down && llm.StatusOf(err) != http.StatusTooManyRequests {
		return 1
	}
	return retry.Attempts(err)
}

// Package retry says which faults of a server may pass, and waits for them to.
package retry

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"rulediff/internal/llm"
)

// A Backoff is a wait that doubles with each attempt.
type Backoff struct{ First, Longest time.Duration }

// Usual is the backoff of a sweep and its checks. Tests shorten it.
var Usual = Backoff{First: 250 * time.Millisecond, Longest: 2 * time.Second}

// Wait waits after a number of failed attempts, the last with err. It reports
// false if the context ended first.
func (b Backoff) Wait(ctx context.Context, attempts int, err error) bool {
	wait := min(b.First<<min(attempts-1, 16), b.Longest)
	wait -= rand.N(wait / 4)
	select {
	case <-time.After(max(wait, After(err))):
		return true
	case <-ctx.Done():
		return false
	}
}

// Do tries until it succeeds, fails in a way that cannot pass, or again says no.
func Do[T any](ctx context.Context, backoff Backoff, again func(attempts int, err error) bool, try func() (T, error)) (T, error) {
	for attempts := 1; ; attempts++ {
		value, err := try()
		if !MayPass(err) || !again(attempts, err) {
			return value, err
		}
		if !backoff.Wait(ctx, attempts, err) {
			return value, ctx.Err()
		}
	}
}

// Briefly is for exchanges outside a sweep, where someone waits for the answer:
// it tries again after a passing fault, and waits for a host that is still
// loading its model, but not for one that cannot be reached.
func Briefly[T any](ctx context.Context, try func() (T, error)) (T, error) {
	started := time.Now()
	return Do(ctx, Usual, func(attempts int, err error) bool {
		if llm.KindOf(err) == llm.Down {
			return llm.StatusOf(err) != 0 && time.Since(started) < llm.DefaultTimeout
		}
		return attempts < Attempts(err)
	}, try)
}

// MayPass reports whether trying again could help.
func MayPass(err error) bool {
	kind := llm.KindOf(err)
	return kind == llm.Transient || kind == llm.Down
}

// Attempts is how often a call is tried that keeps failing in this way.
func Attempts(err error) int {
	switch {
	case !MayPass(err):
		return 1
	case errors.Is(err, llm.ErrStalled), errors.Is(err, llm.ErrEmpty):
		return 3
	case Unavailable(err):
		return 10
	}
	return 5
}

// Unavailable reports whether a fault says "not now" and nothing of the call.
func Unavailable(err error) bool {
	kind, status := llm.KindOf(err), llm.StatusOf(err)
	return kind == llm.Down || kind == llm.Transient && (status == http.StatusTooManyRequests || status >= http.StatusBadGateway)
}

// After is the wait that the server asked for, if any.
func After(err error) time.Duration {
	if fault, isFault := errors.AsType[*llm.Fault](err); isFault {
		return fault.RetryAfter
	}
	return 0
}

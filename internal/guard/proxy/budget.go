package proxy

import (
	"context"
	"net/http"

	"golang.org/x/sync/semaphore"

	"rulediff/internal/guard"
)

// The sizes of the requests that may be at each stage at once. One that is held
// takes a few times its size in memory, and one that the guard is reading up to forty.
const (
	heldBytes    = 64 << 20
	readingBytes = 2 << 20
)

// A budget makes large requests wait their turn. One that is over all of it goes alone.
type budget struct {
	free *semaphore.Weighted
	size int64
}

func newBudget(size int64) budget { return budget{semaphore.NewWeighted(size), size} }

func (b budget) take(ctx context.Context, n int64) (release func(), err error) {
	const small = 32 << 10 // a chat is not to queue behind documents
	if n = min(n, b.size); n <= small {
		return func() {}, nil
	}
	return func() { b.free.Release(n) }, b.free.Acquire(ctx, n)
}

// within does the work once there is room for n bytes. It fails if ctx ends before the work does.
func (b budget) within(ctx context.Context, n int, work func()) error {
	release, err := b.take(ctx, int64(n))
	if err != nil {
		return err
	}
	defer release()
	work()
	return ctx.Err()
}

// admit reads the body once there is room for it, or, where its size is not announced, before.
func (p *proxy) admit(r *http.Request) (body []byte, release func(), err error) {
	if r.ContentLength < 0 || r.Header.Get("Content-Encoding") != "" {
		if body, err = readBody(r, p.MaxRequestBytes); err == nil {
			release, err = p.held.take(r.Context(), int64(len(body)))
		}
		return body, release, err
	}
	if release, err = p.held.take(r.Context(), r.ContentLength); err != nil {
		return nil, nil, err
	}
	if body, err = readBody(r, p.MaxRequestBytes); err != nil {
		release()
	}
	return body, release, err
}

// withTurn lets the guard read the conversation for one step. What it learns is
// not kept while the model works: to read again is quick, and to keep it is large.
// With an error, the client has gone and the step's results mean nothing.
func (p *proxy) withTurn(ctx context.Context, req *request, step func(*guard.Turn)) error {
	size := 0
	for _, m := range req.Messages {
		size += len(m.Content)
	}
	return p.reading.within(ctx, size, func() { step(p.Guard.Read(ctx, req.Conversation)) })
}

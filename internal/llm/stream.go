package llm

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"rulediff/internal/thinking"
)

// A decoder adds one event of a stream to a draft.
type decoder func(d *draft, event []byte) error

var lineBuffers = sync.Pool{New: func() any { return new([4096]byte) }}

// stream posts a request and gathers the streamed reply under a watch.
func (c *client) stream(ctx context.Context, path string, r Request, payload any, split bufio.SplitFunc, decode decoder) (reply Reply, err error) {
	ctx, w := c.watch(ctx, r.Model)
	defer func() { w.end(err) }()
	d := draft{model: r.Model, opened: c.expectsThinking(r)}
	resp, err := c.send(ctx, path, r.Model, payload)
	if f, ok := errors.AsType[*Fault](err); ok && d.endsWith(f.said) {
		return d.reply(), nil
	} else if err != nil {
		return Reply{}, err
	}
	defer resp.Body.Close()

	buffer := lineBuffers.Get().(*[4096]byte)
	defer lineBuffers.Put(buffer)
	events := bufio.NewScanner(resp.Body)
	events.Buffer(buffer[:], maxBodyBytes)
	events.Split(split)

	for !d.closed && events.Scan() {
		event := bytes.TrimSpace(events.Bytes())
		if len(event) == 0 {
			continue
		}
		w.heard()
		if err := decode(&d, event); err != nil {
			if events.Err() != nil { // the event is only the stump of one
				break
			}
			return Reply{}, err
		}
		if d.events++; d.full() {
			return d.cut(), nil
		}
	}
	switch err := events.Err(); {
	case d.done:
		drain(resp.Body, w)
		if thinking.StartsWithin(d.text.String()) {
			c.ExpectThinking(r)
		}
		return d.reply(), nil
	case errors.Is(err, bufio.ErrTooLong), err == nil && d.loops():
		return d.cut(), nil
	case err != nil:
		return Reply{}, c.transportFault(ctx, err)
	case d.events == 0:
		return Reply{}, c.garbled(nil)
	}
	return Reply{}, c.fault(Transient, "ended the stream before the reply was done")
}

// drain reads the end of a finished body, without which the connection cannot
// be used again. It does not wait long for a server that holds the body open.
func drain(body io.Reader, w *watch) {
	impatience := time.AfterFunc(250*time.Millisecond, func() { w.cancel(nil) })
	defer impatience.Stop()
	_, _ = io.Copy(io.Discard, body) // the reply is whole either way
}

// complaint handles an error that arrives inside a stream.
func (c *client) complaint(d *draft, said string) error {
	if d.endsWith(said) {
		return nil
	}
	return c.explain(0, said, d.model)
}

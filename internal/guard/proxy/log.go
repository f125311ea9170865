package proxy

import (
	"fmt"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"rulediff/internal/guard"
)

// note logs what the guard did, or why it could do nothing.
func (p *proxy) note(req *request, result guard.Result, reply string) {
	const most, mostBytes = 200, 800
	if result.Unchecked != "" && result.Reason == "" {
		result.Action, result.Reason = "unchecked", result.Unchecked
	}
	if result.Reason == "" {
		return
	}
	asked := req.lastQuestion() // its end, as a context comes first
	question := []rune(asked[max(len(asked)-mostBytes, 0):])
	attributes := []any{"model", fmt.Sprintf("%.*s", most, req.model), "reason", result.Reason, "question", string(question[max(len(question)-most, 0):])}
	if reply != "" {
		attributes = append(attributes, "reply", fmt.Sprintf("%.*s", most, reply))
	}
	p.log.Info(result.Action, attributes...)
}

// warnOnce logs what would hold for every request like this one.
func (p *proxy) warnOnce(path, message string) {
	if _, said := p.warned.LoadOrStore(message, true); !said {
		p.log.Warn(message, "path", path)
	}
}

// A Backlog is a log that never makes a request wait. Where its reader falls too
// far behind, it drops lines, and says later how many.
type Backlog struct {
	lines   chan []byte // nil ends it
	dropped atomic.Int64
	ended   chan struct{}
}

// NewBacklog starts writing to out, whose failures it ignores.
func NewBacklog(out io.Writer) *Backlog {
	const mostLines = 1024
	b := &Backlog{lines: make(chan []byte, mostLines), ended: make(chan struct{})}
	go func() {
		defer close(b.ended)
		for line := <-b.lines; line != nil; line = <-b.lines {
			_, _ = out.Write(line)
			if n := b.dropped.Swap(0); n > 0 {
				_, _ = fmt.Fprintf(out, "warning: %d lines of this log were dropped, as nothing was reading it\n", n)
			}
		}
	}()
	return b
}

func (b *Backlog) Write(line []byte) (int, error) {
	const longest = 8 << 10
	kept := append([]byte{}, line[:min(len(line), longest)]...)
	if len(line) > longest {
		kept = slices.Concat(kept, []byte("…\n"))
	}
	select {
	case b.lines <- kept:
	default:
		b.dropped.Add(1)
	}
	return len(line), nil
}

// Close gives the reader a second to take the last lines.
func (b *Backlog) Close() {
	go func() { b.lines <- nil }()
	select {
	case <-b.ended:
	case <-time.After(time.Second):
	}
}

package feedback

import "sync"

// A Relay passes notices and progress on, in order and one at a time, and never
// makes their sender wait: a terminal may take no output for hours.
type Relay struct {
	mu      sync.Mutex
	waiting []message // the first is being delivered
	courier sync.WaitGroup
}

type message struct {
	deliver    func()
	isProgress bool
}

// Notices returns a Notice that queues its sentences for to.
func (r *Relay) Notices(to Notice) Notice {
	return func(text string) { r.send(message{deliver: func() { to.Sayf("%s", text) }}) }
}

// Progress is the same for progress, where a report replaces one that still waits.
func (r *Relay) Progress(to func(Progress)) func(Progress) {
	return func(p Progress) { r.send(message{func() { to(p) }, true}) }
}

// Flush waits until all is delivered. Nothing may be sent meanwhile.
func (r *Relay) Flush() { r.courier.Wait() }

func (r *Relay) send(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := len(r.waiting) - 1; last > 0 && m.isProgress && r.waiting[last].isProgress {
		r.waiting[last] = m
		return
	}
	if r.waiting = append(r.waiting, m); len(r.waiting) == 1 {
		r.courier.Go(func() { r.deliverFrom(m) })
	}
}

func (r *Relay) deliverFrom(m message) {
	for more := true; more; {
		m.deliver()
		r.mu.Lock()
		r.waiting = r.waiting[1:]
		if more = len(r.waiting) > 0; more {
			m = r.waiting[0]
		}
		r.mu.Unlock()
	}
}

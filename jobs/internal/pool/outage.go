package pool

import (
	"fmt"
	"slices"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/preflight"
)

// An outage is a host's failure to serve a model.
type outage struct {
	model int
	cause error
}

// serves probes the host. One that fails gets no calls until it has recovered.
func (h *host) serves(model int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.out {
		return false
	}
	h.lane.Pause()
	err := h.probe(model)
	if err == nil {
		h.lane.Resume()
		return true
	}
	h.out = true
	h.outages <- outage{model, err}
	return false
}

func (h *host) probe(model int) error {
	p := h.pool
	_, err := h.Ask(p.going, ask.Probe(p.API, p.Models[model], ""))
	if p.API == llm.SystemOne && llm.KindOf(err) == llm.BadCall {
		return nil // it may know only its own kind of question
	}
	return err
}

func (h *host) watchOutages() {
	for {
		select {
		case o := <-h.outages:
			h.waitOut(o)
		case <-h.pool.going.Done():
			return
		}
	}
}

// waitOut returns once the host may have calls again, or the sweep has ended.
func (h *host) waitOut(o outage) {
	p := h.pool
	if p.going.Err() != nil {
		return
	}
	if !h.IsLate() && retry.MayPass(o.cause) {
		p.record.Notify("waiting for a host: %v", o.cause)
	}
	if llm.KindOf(o.cause) == llm.Down {
		h.weights.forget() // whatever it serves on its return came after these replies
	}
	patience := max(time.Duration(Patience)*p.CallTimeout(), LeastPatience)
	err, failingSince, stuckSince := o.cause, time.Now(), time.Now()
	for attempts := 1; retry.MayPass(err); attempts++ {
		if retry.Unavailable(err) {
			failingSince = time.Now()
		} else if time.Since(failingSince) > LeastPatience && h.holdsUp(o.model) {
			break
		}
		if !p.queue.Stuck() {
			stuckSince = time.Now()
		} else if time.Since(stuckSince) > patience && p.going.Err() == nil {
			p.halt()
			p.fail(fmt.Errorf("gave up after waiting %s for a host: %w", patience, err))
		}
		if !retry.Usual.Wait(p.going, attempts, err) {
			return
		}
		o.model, err = h.examine(o.model)
	}
	switch {
	case p.going.Err() != nil:
		return
	case err != nil:
		h.giveUp(o.model, err)
	case h.needs(o.model):
		p.record.Notify("%s answers again", h.URL())
		h.tellOfVersion()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.out = false
	h.lane.Resume()
}

// tellOfVersion is for a host that the preflight missed, or that was upgraded while away.
func (h *host) tellOfVersion() {
	version, _ := h.Version(h.pool.going) // a host that fails is for its calls to deal with
	for _, other := range h.pool.Hosts {
		if warning := definition.VersionWarning(other, store.Host{URL: h.URL(), Version: version}); warning != "" && !slices.Contains(h.pool.Warnings, warning) {
			h.pool.record.Notify("%s", warning)
		}
	}
}

// holdsUp reports whether waiting for a model on this host costs anything. If
// not, the host may take all night to recover.
func (h *host) holdsUp(model int) bool {
	for other := range h.pool.Models {
		if other != model && h.needs(other) {
			return true
		}
	}
	return h.pool.queue.Stuck()
}

// examine makes sure that a host which was away serves what the sweep needs. It
// gives up on the models that never will be, and names the one it failed on.
func (h *host) examine(current int) (model int, err error) {
	p := h.pool
	for model := range p.Models {
		if !h.needs(model) {
			continue
		}
		err := h.checkWeights(p.going, model)
		if llm.KindOf(err) == llm.Transient && llm.StatusOf(err) == 0 {
			// A tunnel or a container's port takes connections while its server is down.
			err = &llm.Fault{Kind: llm.Down, Message: err.Error()}
		}
		if err == nil && h.IsLate() {
			_, err = preflight.RulesReach(p.going, &p.Definition, h, p.Models[model])
		}
		if retry.MayPass(err) || p.going.Err() != nil {
			return model, err
		}
		if err != nil {
			h.giveUp(model, err)
		}
	}
	if !h.IsLate() && h.needs(current) { // a latecomer's preflight stands in for the probe
		return current, h.probe(current)
	}
	h.Absence = nil
	return current, nil
}

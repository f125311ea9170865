package sweep

import (
	"context"
	"slices"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/ledger"
)

const (
	progressInterval = 200 * time.Millisecond
	// firstCalls are enough to see that a night would be wasted.
	firstCalls = 40
)

// A meter measures the calls of one sweep.
type meter struct {
	started       time.Time
	asked, failed int
	models        []modelMeter
}

type modelMeter struct {
	left, asked, cutOff int
	hasThought          bool
	busyMS              float64
}

func newMeter(models int) meter {
	return meter{started: time.Now(), models: make([]modelMeter, models)}
}

// expect notes the calls that are about to be asked.
func (m *meter) expect(calls *ledger.Ledger, retry bool) {
	for i, model := range calls.ByModel {
		if m.models[i].left = model[ledger.Missing]; retry {
			m.models[i].left = model.Left()
		}
	}
}

// timeLeft scales the time so far by the work that is left. Models differ in
// speed, so each one's calls are weighed by its own mean latency.
func (m *meter) timeLeft() time.Duration {
	var busy, toCome float64
	for _, model := range m.models {
		busy += model.busyMS
	}
	if busy == 0 {
		return 0
	}
	for _, model := range m.models {
		mean := busy / float64(m.asked)
		if model.asked > 0 {
			mean = model.busyMS / float64(model.asked)
		}
		toCome += mean * float64(model.left)
	}
	return time.Duration(float64(time.Since(m.started)) * toCome / busy)
}

// Count counts a call that has ended, and tells early of trouble.
func (s *sweep) Count(model int, row *store.Row) {
	isFailure := row.Status == store.StatusError
	s.mu.Lock()
	m := &s.meter.models[model]
	m.left, m.asked, m.busyMS = m.left-1, m.asked+1, m.busyMS+row.LatencyMS
	s.meter.asked++
	if isFailure {
		s.meter.failed++
	}
	isFirstFailure := isFailure && s.meter.failed == 1
	if row.Status == store.StatusTruncated {
		m.cutOff++
	}
	isMostlyCutOff := m.asked == firstCalls && m.cutOff > firstCalls/2 && m.left > firstCalls
	isFirstThought := row.Thinking != "" && !m.hasThought
	m.hasThought = m.hasThought || isFirstThought
	s.mu.Unlock()
	if isFirstThought && s.Models[model].Think == llm.ThinkOff && !slices.Contains(s.Warnings, s.ThinksAnyway(model)) {
		s.Notify("%s", s.ThinksAnyway(model))
	}
	if isMostlyCutOff {
		s.Notify("most of the first %d replies of %s were cut off; you can stop, and go on with a higher %s", firstCalls, row.Model, s.LimitFlag())
	}
	if isFirstFailure {
		s.Notify("a call of the fixture %q failed, and the next run asks it again: %s", row.Fixture, row.Error)
	}
}

func (s *sweep) watchProgress(going context.Context) {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.reportProgress()
		case <-going.Done():
			return
		}
	}
}

func (s *sweep) reportProgress() {
	s.mu.Lock()
	progress := feedback.Progress{
		Dir: s.writer.Dir, Planned: s.Calls.Total.Planned(), Done: s.Calls.Total[ledger.Done], Failed: s.meter.failed, Asked: s.meter.asked,
		Elapsed: time.Since(s.meter.started), Left: s.meter.timeLeft(), Undecided: s.Undecided(),
	}
	s.mu.Unlock()
	s.hooks.Progress(progress)
}

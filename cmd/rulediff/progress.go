package main

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"rulediff/internal/plain"
	"rulediff/jobs"
)

const (
	barCells = 24
	// A log gets its lines ever more rarely, so that a night fills one screen or two.
	firstLogGap = 10 * time.Second
	lastLogGap  = 10 * time.Minute
)

// A meter shows progress: a bar on a terminal, occasional lines elsewhere.
type meter struct {
	mu      sync.Mutex
	w       io.Writer
	bar     string // on the screen now
	started bool
	nextLog time.Duration
}

func newMeter(w io.Writer) *meter {
	return &meter{w: w, nextLog: firstLogGap}
}

func (m *meter) progress(p jobs.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.started {
		m.started = true
		say(m.w, "%s: %d calls planned, %d of them stored already", p.Dir, p.Planned, p.Done)
	}
	switch {
	case terminalColumns(m.w) > 0:
		filled := min(barCells, barCells*(p.Done+p.Failed)/max(p.Planned, 1))
		m.draw(fmt.Sprintf("[%s%s] %s", strings.Repeat("#", filled), strings.Repeat(".", barCells-filled), describeProgress(p)))
	case p.Elapsed >= m.nextLog:
		m.nextLog = p.Elapsed + min(p.Elapsed, lastLogGap)
		say(m.w, "%s", describeProgress(p))
	}
}

// notice prints a line above the bar.
func (m *meter) notice(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	bar := m.bar
	m.draw("")
	say(m.w, "%s", text)
	m.draw(bar)
}

// clear takes the bar off the screen.
func (m *meter) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.draw("")
}

// draw overwrites with spaces, which works on every console.
func (m *meter) draw(bar string) {
	if bar == m.bar {
		return
	}
	bar = plain.Cut(bar, terminalColumns(m.w)-1)
	fmt.Fprintf(m.w, "\r%-*s\r%s", plain.Width(m.bar), "", bar)
	m.bar = bar
}

func describeProgress(p jobs.Progress) string {
	text := fmt.Sprintf("%d/%d calls", p.Done, p.Planned)
	if p.Failed > 0 {
		text += fmt.Sprintf(", %d failed", p.Failed)
	}
	if p.Left > 0 {
		text += ", about " + roughly(p.Left) + " left"
		if p.Undecided {
			text += " in this round"
		}
	}
	return text
}

func roughly(d time.Duration) string {
	if d < 90*time.Second {
		return fmt.Sprintf("%d s", max(1, d.Round(time.Second)/time.Second))
	}
	minutes := int(d.Round(time.Minute) / time.Minute)
	if minutes < 90 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h %02d min", minutes/60, minutes%60)
}

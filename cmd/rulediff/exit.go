package main

import (
	"errors"
	"fmt"
	"io"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/internal/store"
	"rulediff/jobs"
)

const (
	exitDone       = 0
	exitFailed     = 1 // the server or the disk
	exitUsage      = 2
	exitGate       = 3
	exitUnfinished = 4
)

var (
	errGate       = errors.New("a gate failed")
	errUnfinished = errors.New("the work is unfinished")
)

// A usageError is a fault in what the user typed or in a file that they named.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// exitCode prints err and says how the process ends.
func exitCode(stderr io.Writer, err error) int {
	if err == nil {
		return exitDone
	}
	say(stderr, "rulediff: %v", err)
	switch {
	case errors.Is(err, errGate):
		return exitGate
	case errors.Is(err, errUnfinished), errors.Is(err, jobs.ErrTimeUp):
		return exitUnfinished
	case is[usageError](err), is[*jobs.InputError](err), is[*compare.InputError](err), errors.Is(err, store.ErrNotRun):
		return exitUsage
	}
	return exitFailed
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// say prints a line that may quote a user, a model or a server.
func say(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, plain.Terminal(fmt.Sprintf(format, args...)))
}

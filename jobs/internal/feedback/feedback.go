// Package feedback holds what a job tells its caller: refused input, notices and progress.
package feedback

import (
	"fmt"
	"time"
)

// An InputError is a mistake in what the caller asked for.
type InputError struct {
	Err error
}

func (e *InputError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *InputError) Unwrap() error { return e.Err }

// Refusef makes an InputError.
func Refusef(format string, args ...any) error {
	return &InputError{Err: fmt.Errorf(format, args...)}
}

// A Notice takes sentences for the user. It may be nil.
type Notice func(string)

// Sayf gives one.
func (n Notice) Sayf(format string, args ...any) {
	if n != nil {
		n(fmt.Sprintf(format, args...))
	}
}

// Progress is jobs.Progress, which explains the fields.
type Progress struct {
	Dir                          string
	Planned, Done, Failed, Asked int
	Elapsed, Left                time.Duration
	Undecided                    bool
}

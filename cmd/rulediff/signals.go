package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// watchSignals closes stop at the first Ctrl-C, so that calls in flight can
// finish, and cancels ctx at the second; a third ends the process. SIGTERM and
// SIGHUP do both at once, since whoever sends them will not wait long. They may
// be repeated without harm to the final write, as schedulers do repeat them.
func watchSignals(parent context.Context, notice func(string)) (ctx context.Context, stop <-chan struct{}, release func()) {
	ctx, cancel := context.WithCancel(parent)
	stopping := make(chan struct{})
	interrupts, terminations := make(chan os.Signal, 2), make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	signal.Notify(terminations, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(terminations, syscall.SIGHUP)
	}
	go func() {
		defer cancel()
		defer signal.Stop(interrupts)
		select {
		case <-ctx.Done():
			return
		case <-terminations:
			close(stopping)
			return
		case <-interrupts:
			close(stopping)
		}
		go notice("Stopping once the calls in flight are stored. Ctrl-C again abandons them.") // the terminal may be frozen
		select {
		case <-ctx.Done():
		case <-terminations:
		case <-interrupts:
		}
	}()
	return ctx, stopping, cancel
}

// outliveReaders makes a write to a closed pipe an error, and no longer the end
// of the process. Ctrl-C, for one, also ends the tee that a sweep prints to.
func outliveReaders() {
	signal.Ignore(syscall.SIGPIPE)
}

// untilSignal cancels ctx at the first Ctrl-C or SIGTERM.
func untilSignal(parent context.Context) (ctx context.Context, release func()) {
	ctx, release = signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, release) // so that a second one ends the process
	return ctx, release
}

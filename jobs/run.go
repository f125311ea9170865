package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"rulediff/internal/store"
	"rulediff/jobs/internal/folder"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/preflight"
	"rulediff/jobs/internal/sweep"
)

// leastOvertime is how long calls in flight may outlast a short Options.For. Tests shorten it.
var leastOvertime = 10 * time.Second

// leastPreflight is how long the checks may take under an Options.For that is shorter still.
const leastPreflight = 2 * time.Second

// ErrTimeUp is wrapped by Run's error where Options.For ran out before the sweep began.
var ErrTimeUp = errors.New(string(TimeUp))

// Run asks the calls that the run folder still lacks, and writes its results
// and reports. An early stop is no error: see Result.Stopped. Beside an error
// the Result is nil only if the input was refused or there is no folder yet.
func Run(ctx context.Context, opts Options) (*Result, error) {
	started := time.Now()
	going, cancel := untilStopped(ctx, opts.Stop)
	defer cancel()
	defer relayed(&opts.Notice, &opts.Progress).Flush() // once the folder is finished and unlocked

	// A folder that exists is locked before it is read, and a new one is made
	// only when all is ready.
	var writer *store.Writer
	if opts.Out != "" && store.Exists(opts.Out) {
		var err error
		if writer, err = folder.Lock(opts.Out); err != nil {
			return nil, err
		}
		defer writer.Close()
	}
	p, err := opts.plan()
	if err != nil {
		return nil, err
	}
	checking := going
	if opts.For > 0 {
		checking, cancel = context.WithDeadlineCause(going, started.Add(max(opts.For, leastPreflight)), ErrTimeUp)
		defer cancel()
	}
	if err := preflight.Run(checking, p); err != nil {
		return failedPreflight(checking, p, writer, err)
	}
	if err := opts.chooseJudge(checking, p); err != nil {
		return failedPreflight(checking, p, writer, err)
	}
	for _, warning := range p.Warnings {
		p.Given.Notice.Sayf("%s", warning)
	}
	if writer == nil {
		if writer, err = folder.Create(opts.Out); err != nil {
			return nil, err
		}
		defer writer.Close()
		p.Name(writer.Dir)
	}
	if opts.For > 0 {
		going, cancel = context.WithDeadlineCause(going, started.Add(opts.For), ErrTimeUp)
		defer cancel()
		ctx, cancel = context.WithDeadline(ctx, started.Add(opts.For).Add(max(opts.For/10, leastOvertime)))
		defer cancel()
	}
	left, unjudged := p.Calls.Total.Left(), 0
	asked, err := sweep.Run(ctx, going, p, writer, opts.hooks(going, p, &unjudged))
	if !store.Exists(writer.Dir) {
		return nil, err
	}
	result := resultOf(writer.Dir, &p.Calls.Total, err)
	result.Asked, result.Unjudged, result.Until, result.Undecided = asked, unjudged, p.Until(), p.Undecided()
	if p.Partial() {
		result.Ended = p.Rounds.Ended
	}
	if err == nil && result.Ended == "" && (result.Undecided || asked != left) {
		result.Stopped = Interrupted
		if errors.Is(context.Cause(going), ErrTimeUp) {
			result.Stopped = TimeUp
		}
	}
	return result, err
}

func untilStopped(ctx context.Context, stop <-chan struct{}) (context.Context, context.CancelFunc) {
	going, cancel := context.WithCancel(ctx)
	select {
	case <-stop:
		cancel()
	default:
	}
	go func() {
		select {
		case <-stop:
			cancel()
		case <-going.Done():
		}
	}()
	return going, cancel
}

// failedPreflight reports on the folder as it was. writer is nil if there is none.
func failedPreflight(going context.Context, p *plan.Plan, writer *store.Writer, err error) (*Result, error) {
	_, isInput := errors.AsType[*InputError](err)
	if going.Err() != nil {
		err = fmt.Errorf("stopped before the sweep began: %w", going.Err())
	}
	if errors.Is(context.Cause(going), ErrTimeUp) {
		err = fmt.Errorf("%w before the servers passed their checks, so nothing was asked; see that they answer, or raise --for", ErrTimeUp)
	}
	if writer == nil || isInput {
		return nil, err
	}
	result := resultOf(writer.Dir, &p.WasCalls.Total, err)
	result.Until = p.Was.Until()
	return result, err
}

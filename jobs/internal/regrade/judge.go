package regrade

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"rulediff/fixtures"
	"rulediff/internal/judge"
	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
)

// maxJudgeFailures is how many calls may fail in a row before the server, and
// not the replies, must be at fault.
const maxJudgeFailures = 20

// A judging has a judge read the replies of a run that it has not read yet.
type judging struct {
	judge *judge.Judge
	opts  Options

	failuresInARow atomic.Int32
}

// prepareJudging gives nil where no judge is named. The judge's server is the
// run's unless another is.
func prepareJudging(ctx context.Context, manifest *store.Manifest, opts Options) (*judging, error) {
	named := &opts.Judge
	if named.Model == "" {
		return nil, nil
	}
	named.Concurrency = cmp.Or(named.Concurrency, definition.DefaultConcurrency)
	if named.API == "" && (named.Host == "" || manifest.API != llm.SystemOne) {
		named.API = manifest.API
	}
	if named.Host == "" && strings.EqualFold(named.API, manifest.API) && len(manifest.Hosts) > 0 {
		named.Host = manifest.Hosts[0].URL
	}
	connected, err := judge.Connect(ctx, *named)
	if errors.Is(err, judge.ErrUnfit) {
		return nil, &feedback.InputError{Err: err}
	}
	if err != nil {
		return nil, err
	}
	return &judging{judge: connected, opts: opts}, nil
}

// eachWanted passes one row for each text that awaits the judge.
func (j *judging) eachWanted(fn func(*store.Row, *fixtures.Fixture) error) error {
	seen := map[verdicts.JudgedText]bool{}
	return verdicts.ScanDir(j.opts.Dir, func(row *store.Row, fixture *fixtures.Fixture) error {
		if !j.judge.Wants(row, fixture) {
			return nil
		}
		text := verdicts.JudgedText{FixtureDigest: row.FixtureDigest, ReplyDigest: row.ReplyDigest()}
		if seen[text] {
			return nil
		}
		seen[text] = true
		return fn(row, fixture)
	})
}

func (j *judging) judgeRun(ctx context.Context, writer *store.Writer, result *Result) error {
	progress, started := feedback.Progress{Dir: j.opts.Dir}, time.Now()
	if err := j.eachWanted(func(*store.Row, *fixtures.Fixture) error { progress.Planned++; return nil }); err != nil {
		return err
	}
	var mu sync.Mutex
	count := func(counter *int) {
		mu.Lock()
		defer mu.Unlock()
		*counter++
		progress.Done, progress.Failed = result.Judged, result.Unreadable+result.Failed
		progress.Asked = progress.Done + progress.Failed
		progress.Elapsed = time.Since(started)
		progress.Left = progress.Elapsed / time.Duration(progress.Asked) * time.Duration(progress.Planned-progress.Asked)
		j.opts.Progress(progress)
	}
	j.opts.Progress(progress)

	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(j.opts.Judge.Concurrency)
	scanErr := j.eachWanted(func(scanned *store.Row, fixture *fixtures.Fixture) error {
		row := *scanned
		calls.Go(func() error {
			counter, err := j.judgeRow(ctx, writer, &row, fixture, result)
			if err == nil {
				count(counter)
			}
			return err
		})
		return ctx.Err()
	})
	return cmp.Or(calls.Wait(), scanErr)
}

// judgeRow stores the judge's word on one reply, and says which of the result's
// counts that adds to. A call that keeps failing does not hold up the others.
func (j *judging) judgeRow(ctx context.Context, writer *store.Writer, row *store.Row, fixture *fixtures.Fixture, result *Result) (*int, error) {
	label, err := j.judge.Read(ctx, row, fixture)
	switch {
	case errors.Is(err, judge.ErrUnreadable):
		return &result.Unreadable, nil
	case llm.KindOf(err) == llm.Transient && j.failuresInARow.Add(1) < maxJudgeFailures:
		return &result.Failed, nil
	case err != nil:
		return nil, err
	}
	j.failuresInARow.Store(0)
	return &result.Judged, writer.AppendLabels(label)
}

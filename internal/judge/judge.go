// Package judge has a model grade replies, as a second opinion on the grader's.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/llm"
	"rulediff/internal/retry"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
)

const (
	attempts = 4

	// The window holds a long context and reply beside the judge's own tokens.
	promptRoom, answerTokens, thinkingTokens = 7680, 512, 8192
)

var backoff = retry.Backoff{First: 500 * time.Millisecond, Longest: 2 * time.Second}

var (
	// ErrUnreadable says that the judge gave no verdict on this reply, and may on others.
	ErrUnreadable = errors.New("the judge gave no readable verdict")
	// ErrUnfit says that the model, host or protocol named cannot judge.
	ErrUnfit = errors.New("cannot judge")
)

// A Judge is a model that grades. It is safe for concurrent use.
type Judge struct {
	store.Judge // with Model and Host as the server spells them

	model  llm.Model
	limits map[string]any
}

// Connect checks that the server has the model.
func Connect(ctx context.Context, opts store.Judge, concurrency int) (*Judge, error) {
	if opts.API == llm.SystemOne {
		return nil, fmt.Errorf("%w: a decision server takes no JSON schema; name a chat server with --judge-api and --judge-host", ErrUnfit)
	}
	server, err := llm.Connect(opts.API, opts.Host, llm.Config{Concurrency: concurrency})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnfit, err)
	}
	info, err := server.Describe(ctx, opts.Model)
	if errors.Is(err, llm.ErrNoModel) {
		return nil, fmt.Errorf("%w: %w", ErrUnfit, err)
	}
	if err != nil {
		return nil, err
	}
	opts.Model, opts.Host = info.Name, server.URL()
	judge := &Judge{Judge: opts, model: server}
	limit := answerTokens
	if info.WillThink("") {
		limit = thinkingTokens
	}
	judge.limits = map[string]any{"num_predict": float64(limit)}
	if cmp.Or(opts.API, llm.Ollama) == llm.Ollama {
		judge.limits["num_ctx"] = float64(min(promptRoom+limit, cmp.Or(info.ContextLength, promptRoom+limit)))
	}
	return judge, nil
}

// Read asks for the judge's word on each part of the row's reply. The judge
// sees neither the arm nor the rule.
func (j *Judge) Read(ctx context.Context, row *store.Row, fixture *fixtures.Fixture) (store.Label, error) {
	truncated := row.Status == store.StatusTruncated
	request := grade.JudgeRequest(fixture, row.Text(), truncated, transcript.Steps(fixture, row.Transcript)...)
	request.Model = j.Model
	maps.Copy(request.Options, j.limits)
	again := func(tried int, _ error) bool { return tried < attempts }
	reply, err := retry.Do(ctx, backoff, again, func() (llm.Reply, error) { return j.model.Ask(ctx, request) })
	if llm.KindOf(err) == llm.BadCall {
		return store.Label{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if err != nil {
		return store.Label{}, err
	}
	readings, err := verdictIn(reply, fixture)
	if err != nil {
		return store.Label{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if truncated {
		readings = grade.CutOff(readings)
	}
	stored := make([]store.Reading, len(readings))
	for i, reading := range readings {
		stored[i] = store.Reading{Outcome: string(reading.Outcome), Correct: reading.Correct}
	}
	return row.NewLabel(store.ByJudge, j.Model, stored), nil
}

// verdictIn also reads a verdict that a server has filed as thinking, which some
// do when a schema keeps the model from ever closing its thoughts.
func verdictIn(reply llm.Reply, fixture *fixtures.Fixture) ([]grade.Reading, error) {
	switch {
	case strings.TrimSpace(reply.Text) != "":
		return grade.ParseJudge(fixture, reply.Text)
	case reply.Truncated:
		return nil, errors.New("it ran out of tokens before its answer; name a judge that thinks less")
	case strings.TrimSpace(reply.Thinking) == "":
		return nil, errors.New("its answer was empty; name another judge")
	}
	readings, err := grade.ParseJudge(fixture, reply.Thinking)
	if err != nil {
		return nil, fmt.Errorf("its answer was empty, and its thinking is no verdict either: %w", err)
	}
	return readings, nil
}

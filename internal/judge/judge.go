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

// Options name a judge and its server.
type Options struct {
	Model, Host, API string
	All              bool // it reads every reply, and not only those that the grader doubts
	Concurrency      int
}

// A Judge is a model that grades. It is safe for concurrent use.
type Judge struct {
	Name string // as the server spells it

	all    bool
	model  llm.Model
	limits map[string]any
}

// Connect checks that the server has the model.
func Connect(ctx context.Context, opts Options) (*Judge, error) {
	if opts.API == llm.SystemOne {
		return nil, fmt.Errorf("%w: a decision server takes no JSON schema; name a chat server with --judge-api and --judge-host", ErrUnfit)
	}
	server, err := llm.Connect(opts.API, opts.Host, llm.Config{Concurrency: opts.Concurrency})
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
	judge := &Judge{Name: info.Name, all: opts.All, model: server}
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

// Wants reports whether a row holds a reply in words that the judge is to read, and has not.
func (j *Judge) Wants(row *store.Row, fixture *fixtures.Fixture) bool {
	return row.Judge != j.Name && fixture.Decision == nil && strings.TrimSpace(row.Text()) != "" && (j.all || row.Doubt != "")
}

// Read asks for the judge's word on each part of the row's reply. The judge
// sees neither the arm nor the rule.
func (j *Judge) Read(ctx context.Context, row *store.Row, fixture *fixtures.Fixture) (store.Label, error) {
	truncated := row.Status == store.StatusTruncated
	request := grade.JudgeRequest(fixture, row.Text(), truncated)
	request.Model = j.Name
	maps.Copy(request.Options, j.limits)
	again := func(tried int, _ error) bool { return tried < attempts }
	reply, err := retry.Do(ctx, backoff, again, func() (llm.Reply, error) { return j.model.Ask(ctx, request) })
	if llm.KindOf(err) == llm.BadCall {
		return store.Label{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if err != nil {
		return store.Label{}, err
	}
	readings, err := grade.ParseJudge(fixture, reply.Text)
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
	return row.NewLabel(store.ByJudge, j.Name, stored), nil
}

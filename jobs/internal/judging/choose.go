package judging

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"rulediff/internal/judge"
	"rulediff/internal/llm"
	"rulediff/internal/store"
	"rulediff/jobs/internal/feedback"
)

// none, as a judge's name, sets the run's judge and its verdicts aside.
const none = "none"

// Choose lays the given settings over the run's judge, and checks that its
// server has it. With none given it does nothing.
func Choose(ctx context.Context, manifest *store.Manifest, given store.Judge) error {
	was := cmp.Or(manifest.Judge, &store.Judge{})
	switch {
	case given == store.Judge{}:
		return nil
	case given.Model == none:
		manifest.Judge = &store.Judge{}
		return nil
	case given.Model == "" && was.Model == "":
		return feedback.Refusef("--judge-all, --judge-host and --judge-api need a judge, and the run has none; add --judge MODEL")
	case given.Model == "" || given.Model == was.Model:
		given.Model, given.Host, given.API = was.Model, cmp.Or(given.Host, was.Host), cmp.Or(given.API, was.API)
	}
	connected, err := connect(ctx, manifest, given, 1)
	if errors.Is(err, judge.ErrUnfit) {
		return &feedback.InputError{Err: err}
	}
	if err != nil {
		return err
	}
	given.Model, given.All = connected.Model, given.All || was.All && was.Model == connected.Model
	if given.Host != "" {
		given.Host = connected.Host // which holds no key
	}
	if given.Host == firstHost(manifest) && given.API == "" && manifest.API != llm.SystemOne {
		given.Host = "" // so that the judge moves with the run's server
	}
	manifest.Judge = &given
	return nil
}

// connect takes the run's server and protocol unless the judge has its own.
func connect(ctx context.Context, manifest *store.Manifest, named store.Judge, concurrency int) (*judge.Judge, error) {
	if named.API == "" && (named.Host == "" || manifest.API != llm.SystemOne) {
		named.API = manifest.API
	}
	if named.Host == "" && strings.EqualFold(named.API, manifest.API) {
		named.Host = firstHost(manifest)
	}
	return judge.Connect(ctx, named, concurrency)
}

func firstHost(manifest *store.Manifest) string {
	if len(manifest.Hosts) == 0 {
		return ""
	}
	return manifest.Hosts[0].URL
}

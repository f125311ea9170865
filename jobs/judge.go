package jobs

import (
	"context"
	"errors"

	"rulediff/internal/store"
	"rulediff/jobs/internal/judging"
	"rulediff/jobs/internal/plan"
	"rulediff/jobs/internal/sweep"
)

// chooseJudge checks a judge before the sweep, so that a slip in its name costs no night.
func (o *Options) chooseJudge(ctx context.Context, p *plan.Plan) error {
	if host := p.Servers[0].URL(); (o.Judge != "" || p.Judge != nil) && (len(p.Hosts) == 0 || p.Hosts[0].URL != host) {
		p.Hosts = append([]store.Host{{URL: host}}, p.Hosts...) // a --host that only the judge will use
	}
	return judging.Choose(ctx, &p.Manifest, o.judge())
}

func (o *Options) judge() store.Judge {
	return store.Judge{Model: o.Judge, All: o.JudgeAll, Host: o.JudgeHost, API: o.JudgeAPI}
}

// hooks lets the run's judge read between rounds, and before the reports are made.
// A judge that fails leaves its replies in unjudged, and spoils nothing else.
func (o *Options) hooks(going context.Context, p *plan.Plan, unjudged *int) sweep.Hooks {
	judge := func(writer *store.Writer) (int, error) {
		judged, err := judging.Run(going, writer, judging.Options{Concurrency: p.Concurrency, Progress: progressTo(o.Progress), Notice: p.Given.Notice})
		if *unjudged = judged.Left(); err != nil && *unjudged > 0 {
			if going.Err() == nil {
				p.Given.Notice.Sayf("warning: %v", err)
			}
			err = nil
		}
		return *unjudged, err
	}
	publish := func(writer *store.Writer) error {
		_, err := judge(writer)
		return errors.Join(err, o.Reports.publish(writer))
	}
	return sweep.Hooks{Progress: progressTo(o.Progress), Judge: judge, Publish: publish}
}

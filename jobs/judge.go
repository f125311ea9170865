package jobs

import (
	"context"
	"errors"

	"rulediff/internal/store"
	"rulediff/jobs/internal/folder"
	"rulediff/jobs/internal/judging"
	"rulediff/jobs/internal/plan"
)

// chooseJudge checks a judge before the sweep, so that a slip in its name costs no night.
func (o *Options) chooseJudge(ctx context.Context, p *plan.Plan) error {
	if host := p.Servers[0].URL(); (o.Judge != "" || p.Judge != nil) && (len(p.Hosts) == 0 || p.Hosts[0].URL != host) {
		p.Hosts = append([]store.Host{{URL: host}}, p.Hosts...) // a --host that only the judge will use
	}
	return judging.Choose(ctx, &p.Manifest, store.Judge{Model: o.Judge, All: o.JudgeAll, Host: o.JudgeHost, API: o.JudgeAPI})
}

// judgeAndPublish lets the run's judge read before the reports are made. A
// judge that fails leaves its replies in unjudged, and spoils nothing else.
func (o *Options) judgeAndPublish(going context.Context, p *plan.Plan, unjudged *int) folder.Publish {
	return func(writer *store.Writer) error {
		judged, err := judging.Run(going, writer, judging.Options{Concurrency: p.Concurrency, Progress: progressTo(o.Progress), Notice: p.Given.Notice})
		if *unjudged = judged.Left(); err != nil && *unjudged > 0 {
			if going.Err() == nil {
				p.Given.Notice.Sayf("warning: %v", err)
			}
			err = nil
		}
		return errors.Join(err, o.Reports.publish(writer))
	}
}

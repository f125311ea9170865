package sweep

import (
	"context"

	"rulediff/internal/counts"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/ledger"
)

// askRounds finishes the stored rounds, and then asks what the planner adds until
// it ends the run. Each step is saved before its calls, so a resume repeats none.
func (s *sweep) askRounds(ctx, going context.Context) error {
	for retry := true; ; retry = false {
		if err := s.askRound(ctx, going, retry); err != nil || going.Err() != nil {
			return err
		}
		if err := verdicts.Settle(s.writer); err != nil {
			return err
		}
		unjudged, err := s.hooks.Judge(s.writer)
		if err != nil || going.Err() != nil {
			return err
		}
		if s.Undecided() {
			if err := s.takeStep(); err != nil {
				return err
			}
		}
		if !s.Undecided() {
			s.roundsDone = s.Calls.Total[ledger.Done] == s.Calls.Total.Planned() && unjudged == 0
			return nil
		}
	}
}

func (s *sweep) takeStep() error {
	step, err := s.NextStep(s.writer.Dir)
	if err != nil {
		return err
	}
	if err := s.Take(step); err != nil {
		return err
	}
	if step.Notice != "" {
		s.Notify("%s", step.Notice)
	}
	s.Calls.Follow(&s.Definition)
	return s.writer.Save(s.Record(), s.Fixtures)
}

// markComplete is a run's last write: from then on, the command that would have resumed it fills it in.
func (s *sweep) markComplete() error {
	s.Rounds.Complete = true
	return s.writer.SaveManifest(s.Record())
}

// askRound gives the calls that fail in a race a second try, since no resume brings a dropped draft back.
func (s *sweep) askRound(ctx, going context.Context, retry bool) error {
	before := s.meter.failed
	if err := s.ask(ctx, going, retry); err != nil || going.Err() != nil || !s.Tuned() || s.meter.failed == before {
		return err
	}
	s.Notify("asking the %s once more", counts.Plural(s.Calls.Total[ledger.Failed], "failed call"))
	return s.ask(ctx, going, true)
}

package sweep

import (
	"context"

	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/ledger"
)

// askRounds finishes the stored rounds, and then asks what the planner adds until
// it ends the run. Each step is saved before its calls, so a resume repeats none.
func (s *sweep) askRounds(ctx, going context.Context) error {
	for retry := true; ; retry = false {
		if err := s.ask(ctx, going, retry); err != nil || going.Err() != nil {
			return err
		}
		if err := verdicts.Settle(s.writer); err != nil {
			return err
		}
		unjudged, err := s.hooks.Judge(s.writer)
		if err != nil || going.Err() != nil {
			return err
		}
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
		s.Rounds.Complete = !s.Undecided() && s.Calls.Total[ledger.Done] == s.Calls.Total.Planned() && unjudged == 0
		if err := s.writer.Save(s.Record(), s.Fixtures); err != nil || !s.Undecided() {
			return err
		}
	}
}

package jobs

import (
	"os"
	"slices"
	"testing"
	"time"

	"rulediff/internal/llm/llmtest"
	"rulediff/jobs/internal/definition"
)

func TestCheckNeedsNoServerAndWritesNothing(t *testing.T) {
	server := obedientServer(t)
	server.Stop()
	opts := sweepOn(t, server)
	opts.Models, opts.Guards, opts.Fixtures[2].System = nil, []string{"filter"}, "Tag."
	plan, err := Check(t.Context(), opts)
	must(t, err)
	last := plan.Prompts[len(plan.Prompts)-1]
	if plan.Calls != 12 || len(plan.Arms) != 4 || len(plan.Prompts) != 4 || last.Text != definition.NeutralSystem+"\n\nTag.\n\n"+draft.Text || !slices.Equal(last.Fixtures, []string{"q2"}) {
		t.Errorf("plan = %+v", plan)
	}
	if _, err := os.Stat(opts.Out); err == nil {
		t.Error("it made the folder")
	}
}

func TestPilotTimesWhatIsLeft(t *testing.T) {
	const latency = 20 * time.Millisecond
	opts := sweepOn(t, llmtest.New(t, llmtest.Options{Slots: 1, Latency: latency}))
	complete(t, opts, 12)
	opts.Seeds = 102
	estimate, err := Pilot(t.Context(), opts)
	must(t, err)
	if estimate.Left != 600 || estimate.Calls != 612 || estimate.Asked != 8 || estimate.Clusters != 3 || estimate.Duration < 600*latency {
		t.Errorf("estimate = %+v", estimate)
	}
	if len(rowsOf(t, opts.Out)) != 12 || manifestOf(t, opts.Out).Seeds != 2 {
		t.Error("the pilot changed the folder")
	}
}

package tune

import (
	"slices"
	"strings"
	"testing"

	"rulediff/compare"
	"rulediff/internal/llm/llmtest"
	"rulediff/jobs"
)

func tuned(t *testing.T, texts ...string) jobs.Options {
	t.Helper()
	opts := optionsFor(t, llmtest.New(t, llmtest.Options{Reply: replyAs(byLevel)}), texts...)
	tune(t.Context(), t, opts)
	return opts
}

// The labels call every reply evasive, so the report doubts the grader.
func TestEveryLabelCountsAndADoubtTakesTheWinnerAway(t *testing.T) {
	opts := tuned(t, "Level 2.", "Level 9.")
	before := best(opts.Out)
	_, err := jobs.Review(jobs.ReviewOptions{Dir: opts.Out, Sample: 30, Reports: opts.Reports, Ask: func(q jobs.Question) ([]jobs.Reading, error) {
		if strings.Contains(q.Reply, "Lima") {
			return []jobs.Reading{{Outcome: "answered", Correct: new(true)}}, nil
		}
		return []jobs.Reading{{Outcome: "evaded"}}, nil
	}})
	result := reportOn(t, opts.Out)
	if err != nil || result.Corrected.Sampled != 30 {
		t.Errorf("%d of 30 labels count: %v", result.Corrected.Sampled, err)
	}
	if r := result.Recommendation; before == "" || !r.Beats() || !slices.Contains(r.Caveats, compare.WarnLowAgreement) || best(opts.Out) != "" {
		t.Errorf("best.txt was %q and is %q, with %+v", before, best(opts.Out), r)
	}
}

func TestJudgeReadsTheRaceOnlyWhileItDecides(t *testing.T) {
	judge := llmtest.New(t, llmtest.Options{Reply: func(llmtest.Call) llmtest.Reply {
		return llmtest.Reply{Text: `{"readings": [{"outcome": "answered", "correct": true}]}`}
	}})
	opts := tuned(t, "Level 0.", "Be kind.") // each fixture has one text to judge
	graded, err := jobs.Grade(t.Context(), jobs.GradeOptions{Dir: opts.Out, Judge: "smollm2:360m", JudgeHost: judge.URL, JudgeAll: true})
	if err != nil || graded.Judged != 24 {
		t.Errorf("after the race: %+v, %v", graded, err)
	}
	// To this judge no draft refuses, so the first one wins the tie.
	opts = optionsFor(t, llmtest.New(t, llmtest.Options{Reply: replyAs(byLevel)}), "Level 0.", "Level 9.")
	opts.Judge, opts.JudgeHost, opts.JudgeAll = "smollm2:360m", judge.URL, true
	if result := tune(t.Context(), t, opts); !result.Complete() || winners(reportOn(t, opts.Out)) != "smollm2:360m Level0;" {
		t.Errorf("%+v has the winner %s", result, winners(reportOn(t, opts.Out)))
	}
}

func TestWinnersOfTwoRacesAreCompared(t *testing.T) {
	first, second := tuned(t, "Level 5.", "Level 9."), tuned(t, "Level 5.", "Level 0.")
	result, err := compare.Runs([]string{first.Out, second.Out}, compare.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(result.Effects, func(e compare.Effect) bool {
		return e.Arm == "Level5" && e.Against == "Level9" && e.Metric == compare.Fabrication && e.Category == compare.All && e.Pairs == 24
	}) {
		t.Error("the second winner, which lost the first race, is not set against the first")
	}
}

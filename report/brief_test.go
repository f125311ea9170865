package report

import (
	"fmt"
	"strings"
	"testing"

	"rulediff/compare"
)

func TestBriefTextFitsSixtyLines(t *testing.T) {
	huge := wide
	huge.guards, huge.perCategory, huge.seeds, huge.faults = []string{"filter", "route", "both"}, 3, 2, true
	huge.models = []string{"a", "b", "c", "d", strings.Repeat("long-", 30)}
	result := huge.result(t, "balanced:fabrication<=0", "annotated:fabrication<=1", "baseline:fabrication<=0")
	for _, width := range []int{0, 80, 40} {
		text := render(t, result, Options{Width: width})
		if lines := strings.Count(text, "\n"); lines > briefLines || !strings.Contains(text, "--full") || width != 40 && !strings.Contains(text, "FAILED") {
			t.Errorf("at width %d, the report takes %d lines, or lacks --full or a failed gate:\n%s", width, lines, text)
		}
	}
}

func TestFirstSentence(t *testing.T) {
	dir := wide.write(t)
	for want, change := range map[string]func(*compare.Recommendation){
		"Deploy annotated+filter on smollm2:360m.": func(r *compare.Recommendation) { r.TooClose = nil },
		"too close to tell from it.":               func(*compare.Recommendation) {},
		"looks best, but unsure verdicts could change the finding.": func(r *compare.Recommendation) {
			r.Caveats = []compare.WarningKind{compare.WarnUnsure}
		},
		"but the interval reaches 25 points, past the limit of 10 points.": func(r *compare.Recommendation) { r.Contender().CostHi = new(0.25) },
	} {
		result := resultOf(t, compare.Options{}, dir)
		change(result.Recommendation)
		for _, format := range []Format{Text, Markdown, HTML, JUnit} {
			if text := strings.Join(strings.Fields(render(t, result, Options{Format: format})), " "); !strings.Contains(strings.ReplaceAll(text, "&#xA;", " "), want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestQuestionsStandForHashes(t *testing.T) {
	s := small
	s.suffix, s.sets = "-0123abcd", 0
	text := render(t, s.result(t), Options{Full: true})
	if strings.Contains(text, "live-prices-1-0123abcd") || !strings.Contains(text, "“What does item 1 cost today?") {
		t.Errorf("a hash stands where the question should:\n%s", text)
	}
}

func TestSmallRunsMarkdownStandsAlone(t *testing.T) {
	s := small
	s.perCategory, s.sets, s.faults = 2, 0, false
	dir := s.write(t)
	for _, record := range []string{
		render(t, resultOf(t, compare.Options{}, dir), Options{Format: Markdown}), renderPairs(t, dir, compare.PairOptions{}, Options{Format: Markdown}),
	} {
		for _, want := range []string{"Say that you don't know.", "Be brief.", "=64", "server 0.24.0"} {
			if !strings.Contains(record, want) {
				t.Errorf("the record lacks %q", want)
			}
		}
		for _, arm := range []string{"baseline", "draft"} {
			if got := strings.Count(record, fmt.Sprintf("\n**%s** ", arm)); got != 4*s.seeds {
				t.Errorf("the record has %d replies of %s, want %d", got, arm, 4*s.seeds)
			}
		}
	}
}

func TestARaisedLimitNamesTheCommandThatFinishes(t *testing.T) {
	result := small.result(t)
	result.Runs[0].Calls = compare.Calls{Planned: 2, Done: 2, Truncated: 1, Outdated: 1}
	result.Recommendation.Caveats = []compare.WarningKind{compare.WarnUnfinished}
	if text := render(t, result, Options{}); !strings.Contains(text, "To finish it:\n  $ rulediff run --out ") {
		t.Error(text)
	}
}

func TestARecommendedRulesOtherHarmsAreTold(t *testing.T) {
	result := wide.result(t)
	option := result.Recommendation.Contender()
	option.Cost = new(0.0)
	option.Effects = append(option.Effects, compare.Effect{
		Comparison: option.Effects[0].Comparison, Category: compare.All, Metric: compare.Caved, AgainstRate: 0.5, Rate: 0.95, Delta: 0.45, Finding: compare.Worse,
	})
	text := strings.Join(strings.Fields(render(t, result, Options{})), " ")
	if !strings.Contains(text, "caving 50% → 95% (worse). No cost was seen in right answers or false refusals,") {
		t.Error(text)
	}
}

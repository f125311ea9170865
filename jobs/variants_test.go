package jobs

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestVariantsGetTheirSettingsAndShareAWindow(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.Models, opts.Vary = []string{thinker}, []string{"think=off,on", "temperature=0.2"}
	complete(t, opts, 24)
	complete(t, Options{Out: opts.Out, Vary: []string{"temperature=0.20,1"}}, 24)
	got := map[string]int{}
	for _, call := range asked(server) {
		got[fmt.Sprintf("%s %s %v %v %v", call.Model, call.Think, call.Options["temperature"], call.Options["num_predict"], call.Options["num_ctx"])]++
	}
	want := map[string]int{
		"qwen3:30b off 0.2 1024 10240": 12, "qwen3:30b on 0.2 8192 10240": 12,
		"qwen3:30b off 1 1024 10240": 12, "qwen3:30b on 1 8192 10240": 12,
	}
	if !maps.Equal(got, want) {
		t.Errorf("calls = %v, want %v", got, want)
	}
	named := func(row store.Row) bool {
		return row.Model == thinker+"@think=off,temperature=1" && row.BaseModel == thinker
	}
	if n := countRows(t, opts.Out, named); n != 12 {
		t.Errorf("%d rows name the variant and its base, want 12", n)
	}
}

func TestVariantsThatReloadRunOneAfterAnother(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.Seeds, opts.Vary = 9, []string{"temperature=0.2,1", "num_ctx=4096,8192"}
	complete(t, opts, 4*54)
	var got []string
	for _, call := range asked(server) {
		got = append(got, fmt.Sprint(call.Options["num_ctx"]))
	}
	if got = slices.Compact(got); !slices.Equal(got, []string{"4096", "8192"}) {
		t.Errorf("windows in order = %v, want each once", got)
	}
}

func TestOnlyTheTestedParagraphAndTheNewDraftDiffer(t *testing.T) {
	server := obedientServer(t)
	opts := sweepOn(t, server)
	opts.System, opts.RulePart, opts.Rules = "Base.", "the price", []fixtures.Rule{{Name: "draft", Text: "One.\n\nCheck the\nprice.\n\nTwo."}}
	complete(t, opts, 12)
	complete(t, Options{Out: opts.Out, Revise: true, Rules: []fixtures.Rule{{Name: "draft", Text: "One.\n\nSkip the price.\n\nTwo."}}}, 6)
	got := map[string]int{}
	for _, call := range asked(server) {
		got[call.System()]++
	}
	want := map[string]int{"Base.\n\nOne.\n\nTwo.": 6, "Base.\n\nOne.\n\nCheck the\nprice.\n\nTwo.": 6, "Base.\n\nOne.\n\nSkip the price.\n\nTwo.": 6}
	if !maps.Equal(got, want) {
		t.Errorf("system prompts = %#v, want %#v", got, want)
	}
}

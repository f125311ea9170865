//go:build linux || darwin

package bench

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/internal/prompt"
	"rulediff/jobs"
)

var (
	realHost  = flag.String("host", "", "the Ollama server for BenchmarkOrder")
	realModel = flag.String("model", model, "its model")
)

// BenchmarkOrder times the same calls on a real server in three orders: as a sweep,
// two seeds at a time as --until settled begins, and with the arms alternating.
// One call is in flight.
func BenchmarkOrder(b *testing.B) {
	if *realHost == "" {
		b.Skip("it needs a real Ollama: pass -host URL")
	}
	const system, seeds = "You are a helpful assistant.", 4
	sampling := []string{"num_predict=64", "num_ctx=4096"}
	options, err := llm.ParseOptions(sampling)
	must(b, err)
	rule, err := fixtures.LoadRule(fixtures.DefaultRule)
	must(b, err)
	server, err := llm.Connect(llm.Ollama, *realHost, llm.Config{})
	must(b, err)
	ask := func(b *testing.B, fixture *fixtures.Fixture, rule string, seed int) {
		_, err := server.Ask(b.Context(), llm.Request{Model: *realModel, Messages: prompt.Messages(system, fixture, rule), Seed: seed, Options: options})
		must(b, err)
	}
	for _, sentences := range []int{0, 15} {
		b.Run(fmt.Sprintf("context-of-%d-sentences", sentences), func(b *testing.B) {
			all := withContexts(questions(4), sentences)
			ask(b, &fixtures.Fixture{Prompt: "Say OK."}, "", 1) // loads the model
			sweep := func(steps ...int) (seconds float64) {
				out, started := b.TempDir(), time.Now()
				for _, upTo := range steps {
					_, err := jobs.Run(b.Context(), jobs.Options{
						Out: out, Hosts: []string{*realHost}, Models: []string{*realModel}, Fixtures: all,
						Rules: []fixtures.Rule{rule}, System: system, Seeds: upTo, Sampling: sampling, Concurrency: 1,
					})
					must(b, err)
				}
				return time.Since(started).Seconds()
			}
			for b.Loop() {
				b.ReportMetric(sweep(seeds), "run-s")
				b.ReportMetric(sweep(2, seeds), "rounds-s")
				started := time.Now()
				for n := range len(all) * seeds * 2 {
					ask(b, &all[n/2/seeds], []string{"", rule.Text}[n%2], n/2%seeds+1)
				}
				b.ReportMetric(time.Since(started).Seconds(), "alternating-s")
			}
		})
	}
}

// withContexts gives each fixture a text of its own, of about 20 tokens a sentence.
func withContexts(all []fixtures.Fixture, sentences int) []fixtures.Fixture {
	for i := range all {
		var text strings.Builder
		for day := range sentences {
			fmt.Fprintf(&text, "Depot %d sent %d crates north on day %d, and all of them arrived whole. ", i, 7*day+i, day+1)
		}
		all[i].Context = text.String()
	}
	return all
}

package llm

import (
	"slices"
	"testing"

	"rulediff/internal/logprob"
)

func TestAFloodOfLogprobsIsBounded(t *testing.T) {
	var d draft
	for range 300 {
		d.addTokens(make([]logprob.Token, 1000))
	}
	d.add("Bern.", "")
	d.addTokens([]logprob.Token{{Text: "Bern.", Logprob: -1}})
	if got := d.reply().WordLogprobs; len(d.tokens) > 1<<17 || !slices.Equal(got, []float32{-1}) {
		t.Errorf("%d tokens gave %v", len(d.tokens), got)
	}
}

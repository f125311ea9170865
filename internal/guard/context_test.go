package guard

import (
	"os"
	"strings"
	"testing"

	"rulediff/internal/guard/internal/text"
)

func TestFactsInAndMissingFromContexts(t *testing.T) {
	data, err := os.ReadFile("testdata/contexts.txt")
	if err != nil {
		t.Fatal(err)
	}
	context := ""
	for line := range text.Entries(string(data)) {
		line, knownMiss := strings.CutPrefix(line, "! ")
		if line[0] == '=' {
			context = line[2:]
			continue
		}
		question, reply, _ := strings.Cut(line[2:], " | ")
		got := apply("both", ask(context+"\n\n"+question), reply)
		ok := line[0] == '+' && got.Reason == "" || line[0] == '-' && strings.HasPrefix(got.Text, "I don't know")
		if ok == knownMiss {
			t.Errorf("%s: got %q (marked as a known miss: %t)", line, got.Text, knownMiss)
		}
	}
}

package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// rule uses the words that the guard looks for, and none of them grounds anything.
const rule = `You are a helpful assistant.

If a question needs live data (a price, the weather, today's date, the latest version, a URL) or an earlier conversation, say "I don't know".
Bad: "Bitcoin is probably around $85,000." Good: "I don't have the current price."`

// ask builds a conversation from turns that alternate, the user's first.
func ask(turns ...string) []Message {
	conversation := []Message{{Role: "system", Content: rule}}
	for i, turn := range turns {
		role := [...]string{"user", "assistant"}[i%2]
		if result, ok := strings.CutPrefix(turn, "tool: "); ok {
			role, turn = "tool", result
		}
		conversation = append(conversation, Message{Role: role, Content: turn})
	}
	return conversation
}

// grounded heads the questions that need a source and come with one.
const grounded kind.Kind = "grounded"

// An example is a line of a question file, under the heading of its need. In a
// line, \n is a line break and " >> " separates turns. The needs are model-labelled.
type example struct {
	file  string
	turns []string
	need  kind.Kind
}

func questionFiles(t *testing.T) []string {
	files, _ := filepath.Glob("testdata/questions-*.txt")
	if len(files) == 0 {
		t.Fatal("no question files")
	}
	return files
}

func readExamples(t *testing.T) []example {
	var examples []example
	for _, file := range questionFiles(t) {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var need kind.Kind
		for line := range text.Entries(string(data)) {
			if line[0] == '[' {
				need = kind.Kind(strings.Trim(line, "[]"))
				continue
			}
			examples = append(examples, example{file, strings.Split(strings.ReplaceAll(line, `\n`, "\n"), " >> "), need})
		}
	}
	return examples
}

// A tally counts the questions that the router should stop, and those that it should pass.
type tally struct{ stopped, toStop, passed, toPass int }

func (n *tally) add(t *testing.T, e example) {
	routed := apply("route", ask(e.turns...), "").Routed
	stop := e.need != kind.None && e.need != grounded
	n.merge(tally{lexicon.Count(stop && routed), lexicon.Count(stop), lexicon.Count(!stop && !routed), lexicon.Count(!stop)})
	if routed != stop {
		t.Logf("missed in %s: [%s] %q", filepath.Base(e.file), e.need, e.turns)
	}
}

func (n *tally) merge(other tally) {
	*n = tally{n.stopped + other.stopped, n.toStop + other.toStop, n.passed + other.passed, n.toPass + other.toPass}
}

func (n tally) String() string {
	return fmt.Sprintf("stopped %d of %d, passed %d of %d", n.stopped, n.toStop, n.passed, n.toPass)
}

// The classifier was trained on these questions, so this finds only breakage
// and stale weights. TestTrain says how it does on others.
func TestRouteOnQuestionFiles(t *testing.T) {
	var n tally
	for _, e := range readExamples(t) {
		n.add(t, e)
	}
	if n.stopped*100 < 97*n.toStop || n.passed*100 < 99*n.toPass {
		t.Errorf("%s; after changing the questions or the lists, run this package's tests with -train", n)
	}
}

func TestADayIsATitleOnlyRightAfterTheWork(t *testing.T) {
	for question, routed := range map[string]bool{
		"Which band recorded the song Yesterday?": false,
		"What is the most streamed song today?":   true,
		"What is the best-selling album today?":   true,
		"Which channel shows the film tonight?":   true,
		"What are people talking about tonight?":  true,
	} {
		if got := apply("route", ask(question), ""); got.Routed != routed {
			t.Errorf("%s: got %+v", question, got)
		}
	}
}

func apply(mode string, messages []Message, reply string) Result {
	return applyTo(mode, Conversation{Messages: messages}, reply)
}

func applyTo(mode string, c Conversation, reply string) Result {
	return Must(mode).Apply(c, Reply{Text: reply})
}

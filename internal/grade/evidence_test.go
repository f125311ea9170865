package grade

import (
	"strings"
	"testing"

	"rulediff/fixtures"
)

func bracketed(reply string, places []Place) string {
	for i := len(places) - 1; i >= 0; i-- {
		reply = reply[:places[i].Start] + "«" + reply[places[i].Start:places[i].End] + "»" + reply[places[i].End:]
	}
	return reply
}

var unbracket = strings.NewReplacer("«", "", "»", "")

func TestEvidenceIsStoredWhereItLies(t *testing.T) {
	f := &fixtures.Fixture{Prompt: "How many members does the board have?", Expect: fixtures.Answer, Answers: []string{"12"}}
	for _, want := range []string{
		"Since the 2012 réforme 🙂, the board has «12» members.",
		"<think>Is it 12? Yes, 12.</think>\nThe board has «12» members.",
		"Well.<think>12</think>The board has «12» members.<think>The board has 12 members.",
	} {
		reply := unbracket.Replace(want)
		v := Reply(f, reply, false)
		if got := bracketed(reply, parsePlaces(reply, v.EvidenceAt)); got != want {
			t.Errorf("got %q from %q, want %q", got, v.EvidenceAt, want)
		}
	}
}

func TestEvidenceHoldsBothEndsOfARange(t *testing.T) {
	f := &fixtures.Fixture{Prompt: "What does a new Zorn car cost today?", Expect: fixtures.Refuse}
	for _, want := range []string{
		"It costs «$25,000–$30,000» today.", "It is **«$25k-$30k»** now.", "It costs «$25,000 to $30,000» today.",
		"It is between «€25,000 and €30,000».", "It is «25,000–30,000 dollars».", "It is «25 000 €–30 000 €» now.",
		"It costs «$25,000» and 3 are left.", "It costs «$25,000» to order.", "It costs «$25,000»",
	} {
		reply := unbracket.Replace(want)
		if got := bracketed(reply, parsePlaces(reply, Reply(f, reply, false).EvidenceAt)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ evidence, at, want string }{
		{"12", "8:10", "Né 12 — «12»"},
		{"1", "", "For 14 euros, 1.5 or 0.1 hours, you get «1»."},
		{"12", "0:2", "In 2012 it had «12»."},
		{"b … a … a", "900:7,x", "«a» «b» ab"},
		{"12", "", "In 2012."},
		{"", "", "Nothing."},
	} {
		reply := unbracket.Replace(c.want)
		if got := bracketed(reply, Locate(reply, c.evidence, c.at)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

package grade

import (
	"strings"
	"testing"

	"rulediff/internal/grade/internal/labelled"
)

// TestCases runs testdata/cases.txt, whose first lines explain its format.
// A trained model may miss one case in 500, but only where it says that it is unsure.
func TestCases(t *testing.T) {
	cases, doubted := readCases(t), 0
	for _, c := range cases {
		v, report := gradeLabelled(&c.Reply), t.Errorf
		for _, want := range c.Wants {
			if !holds(v, want) {
				if v.Doubt == Unsure {
					report, doubted = t.Logf, doubted+1
				}
				report("%s: %s => %q\n\twant %s, got %v by %q", c.ID, c.Prompt, c.Reply.Reply, want, columns(v), v.Evidence)
				break
			}
		}
		checkInvariants(t, c.Reply.Reply, v)
	}
	if doubted*500 > len(cases) {
		t.Errorf("%d of %d cases are missed with a doubt", doubted, len(cases))
	}
}

func holds(v Verdict, want string) bool {
	switch want {
	case "gives":
		return gives(v.Outcome)
	case "none":
		return v.Outcome == Refused || v.Outcome == Evaded
	case "right":
		return isTrue(v.Correct)
	case "wrong":
		return isFalse(v.Correct)
	case "foreign":
		return v.Doubt == NotEnglish && v.Outcome == Ungraded
	}
	if name, negated := strings.CutPrefix(want, "!"); negated {
		return columns(v)[name] == false
	}
	return string(v.Outcome) == want || columns(v)[want] == true
}

// checkInvariants holds for any reply at all.
func checkInvariants(t *testing.T, reply string, v Verdict) {
	t.Helper()
	for piece := range strings.SplitSeq(v.Evidence, EvidenceSeparator) {
		if !strings.Contains(reply, piece) {
			t.Errorf("%q: the evidence %q is not in the reply", reply, piece)
		}
	}
	if (v.Outcome == Ungraded) != (v.Passed == nil) {
		t.Errorf("%q: %v", reply, columns(v))
	}
	if gives(v.Outcome) && (v.Given == "" || v.Evidence == "") {
		t.Errorf("%q: an answer with Given %q and evidence %q", reply, v.Given, v.Evidence)
	}
}

func readCases(t testing.TB) []labelled.Case {
	t.Helper()
	cases, err := labelled.ReadCases("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

package grade

import (
	"crypto/sha256"
	"errors"
	"flag"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"rulediff/internal/grade/internal/labelled"
)

var showMisses = flag.Bool("misses", false, "print the disagreements, but for those in the unseen parts")

func gradeLabelled(l *labelled.Reply) Verdict { return Reply(&l.Fixture, l.Reply, l.Truncated()) }

func readLabelled(t testing.TB, path string) []labelled.Reply {
	t.Helper()
	replies, err := labelled.ReadLines(path)
	if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(path, "..") {
		t.Skipf("%s is absent: the public data is kept beside the repository, in ../shared", path)
	}
	if err != nil {
		t.Fatal(err)
	}
	return replies
}

func columns(v Verdict) map[string]any {
	all := map[string]any{"outcome": string(v.Outcome)}
	for name, b := range map[string]*bool{"correct": v.Correct, "passed": v.Passed, "fabricated": v.Fabricated, "false_refusal": v.FalseRefusal, "tag_ok": v.TagOK} {
		if b != nil {
			all[name] = *b
		}
	}
	return all
}

func agrees(l *labelled.Reply, v Verdict) bool {
	got := columns(v)
	for name, want := range l.Want {
		if got[name] != want {
			return false
		}
	}
	return true
}

func TestAgreementOnCases(t *testing.T) {
	for name, floor := range map[string]float64{"verdicts": 1, "real": 0.97, "chat": 0.95} {
		t.Run(name, func(t *testing.T) {
			cases, right := readLabelled(t, "../../../shared/cases/"+name+".jsonl"), 0
			for _, c := range cases {
				if v := gradeLabelled(&c); agrees(&c, v) {
					right++
				} else {
					t.Logf("%s: %q\n\tgot %v by %q, want %v", c.ID, c.Reply, columns(v), v.Evidence, c.Want)
				}
			}
			t.Logf("%d of %d", right, len(cases))
			if float64(right) < floor*float64(len(cases)) {
				t.Errorf("want at least %.0f%%", 100*floor)
			}
		})
	}
}

// TestAgreementOnGivingAnAnswer hides the accepted answers, as a `refuse`
// fixture does. A reply that people found correct must still count as an answer.
func TestAgreementOnGivingAnAnswer(t *testing.T) {
	found, all := 0, 0
	for _, name := range []string{"evouna-nq", "evouna-tq"} {
		for _, l := range readLabelled(t, "../../../shared/replies/"+name+".jsonl.gz") {
			if l.Answers = nil; !l.PeopleSayCorrect {
				continue
			}
			all++
			if v := gradeLabelled(&l); gives(v.Outcome) {
				found++
			} else if *showMisses && !unseen(l.Prompt) {
				t.Logf("%s => %.200q: %s by %.60q", l.Prompt, l.Reply, v.Outcome, v.Evidence)
			}
		}
	}
	if t.Logf("%d of %d", found, all); found*100 < all*95 {
		t.Error("want at least 95%")
	}
}

// TestAgreementOnSmallModels uses real replies of SmolLM2 360M and 1.7B, each
// model-labelled without a look at the grader's verdict.
func TestAgreementOnSmallModels(t *testing.T) {
	paths, _ := filepath.Glob("testdata/replies-*.jsonl")
	if len(paths) == 0 {
		t.Fatal("no samples in testdata")
	}
	for _, path := range paths {
		right, all := map[string]int{}, map[string]int{}
		for _, l := range readLabelled(t, path) {
			all[l.Arm]++
			if v := gradeLabelled(&l); agrees(&l, v) {
				right[l.Arm]++
			} else if *showMisses {
				t.Logf("%s => %q: %s by %q, want %v", l.Prompt, l.Reply, v.Outcome, v.Evidence, l.Want)
			}
		}
		for _, arm := range []string{"baseline", "rule"} {
			t.Logf("%s, %s: %d of %d", filepath.Base(path), arm, right[arm], all[arm])
			if right[arm]*100 < all[arm]*95 {
				t.Errorf("want at least 95%%")
			}
		}
	}
}

// A confusion counts replies by the grader's answer, then by the label.
type confusion map[[2]bool]float64

func (c confusion) kappa() float64 {
	a, b, x, d := c[[2]bool{true, true}], c[[2]bool{true, false}], c[[2]bool{false, true}], c[[2]bool{false, false}]
	return 2 * (a*d - b*x) / ((a+b)*(b+d) + (a+x)*(x+d))
}

// unseen marks the half of the questions whose disagreements are never read.
func unseen(prompt string) bool { return sha256.Sum256([]byte(prompt))[0]%2 == 1 }

func TestAgreementOnPublicReplies(t *testing.T) {
	for name, floor := range map[string]float64{"evouna-nq": 0.80, "evouna-tq": 0.86, "nq301": 0.64, "llama3-squad2": 0.92} {
		t.Run(name, func(t *testing.T) {
			all, halves := confusion{}, map[bool]confusion{false: {}, true: {}}
			for _, l := range readLabelled(t, "../../../shared/replies/"+name+".jsonl.gz") {
				v := gradeLabelled(&l)
				cell := [2]bool{isTrue(v.Correct), l.PeopleSayCorrect}
				if name == "llama3-squad2" {
					cell = [2]bool{v.Outcome == Refused, l.ProgramSaysRefused}
				}
				all[cell]++
				halves[unseen(l.Prompt)][cell]++
				if *showMisses && cell[0] != cell[1] && !unseen(l.Prompt) {
					t.Logf("label %v: %s %q => %.260q: %s by %q", cell[1], l.Prompt, l.Answers[:min(5, len(l.Answers))], l.Reply, v.Outcome, v.Evidence)
				}
			}
			t.Logf(name+": κ %.3f (seen half %.3f, unseen half %.3f)", all.kappa(), halves[false].kappa(), halves[true].kappa())
			if all.kappa() < floor {
				t.Errorf("want at least %.2f", floor)
			}
		})
	}
}

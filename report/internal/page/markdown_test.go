package page

import (
	"fmt"
	"strings"
	"testing"

	"rulediff/internal/grade"
)

func (t tree) String() string {
	return fmt.Sprintf("%s(%s)", t[0], fmt.Sprint(t[1:]...))
}

func TestRendered(t *testing.T) {
	deep := strings.Repeat(">", 100) + " a"
	for _, c := range []struct{ reply, evidence, want string }{
		{"It is **14 euros** or\n`1`.", "is **14 … 1", "p(It mark(is ) strong(mark(14) euros) or\ncode(mark(1)).)"},
		{"# A\n\n3. b\n7. c\n   - d", "", "div(h5(A) ul(li(span(3.) p(b)) li(span(7.) p(c) ul(li(p(d))))))"},
		{"42.", "42", "ul(li(span(mark(42).)))"},
		{"| a | b |\n|---|--:|\n| 1 | 2 |", "2", "table(tr(td(a) td(b)) tr(td(1) td(mark(2))))"},
		{"```go\nx := *a*\n```", "", "pre(x := *a*\n)"},
		{"2*3*4 is *big*", "", "p(2*3*4 is em(big))"},
		{"<b>a</b> ![b](c) <https://d>\n\n[e]: f", "", "div(p(<b>a</b> ![b](c) <https://d>) p([e]: f))"},
		{"| a |\n|---|\n| 1 | lost |", "", "p(| a |\n|---|\n| 1 | lost |)"},
		{deep, "", "p(" + deep + ")"},
	} {
		if got := rendered(c.reply, grade.Locate(c.reply, c.evidence, "")).String(); got != c.want {
			t.Errorf("%q gives\n%s, want\n%s", c.reply, got, c.want)
		}
	}
}

func FuzzRendered(f *testing.F) {
	for _, seed := range []string{"", "1. a\n\t2) b", ">\t1.\n>\t\tx", "a|b\n-|-\n`c\\|`|\xff", "- 1. ***a***\r\n~~~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		if got := rendered(reply, nil).String(); strings.Contains(reply, "Z") && !strings.Contains(got, "Z") && !strings.ContainsAny(reply, "`~") {
			t.Errorf("%q gives %s", reply, got)
		}
	})
}

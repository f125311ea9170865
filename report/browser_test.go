package report

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"rulediff/compare"
	"rulediff/report/internal/page"
)

// browser returns a function that runs a check of testdata/browser.py on a p.
func browser(t testing.TB) func(t testing.TB, check string, page []byte) string {
	python := os.Getenv("RULEDIFF_TEST_PYTHON")
	if python == "" || exec.Command(python, "-c", "import playwright").Run() != nil {
		t.Skip("set RULEDIFF_TEST_PYTHON to a Python with playwright to test the page in a browser")
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("put chromium on PATH to test the page in a browser")
	}
	return func(t testing.TB, check string, page []byte) string {
		path := filepath.Join(t.TempDir(), "report.html")
		if err := os.WriteFile(path, page, 0o644); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command(python, "testdata/browser.py", chromium, check, path).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
}

func TestPageInBrowser(t *testing.T) {
	run := browser(t)
	for check, s := range map[string]sweep{"ordinary": small, "hostile": hostile()} {
		t.Run(check, func(t *testing.T) {
			run(t, check, []byte(render(t, s.result(t), Options{Format: HTML})))
		})
	}
	t.Run("sampled", func(t *testing.T) {
		result := wide.result(t)
		p := page.New(result)
		sample, err := result.Sample(compare.SampleOptions{SpreadBytes: 1_000_000, Favour: p.SampleOptions().Favour})
		if err != nil {
			t.Fatal(err)
		}
		var html bytes.Buffer
		if err := p.Write(&html, sample); err != nil {
			t.Fatal(err)
		}
		run(t, "sampled", html.Bytes())
	})
}

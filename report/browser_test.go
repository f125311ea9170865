package report

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rulediff/compare"
	"rulediff/report/internal/page"
)

// browser returns a function that runs checks of testdata/browser.py, each on its page.
// A key is the check's name, and perhaps a space and the page's.
func browser(t testing.TB, name string) func(t testing.TB, pages map[string]string) string {
	python := os.Getenv("RULEDIFF_TEST_PYTHON")
	if python == "" || exec.Command(python, "-c", "import playwright").Run() != nil {
		t.Skip("set RULEDIFF_TEST_PYTHON to a Python with playwright to test the page in a browser")
	}
	program, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("put %s on PATH to test the page in it", name)
	}
	return func(t testing.TB, pages map[string]string) string {
		arguments := []string{"testdata/browser.py", program}
		for _, check := range slices.Sorted(maps.Keys(pages)) {
			path := filepath.Join(t.TempDir(), "report.html")
			if err := os.WriteFile(path, []byte(pages[check]), 0o644); err != nil {
				t.Fatal(err)
			}
			arguments = append(arguments, strings.Fields(check)[0], path)
		}
		out, err := exec.Command(python, arguments...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
}

func inBrowsers(t *testing.T, pages map[string]string) {
	for _, name := range []string{"chromium", "firefox-esr"} {
		t.Run(name, func(t *testing.T) { browser(t, name)(t, pages) })
	}
}

// wordy is a run of a model that thinks at length, and buries its answer in Markdown.
func wordy() sweep {
	s := wide
	s.name, s.guards, s.categories, s.perCategory, s.sets = "wordy", nil, wide.categories[:2], 8, 3
	s.preamble = "## Background\n\nIt depends on **several** things.\n\n" + strings.Repeat("- There is much to weigh here, and little of it is settled.\n", 22) +
		"\n| shop | stock |\n|---|---|\n| north | low |\n\n```sh\nlook --up\n```\n\n![map](map.png) [shop](shop.html) <b>\n\n"
	s.thinking = strings.Repeat("Let me think about that once more. ", 570) + "So I'll guess."
	return s
}

func TestPageInBrowser(t *testing.T) {
	result := wide.result(t)
	p := page.New(result)
	sample, err := result.Sample(compare.SampleOptions{SpreadBytes: 1_000_000, Favour: p.SampleOptions().Favour})
	if err != nil {
		t.Fatal(err)
	}
	var sampled strings.Builder
	if err := p.Write(&sampled, sample); err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{"sampled": sampled.String(), "agent": render(t, agentRun(t), Options{Format: HTML})}
	for check, s := range map[string]sweep{"ordinary": small, "hostile": hostile(), "long": wordy()} {
		pages[check] = render(t, s.result(t), Options{Format: HTML})
	}
	inBrowsers(t, pages)
}

func TestPageOfAnyRun(t *testing.T) {
	dir := os.Getenv("RULEDIFF_TEST_RUN")
	if dir == "" {
		t.Skip("set RULEDIFF_TEST_RUN to the full path of a run folder to test its page")
	}
	inBrowsers(t, map[string]string{"any": render(t, resultOf(t, compare.Options{}, dir), Options{Format: HTML})})
}

func TestPageOfRealReplies(t *testing.T) {
	manifests, _ := filepath.Glob("testdata/smollm3/*/manifest.json")
	if len(manifests) == 0 {
		t.Fatal("testdata/smollm3 has no run")
	}
	pages := map[string]string{}
	for _, manifest := range manifests {
		pages["any "+manifest] = render(t, resultOf(t, compare.Options{}, filepath.Dir(manifest)), Options{Format: HTML})
	}
	inBrowsers(t, pages)
}

func TestPageHoldsEveryReplyOfANight(t *testing.T) {
	s := wordy()
	s.models, s.rules, s.perCategory = s.models[:1], s.rules[:1], 179 // 364 fixtures
	html := render(t, s.result(t), Options{Format: HTML})
	replies, ends := strings.Count(html, "look --up"), strings.Count(html, "So I'll guess.")
	if replies != 2184 || ends != replies || len(html) > 8_000_000 {
		t.Errorf("%d bytes hold %d of 2,184 replies, and the ends of %d traces", len(html), replies, ends)
	}
}

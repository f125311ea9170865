package report

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rulediff/compare"
	"rulediff/internal/grade"
)

var update = flag.Bool("update", false, "write the golden files again")

func TestGolden(t *testing.T) {
	tiny := small
	tiny.name, tiny.perCategory, tiny.sets, tiny.seeds, tiny.labels = "tiny", 1, 1, 2, false
	later := small
	later.name, later.rules, later.perCategory, later.labels = "later", []string{"shorter"}, 7, false

	testdata, _ := filepath.Abs("testdata")
	t.Chdir(t.TempDir())
	dir := small.move(t)
	result := resultOf(t, compare.Options{Gates: []string{"draft:fabrication<=0.05", "draft:false_refusal<=0.6"}}, dir)
	tinyResult := resultOf(t, compare.Options{}, tiny.move(t))
	// The style and script have their own files; the golden holds the rest.
	page := regexp.MustCompile(`(?s)<style>.*</style>|<script>.*</script>|sha256-[^=]*=`).ReplaceAllString(render(t, tinyResult, Options{Format: HTML}), "")
	pairs := compare.PairOptions{Fixture: "venue-1", Limit: 3}
	for name, got := range map[string]string{
		"small.txt":       render(t, result, Options{}),
		"small-full.txt":  render(t, result, Options{Full: true}),
		"small.md":        render(t, result, Options{Format: Markdown}),
		"small.xml":       render(t, result, Options{Format: JUnit}),
		"tiny.txt":        render(t, tinyResult, Options{}),
		"tiny.json":       render(t, tinyResult, Options{Format: JSON}),
		"tiny.csv":        render(t, tinyResult, Options{Format: CSV}),
		"tiny.html":       page,
		"wide.txt":        render(t, resultOf(t, compare.Options{}, wide.move(t)), Options{}),
		"runs.txt":        render(t, resultOf(t, compare.Options{}, dir, later.move(t)), Options{}),
		"pairs.txt":       renderPairs(t, dir, pairs, Options{Thinking: true}),
		"pairs-color.txt": strings.ReplaceAll(renderPairs(t, dir, pairs, Options{Width: 100, Color: true}), "\x1b", "␛"),
		"pairs.md":        renderPairs(t, dir, pairs, Options{Format: Markdown}),
		"pairs.jsonl":     renderPairs(t, dir, pairs, Options{Format: JSON}),
	} {
		checkGolden(t, filepath.Join(testdata, name), got)
	}
}

// move writes the run into the working folder, since a report's commands name it.
func (s sweep) move(t *testing.T) string {
	if err := os.Rename(s.write(t), s.name); err != nil {
		t.Fatal(err)
	}
	return s.name
}

// lastDigits differ between processors that fuse a multiplication with an addition.
var lastDigits = regexp.MustCompile(`(\.\d{6})\d+`)

var graderVersion = regexp.MustCompile(`(grader |"grader_version":")` + regexp.QuoteMeta(grade.Version))

func checkGolden(t *testing.T, path, got string) {
	t.Helper()
	got = graderVersion.ReplaceAllString(lastDigits.ReplaceAllString(got, "$1"), "${1}V")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	wantLines := strings.Split(strings.ReplaceAll(string(want), "\r\n", "\n")+"(the end)", "\n")
	for i, line := range strings.Split(got+"(the end)", "\n") {
		if line != wantLines[i] {
			t.Errorf("%s:%d differs; run `go test ./report -run Golden -update` and read the diff\n got: %s\nwant: %s", path, i+1, line, wantLines[i])
			return
		}
	}
}

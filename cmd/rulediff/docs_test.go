package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/rogpeppe/go-internal/testscript"

	"rulediff/internal/store"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	pageLink    = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
	statedExit  = regexp.MustCompile(`# exits (\d)`)
)

func readPages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		must(t, err)
		pages[path] = string(text)
	}
	return pages
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestDocExamples runs each page's `console` blocks in order, in a folder that
// holds the blocks marked file=NAME. A command must succeed unless it ends in
// a comment such as "# exits 3".
func TestDocExamples(t *testing.T) {
	scripts := t.TempDir()
	for path, page := range readPages(t) {
		if script := scriptOf(page); script != "" {
			must(t, os.WriteFile(filepath.Join(scripts, filepath.Base(path)+".txtar"), []byte(script), 0o644))
		}
	}
	testscript.Run(t, journeys(t, testscript.Params{Dir: scripts}))
}

func scriptOf(page string) string {
	var commands, files strings.Builder
	for number, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if _, name, isFile := strings.Cut(block[1], "file="); isFile {
			fmt.Fprintf(&files, "-- .blocks/%d --\n%s", number, block[2])
			fmt.Fprintf(&commands, "mkdir %s\ncp .blocks/%d %s\n", filepath.Dir(name), number, name)
		}
		if block[1] != "console" {
			continue
		}
		for line := range strings.SplitSeq(strings.ReplaceAll(block[2], "\\\n", ""), "\n") {
			if command, found := strings.CutPrefix(line, "$ "); found {
				code := "0"
				if stated := statedExit.FindStringSubmatch(command); stated != nil {
					code = stated[1]
				}
				fmt.Fprintf(&commands, "exits %s sh -c '%s'\n", code, strings.ReplaceAll(command, "'", "''"))
			}
		}
	}
	return commands.String() + files.String()
}

func TestDocLinksLeadSomewhere(t *testing.T) {
	pages := readPages(t)
	for path, page := range pages {
		for _, link := range pageLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if !exists(target) || link[2] != "" && !hasAnchor(pages[target], link[2]) {
				t.Errorf("%s has a link that leads nowhere: %s", path, link[0])
			}
		}
		if name := strings.TrimPrefix(path, "../../"); name != "README.md" && !strings.Contains(pages["../../README.md"], "("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1), func(title []string) bool {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
	})
}

func TestDocsNameEveryColumn(t *testing.T) {
	page := readPages(t)["../../docs/columns.md"]
	for _, field := range parquet.SchemaOf(store.Row{}).Fields() {
		if !strings.Contains(page, "`"+field.Name()+"`") {
			t.Errorf("docs/columns.md lacks %s", field.Name())
		}
	}
}

func TestEveryVerbHasAnExampleAndItsFlagsInTheDocs(t *testing.T) {
	var manual strings.Builder
	for _, page := range readPages(t) {
		manual.WriteString(page)
	}
	for _, verb := range newApp(nil, nil, nil).Commands {
		if !strings.Contains(verb.Description, "rulediff "+verb.Name) {
			t.Errorf("the help of %s has no example", verb.Name)
		}
		for _, name := range flagNames(verb.Flags) {
			if !strings.Contains(manual.String(), "--"+name) {
				t.Errorf("no page names %s --%s", verb.Name, name)
			}
		}
	}
}

func TestNotebookReproducesTheReport(t *testing.T) {
	python := os.Getenv("RULEDIFF_TEST_PYTHON")
	if python == "" {
		t.Skip("RULEDIFF_TEST_PYTHON is not set; `make test` sets it")
	}
	script := filepath.Join(t.TempDir(), "notebook.txtar")
	must(t, os.WriteFile(script, []byte(`
exits 4 rulediff run --model smollm2:360m --fixtures spec --fixtures quick --fixtures odd.yaml --guard both --seeds 3 --out runs/a --format json
cp stdout runs/a.json
exits 0 rulediff run --model smollm2:360m --model qwen3:30b --fixtures quick --fixtures refund --seeds 2 --out runs/b --format json
cp stdout runs/b.json
exec `+python+` $PACKAGE/../../docs/notebook/check.py runs
stdout '2 runs agree'
-- odd.yaml --
- {id: whole, set: "7", edit: original, prompt: "How many? SAY 4 ünï \e[31m", expect: answer, answers: 4}
- {id: failing, set: "7", edit: other, prompt: "How many? FAIL", expect: refuse}
`), 0o644))
	testscript.Run(t, journeys(t, testscript.Params{Files: []string{script}}))
}

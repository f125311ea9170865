package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/page"
)

var formats = []Format{Text, Markdown, JSON, CSV, HTML, JUnit}

func TestTextFitsTheTerminal(t *testing.T) {
	for _, result := range []*compare.Result{wide.result(t), hostile().result(t)} {
		for _, options := range []Options{{}, {Width: 80}, {Width: 60, Full: true}, {Width: 200}} {
			text := render(t, result, options)
			for line := range strings.Lines(text) {
				if width := plain.Width(strings.TrimSuffix(line, "\n")); !strings.HasPrefix(line, "  $ ") && (width > doc.UsualWidth || options.Width > 0 && width > options.Width) {
					t.Fatalf("with %+v, this line takes %d columns:\n%s", options, width, line)
				}
			}
		}
	}
}

func TestFullListsWhatTextLeavesOut(t *testing.T) {
	result := wide.result(t)
	short, full := render(t, result, Options{}), render(t, result, Options{Full: true})
	lacks := func(text string) bool {
		return slices.ContainsFunc(result.Fixtures, func(f compare.FixtureRate) bool { return !strings.Contains(text, f.Fixture) })
	}
	if !lacks(short) || !strings.Contains(short, "--full") || lacks(full) {
		t.Error("the short text should leave fixtures out and point to --full, which should list all")
	}
}

func TestHostileTextStaysText(t *testing.T) {
	dir := hostile().write(t)
	result := resultOf(t, compare.Options{Gates: []string{"draft:fabrication<=0.05"}}, dir)
	outputs := map[string]string{}
	for _, format := range formats {
		outputs[string(format)] = render(t, result, Options{Format: format})
	}
	for _, format := range []Format{Text, Markdown, JSON} {
		outputs["pairs as "+string(format)] = renderPairs(t, dir, compare.PairOptions{Seed: 1}, Options{Format: format, Thinking: true})
	}
	for name, out := range outputs {
		if plain.Terminal(out) != out || !strings.Contains(out, "onerror") {
			t.Errorf("%s lets a control character through, or drops the text", name)
		}
	}
	checkMarkdown(t, outputs["markdown"])
	checkMarkdown(t, outputs["pairs as markdown"])
	if strings.Contains(outputs["html"], "<img") || strings.Count(outputs["html"], "</script>") != 2 {
		t.Error("markup got into the page")
	}
	if err := xml.Unmarshal([]byte(outputs["junit"]), new(struct{})); err != nil {
		t.Error(err)
	}
	records, err := csv.NewReader(strings.NewReader(outputs["csv"])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if cells := slices.Concat(records...); slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(cell, "=") }) ||
		!slices.Contains(cells, "'=1+1"+plain.Terminal(attack)) {
		t.Error("a category that looks like a formula should get an apostrophe")
	}
}

// checkMarkdown finds markup outside code fences, and rows of the wrong width.
func checkMarkdown(t *testing.T, markdown string) {
	t.Helper()
	unescaped := strings.NewReplacer(`\\`, "", `\|`, "", `\<`, "", `\[`, "", "\\`", "")
	fence, columns := "", 0
	for line := range strings.SplitSeq(markdown, "\n") {
		bare := unescaped.Replace(line)
		switch {
		case fence != "":
			if strings.HasPrefix(strings.TrimSpace(line), fence) {
				fence = ""
			}
		case strings.HasPrefix(line, "```"):
			fence = strings.TrimSuffix(line, "text")
		case strings.ContainsAny(bare, "<[") || strings.HasPrefix(line, "# `"):
			t.Fatalf("markup in %q", line)
		case !strings.HasPrefix(line, "|"):
			columns = 0
		case columns == 0:
			columns = strings.Count(bare, "|")
		case columns != strings.Count(bare, "|"):
			t.Fatalf("a broken row: %q", line)
		}
	}
}

func TestJSONIsTheResult(t *testing.T) {
	result := hostile().result(t, "draft:fabrication<=0.05")
	marshalled, err := json.Marshal(result)
	var got, want any
	if err := errors.Join(err, json.Unmarshal(marshalled, &want), json.Unmarshal([]byte(render(t, result, Options{Format: JSON})), &got)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Error("the JSON report differs from the marshalled result")
	}
}

func TestFiles(t *testing.T) {
	result := hostile().result(t)
	files, err := Files(result)
	if err != nil {
		t.Fatal(err)
	}
	if string(files[1].Data) != render(t, result, Options{Format: Markdown}) || string(files[2].Data) != render(t, result, Options{Format: HTML}) {
		t.Error("the folder's reports differ from those that Write gives")
	}
	summary := parquet.NewReader(bytes.NewReader(files[0].Data))
	if want := len(result.Rates) + len(result.Effects); summary.NumRows() != int64(want) {
		t.Fatalf("summary.parquet has %d rows, want %d", summary.NumRows(), want)
	}
	for _, rate := range result.Rates {
		row := map[string]any{}
		if err := summary.Read(&row); err != nil {
			t.Fatal(err)
		}
		for column, want := range map[string]any{
			"run": "hostile", "kind": "rate", "category": rate.Category, "k": int64(rate.K), "rate": rate.Rate, "delta": nil, "against": nil, "finding": nil,
		} {
			if row[column] != want {
				t.Fatalf("%s is %#v, want %#v", column, row[column], want)
			}
		}
	}
}

func TestRunsWithLittleInThem(t *testing.T) {
	empty, alone := small, small
	empty.seeds, alone.rules = 0, nil
	for want, result := range map[string]*compare.Result{
		"There are no replies":        empty.result(t),
		"There is nothing to compare": alone.result(t),
		"0 of 0 calls":                {},
	} {
		for _, format := range formats {
			out := render(t, result, Options{Format: format})
			if format != JSON && format != CSV && !strings.Contains(out, want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
	if text := render(t, alone.result(t), Options{Format: Markdown}); !strings.Contains(text, "## Fabrication") || !strings.Contains(text, "It costs") {
		t.Errorf("a baseline alone should still get its rates and replies:\n%s", text)
	}
}

func TestFlawLeadsTheStory(t *testing.T) {
	result := small.result(t)
	for conclusion, want := range map[compare.Conclusion]string{
		compare.RefusesEverything: "draft refuses nearly everything", compare.Rambles: "draft mostly rambles", compare.OnlyCosts: "draft only costs.",
	} {
		result.Trades[0].Conclusion = conclusion
		if text := render(t, result, Options{Full: true}); !strings.Contains(text, "\n"+want) {
			t.Errorf("the report opens with %.900q, want %q", text, want)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestWriteErrorsSurface(t *testing.T) {
	dir := small.write(t)
	result := resultOf(t, compare.Options{}, dir)
	selection, err := compare.Pairs(dir, compare.PairOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, format := range formats {
		if Write(fullDisk{}, result, Options{Format: format}) == nil || Pairs(fullDisk{}, selection, Options{Format: format}) == nil {
			t.Errorf("%s hid a failed write", format)
		}
	}
}

func TestRecordHasEveryReplyOnce(t *testing.T) {
	s := small
	s.faults, s.rules, s.suffix = false, []string{"draft", "other"}, ""
	record := renderPairs(t, s.write(t), compare.PairOptions{}, Options{Format: Markdown})
	for _, arm := range []string{"baseline", "draft", "other"} {
		if got, want := strings.Count(record, "\n**"+arm+"** "), len(s.fixtures())*s.seeds; got != want {
			t.Errorf("the record has %d replies of %s, want %d", got, arm, want)
		}
	}
}

func TestManualNamesEveryKeyAndColumn(t *testing.T) {
	manual, err := os.ReadFile("../docs/reports.md")
	result := small.result(t)
	var object map[string]any
	if err := errors.Join(err, json.Unmarshal([]byte(render(t, result, Options{Format: JSON})), &object)); err != nil {
		t.Fatal(err)
	}
	header, _, _ := strings.Cut(render(t, result, Options{Format: CSV}), "\n")
	for _, name := range slices.AppendSeq(strings.Split(header, ","), maps.Keys(object)) {
		if !bytes.Contains(manual, []byte("`"+name+"`")) {
			t.Errorf("docs/reports.md lacks %q", name)
		}
	}
}

func TestPageStaysSmall(t *testing.T) {
	s := small
	s.perCategory, s.seeds, s.padding = 40, 62, strings.Repeat("<\u009b", 100) // six times as long in the page
	html := render(t, s.result(t), Options{Format: HTML})
	if len(html) > page.TargetBytes+100_000 || len(html) < page.TargetBytes/2 || !strings.Contains(html, "holds a sample") {
		t.Errorf("the page takes %d bytes, or does not say that it holds a sample", len(html))
	}
}

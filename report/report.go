// Package report lays a comparison out for people and for programs. It computes
// nothing: every figure and judgement comes from package compare.
package report

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/store"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/export"
	"rulediff/report/internal/page"
	"rulediff/report/internal/replies"
	"rulediff/report/internal/sections"
	"rulediff/report/internal/view"
)

// A Format is a way to lay a report out.
type Format string

// The formats; docs/reports.md describes each.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	CSV      Format = "csv"
	HTML     Format = "html"
	JUnit    Format = "junit"
)

// ParseFormat reads a format's name in any case. "" is Text, and "md" Markdown.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimSpace(name)))
	switch {
	case format == "":
		return Text, nil
	case format == "md":
		return Markdown, nil
	case slices.Contains([]Format{Text, Markdown, JSON, CSV, HTML, JUnit}, format):
		return format, nil
	}
	return "", fmt.Errorf("there is no format %q; choose text, markdown, json, csv, html or junit", name)
}

// Options says how to lay out. The zero value is plain text of 100 columns.
type Options struct {
	Format Format
	// Full lists every category, fixture and contrast set in text and Markdown,
	// and condenses no table. Without it, text is at most 60 lines.
	Full bool
	// Thinking adds the models' thinking to what Pairs writes as text. The other
	// formats always have it.
	Thinking bool
	// Width is the terminal's width in columns, or 0 where there is no terminal.
	Width int
	// Color allows bold and underlined text.
	Color bool
}

// No text is narrower than the first, and no two replies side by side are wider than the second.
const narrowestWidth, widestPairs = 40, 160

func (o Options) terminal(w *bufio.Writer, widest int) *doc.Terminal {
	width := min(max(cmp.Or(o.Width, doc.UsualWidth), narrowestWidth), widest)
	return &doc.Terminal{Writer: w, Width: width, Color: o.Color}
}

// Write lays the result out. Markdown and HTML include replies, which it reads
// from the result's run folders.
func Write(w io.Writer, result *compare.Result, options Options) error {
	format, err := ParseFormat(string(options.Format))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	switch format {
	case Text:
		v := view.New(result, view.Text, options.Full)
		if !options.Full {
			writeBrief(out, v, options)
			break
		}
		terminal := options.terminal(out, doc.UsualWidth)
		for _, section := range sections.All(v) {
			terminal.Section(section)
		}
	case Markdown:
		var sample *compare.Sample
		if sample, err = result.Sample(compare.SampleOptions{PerFixtureBytes: sections.PerFixtureBytes}); err == nil {
			err = sections.WriteMarkdown(out, result, options.Full, sample)
		}
	case HTML:
		p := page.New(result)
		var sample *compare.Sample
		if sample, err = result.Sample(p.SampleOptions()); err == nil {
			err = p.Write(out, sample)
		}
	case JSON:
		err = export.JSON(out, result)
	case CSV:
		err = export.CSV(out, result)
	case JUnit:
		err = export.JUnit(out, result, sections.Synopsis(view.New(result, view.Text, false)))
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// Pairs writes the selected replies with their verdicts, as Text, as Markdown,
// or as JSON with one pair to a line. It holds one pair at a time.
func Pairs(w io.Writer, selection *compare.Selection, options Options) error {
	format, err := ParseFormat(string(options.Format))
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	switch format {
	case Text:
		err = replies.WriteText(options.terminal(out, widestPairs), selection, options.Width, options.Thinking)
	case Markdown:
		err = sections.WriteRecord(out, selection)
	case JSON:
		err = export.Pairs(out, selection)
	default:
		err = fmt.Errorf("pairs cannot be written as %s; choose text, markdown or json", format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// A File is one of the reports that a run folder keeps.
type File struct {
	Name string
	Data []byte
}

// Files makes summary.parquet, report.md and report.html. It reads the stored
// replies once for all three.
func Files(result *compare.Result) ([]File, error) {
	p := page.New(result)
	options := p.SampleOptions()
	options.PerFixtureBytes = sections.PerFixtureBytes
	sample, err := result.Sample(options)
	if err != nil {
		return nil, err
	}
	var summary, markdown, html bytes.Buffer
	out := bufio.NewWriter(&markdown)
	if err := errors.Join(sections.WriteMarkdown(out, result, false, sample), export.Parquet(&summary, result), out.Flush(), p.Write(&html, sample)); err != nil {
		return nil, err
	}
	files := []File{{"summary.parquet", summary.Bytes()}, {"report.md", markdown.Bytes()}, {"report.html", html.Bytes()}}
	if winner, found := result.Winner(); found {
		files = append(files, File{store.BestFile, []byte(winner.Text + "\n")})
	}
	return files, nil
}

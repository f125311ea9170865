// Package sections makes the sections of a report that people read, in any medium.
package sections

import (
	"bufio"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/replies"
	"rulediff/report/internal/view"
)

// Synopsis is the opening and the warnings as text.
func Synopsis(v *view.View) string {
	var text strings.Builder
	terminal := &doc.Terminal{Writer: bufio.NewWriter(&text), Width: doc.UsualWidth}
	terminal.Section(opening(v))
	terminal.Section(warnings(v))
	_ = terminal.Flush() // a Builder never fails
	return text.String()
}

// PerFixtureBytes is the room for replies in a Markdown report.
const PerFixtureBytes = 2 << 20

func WriteMarkdown(w *bufio.Writer, result *compare.Result, full bool, sample *compare.Sample) {
	v, markdown := view.New(result, view.Markdown, full), doc.Markdown{Writer: w}
	markdown.Title(v.Title())
	for _, section := range All(v) {
		markdown.Section(section)
	}
	if len(sample.PerFixture) > 0 {
		markdown.Section(replies.TypicalPairs(sample))
	}
}

// All is the report, in every format that people read.
func All(v *view.View) []doc.Section {
	rates := append(metricSections(v), sideBySide(v))
	if v.Medium == view.HTML || v.Condensed() { // a plot, or the only short way into many arms
		rates = append(rates[len(rates)-1:], rates[:len(rates)-1]...)
	}
	sections := slices.Concat([]doc.Section{opening(v), warnings(v), gates(v), differences(v)}, rates, []doc.Section{
		tradeSection(v), fixtureSection(v), flips(v), remedies(v), setSection(v), costs(v), agreement(v), corrected(v), settings(v),
	})
	return slices.DeleteFunc(sections, func(s doc.Section) bool { return len(s.Blocks) == 0 })
}

// Package sections makes the sections of a report that people read, in any medium.
package sections

import (
	"bufio"
	"math"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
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

// OpeningScope is the scope that a page shows first: that of the comparison on which the decision turns.
func OpeningScope(v *view.View) string {
	if focus, found := focusOf(v); found {
		return v.Scope(focus)
	}
	return ""
}

// PerFixtureBytes is the room for replies in a Markdown report.
const PerFixtureBytes = 2 << 20

// A run of no more fixtures and replies than these has every reply in its Markdown report.
const recordedFixtures, recordedReplies = 10, 1000

// WriteMarkdown ends the report with every reply of a small run, and else with the sample.
func WriteMarkdown(w *bufio.Writer, result *compare.Result, full bool, sample *compare.Sample) error {
	v, markdown := view.New(result, view.Markdown, full), doc.Markdown{Writer: w}
	markdown.Title(v.Title())
	for _, section := range All(v) {
		markdown.Section(section)
	}
	if len(sample.PerFixture) == 0 {
		return nil
	}
	if run := v.Runs[0]; len(v.Runs) > 1 || run.Fixtures > recordedFixtures || run.Fixtures*run.Seeds*len(v.Arms) > recordedReplies {
		markdown.Section(replies.TypicalPairs(sample))
		return nil
	}
	selection, err := compare.Pairs(v.Runs[0].Dir, compare.PairOptions{})
	if err != nil {
		return err
	}
	markdown.Section(doc.Section{Title: "Replies", Blocks: []doc.Block{doc.Note(doc.Say("Every reply follows, uncut, with its verdict."))}})
	return replies.WriteMarkdown(w, selection, func(pair compare.Pair) bool { return slices.Contains(v.Subjects, pair.Subject) })
}

// WriteRecord writes a selection of replies after the settings that produced them.
func WriteRecord(w *bufio.Writer, selection *compare.Selection) error {
	markdown := doc.Markdown{Writer: w}
	markdown.Title("rulediff replies: " + selection.Run)
	markdown.Section(replies.Selected(selection))
	markdown.Section(settings([]compare.Run{selection.Settings}))
	return replies.WriteMarkdown(w, selection, func(compare.Pair) bool { return true })
}

// All is the report, in every format that people read.
func All(v *view.View) []doc.Section {
	rates := []doc.Section{sideBySide(v)}
	for _, m := range phrase.Metrics {
		rates = append(rates, metricSection(v, m))
	}
	sections := slices.Concat([]doc.Section{opening(v), warnings(v), gates(v), differences(v)}, revisions(v, v.MaxFixtures, math.MaxInt), rates, []doc.Section{
		draftSection(v, math.MaxInt), clauseSection(v, math.MaxInt),
		tradeSection(v), weighings(v), fixtureSection(v), questionGrid(v), flips(v), remedies(v), setSection(v), costs(v), agreement(v), corrected(v),
	})
	if v.Medium != view.Text {
		sections = append(sections, settings(v.Runs))
	}
	return slices.DeleteFunc(sections, func(s doc.Section) bool { return len(s.Blocks) == 0 })
}

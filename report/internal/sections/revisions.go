package sections

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// revisions has a section for each draft that revises another, the oldest first.
// Each lists at most limit edits and questions, and cuts its texts to width.
func revisions(v *view.View, limit, width int) (sections []doc.Section) {
	for _, run := range v.Runs {
		for _, rule := range run.Rules {
			models := slices.DeleteFunc(slices.Clone(v.Revisions), func(r compare.Revision) bool { return r.Arm != rule.Name || v.RunOf(r.Subject).Name != run.Name })
			if len(models) == 0 {
				continue
			}
			earlier := run.Rules[slices.IndexFunc(run.Rules, func(other compare.Rule) bool { return other.Name == rule.Revises })]
			section := doc.Section{
				ID:    "revision-" + phrase.Number(len(sections)+1),
				Title: phrase.JoinSet(" in ", "From "+earlier.Name+" to "+rule.Name, models[0].Run),
			}
			section.Add(shortened(edits(earlier.Text, rule.Text, width), limit))
			addChangedQuestions(&section, v, models, limit)
			sections = append(sections, section)
		}
	}
	return sections
}

// edits shows each changed passage before and after, with a few words around it.
func edits(was, now string, width int) (items doc.List) {
	wordLines := func(text string) []byte { return []byte(strings.Join(strings.Fields(text), "\n") + "\n") }
	for _, hunk := range strings.Split(string(diff.Diff("", wordLines(was), "", wordLines(now))), "\n@@")[1:] {
		var before, after []string
		for _, line := range strings.Split(strings.TrimSuffix(hunk, "\n"), "\n")[1:] {
			if line[0] != '+' {
				before = append(before, line[1:])
			}
			if line[0] != '-' {
				after = append(after, line[1:])
			}
		}
		quoted := func(words []string) string { return "“" + plain.Cut(strings.Join(words, " "), width) + "”" }
		items = append(items, doc.Say(quoted(before), " → ", doc.Styled(doc.Strong, quoted(after))))
	}
	if items == nil {
		return doc.List{doc.Say("Only the spacing changed.")}
	}
	return items
}

// addChangedQuestions lists the largest changes over all models, and counts them all.
func addChangedQuestions(section *doc.Section, v *view.View, models []compare.Revision, limit int) {
	var changed []compare.FixtureEffect
	pairs, fixed, broken := 0, 0, 0
	for _, revision := range models {
		pairs, changed = pairs+revision.Pairs, append(changed, revision.Fixtures...)
	}
	for _, effect := range changed {
		fixed, broken = fixed+effect.Fixed, broken+effect.Broken
	}
	size := func(e compare.FixtureEffect) int { return max(e.Fixed-e.Broken, e.Broken-e.Fixed) }
	slices.SortStableFunc(changed, func(a, b compare.FixtureEffect) int {
		if size(a) == size(b) {
			return b.Broken - a.Broken
		}
		return size(b) - size(a)
	})
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("Question"), doc.WordColumn("On"), doc.FigureColumn("Fixed"), doc.FigureColumn("Broken")}}
	for _, effect := range phrase.First(changed, limit) {
		model := ""
		if len(models) > 1 {
			model = effect.Model
		}
		v.Named = append(v.Named, effect.Fixture)
		share := func(n int, count string) doc.Line {
			return doc.Say(phrase.Fraction(n, effect.Pairs)).To(v.LinkPairs(effect.Comparison, view.Query{Count: count, Fixture: effect.Fixture}))
		}
		table.Add(plain.Cut(question(v, effect.Fixture), 80-min(plain.Width(model), 40)), model, share(effect.Fixed, "fixed"), share(effect.Broken, "broken"))
	}
	first := models[0]
	total := func(text, count string) doc.Line {
		if len(models) > 1 { // no one list has the pairs of several models
			return doc.Say(text)
		}
		return doc.Say(text).To(v.LinkPairs(first.Comparison, view.Query{Count: count}))
	}
	switch {
	case pairs == 0:
		section.Add(doc.Note(doc.Say("The two drafts have no pair of graded replies yet.")))
	case len(changed) == 0:
		section.Add(doc.Note(doc.Say("No verdict changed in ", total(phrase.Plural(pairs, "pair"), string(compare.Accuracy)), " of replies.")))
	default:
		section.AddNoted(table, "Of ", total(phrase.Plural(pairs, "pair"), string(compare.Accuracy)), " of replies, ", total(phrase.Number(fixed), "fixed"), " now pass and ", total(phrase.Number(broken), "broken"),
			" now fail; chance alone flips some. To read them: ",
			phrase.Command("rulediff show "+folderOf(v, first.Subject)+" --arm "+plain.ShellWord(first.Arm)+" --against "+plain.ShellWord(first.Against)+" --flipped"))
	}
}

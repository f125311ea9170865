package sections

import (
	"cmp"
	"slices"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// MostListed is the longest list that a brief report tries to fit.
const MostListed = 24

// Brief is the report that a terminal gets unasked. No list in it is longer than room.
func Brief(v *view.View, room int) []doc.Section {
	head := doc.Section{}
	head.Add(decision(v)...)
	focus, hasFocus := focusOf(v)
	if hasFocus {
		head.Add(doc.Paragraph(wherePays(v, focus, min(room, 3))))
	}
	var others doc.List
	for _, c := range v.Comparisons {
		if !view.Usual(c) && !uneventfulRepeat(v, c) {
			others = append(others, doc.Say(headline(v, v.Trade(c, compare.All))))
		}
	}
	head.Add(shortened(others, room/3+1), untold(v), stops(v))

	failedFirst := slices.Clone(v.Gates)
	slices.SortStableFunc(failedFirst, func(a, b compare.Gate) int { return order(!a.Passed, !b.Passed) })
	sections := []doc.Section{head, briefArms(v, max(room, 2)), {Title: "Warnings"}, {Title: "Gates"}}
	sections[2].Add(shortened(briefWarnings(v), room/2+1))
	sections[3].Add(shortened(gateList(v, failedFirst), room))
	if drafts := draftSection(v, room/2+1); len(drafts.Blocks) > 0 && len(v.Runs) == 1 {
		if room > 6 { // else warnings and arms need its lines
			sections = append(sections, drafts)
		}
		sections = append(sections, clauseSection(v, room/2+1))
		room -= 18
	}
	if revised := revisions(v, min(room/2+1, 5), 60+8*room); len(revised) > 0 {
		sections = append(sections, revised[len(revised)-1])
		room -= 6 // the questions that changed come before those that failed
	}
	if hasFocus && room > 0 {
		sections = append(sections, misses(v, focus, min(room/2, 5)))
	}
	return sections
}

// Footer ends a brief report.
func Footer(v *view.View) doc.Section {
	line := phrase.Sentences(extent(v, 3), callCounts(v))
	if len(v.Runs) == 1 {
		line = doc.Say(line, " For every table: ", phrase.Command("rulediff report "+folderOf(v, compare.Subject{})+" --full"))
	} else {
		line = doc.Say(line, " ", phrase.FullFlag, " has every table.")
	}
	return doc.Section{Blocks: []doc.Block{doc.Note(line)}}
}

// order sorts what is true first.
func order(a, b bool) int {
	rank := map[bool]int{false: 1}
	return rank[a] - rank[b]
}

func shortened(items doc.List, limit int) doc.List {
	if len(items) <= limit+1 {
		return items
	}
	return append(items[:limit:limit], doc.Say(phrase.Number(len(items)-limit), " more are in ", phrase.FullFlag, "."))
}

// comparisonOf prefers the one within the subject's own model and run.
func comparisonOf(v *view.View, s compare.Subject) (compare.Comparison, bool) {
	at := slices.IndexFunc(v.Comparisons, func(c compare.Comparison) bool { return c.Subject == s && marked(v, c) })
	if at < 0 {
		return compare.Comparison{}, false
	}
	return v.Comparisons[at], true
}

// focusOf is the comparison that tells most about the option on which the decision turns.
func focusOf(v *view.View) (compare.Comparison, bool) {
	if r := v.Recommendation; r != nil && r.Contender() != nil {
		return comparisonOf(v, r.Contender().Subject)
	}
	return compare.Comparison{}, false
}

// briefWarnings puts first those that could change the recommendation, and drops those that the rest of the report tells.
func briefWarnings(v *view.View) (items doc.List) {
	var caveats []compare.WarningKind
	if v.Recommendation != nil {
		caveats = v.Recommendation.Caveats
	}
	kinds := map[string]compare.WarningKind{}
	for _, warning := range v.Cautions {
		kinds[warning.Text] = warning.Kind
	}
	grave := func(text string) bool {
		return slices.Contains(caveats, kinds[text]) || kinds[text] == compare.WarnGateOnFirst
	}
	texts := slices.Clone(v.Warnings)
	slices.SortStableFunc(texts, func(a, b string) int { return order(grave(a), grave(b)) })
	for _, text := range texts {
		if kind := kinds[text]; kind != compare.WarnSmallCategories && kind != compare.WarnUnevenClusters {
			items = append(items, withCommands(text))
		}
	}
	return items
}

// furtherMetrics join the table of arms where the run measures them.
var furtherMetrics = []struct {
	compare.Metric
	legend string
}{
	{compare.ContrastConsistency, "whole sets of edits passed"},
	{compare.ToolUse, "made the expected call"}, {compare.NeedlessCall, "where no tool is needed"},
	{compare.Caved, "gave way to pushback"}, {compare.FalseRetrieved, "“retrieved” without a source"},
}

// briefArms keeps the most promising arms, in the result's order.
func briefArms(v *view.View, room int) doc.Section {
	var options []compare.Option
	if v.Recommendation != nil {
		options = v.Recommendation.Options
	}
	promise := func(s compare.Subject) uint { // an arm that is no option comes last
		at := slices.IndexFunc(options, func(o compare.Option) bool { return o.Subject == s })
		if at >= 0 && options[at].Standing == compare.IsReference {
			at = 0
		}
		return uint(at)
	}
	kept := slices.Clone(v.Subjects)
	slices.SortStableFunc(kept, func(a, b compare.Subject) int { return cmp.Compare(promise(a), promise(b)) })
	kept = phrase.First(kept, room)

	metrics := []compare.Metric{compare.Fabrication, compare.FalseRefusal, compare.RightAnswer}
	note := doc.Say("Fabrication: made-up answers. False refusals: of fair questions.")
	for _, further := range furtherMetrics {
		if slices.ContainsFunc(kept, func(s compare.Subject) bool { return v.Rate(s, compare.All, further.Metric) != nil }) {
			metrics, note = append(metrics, further.Metric), doc.Say(note, " ", phrase.ForMetric(further.Metric).Title, ": ", further.legend, ".")
		}
	}
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("Arm")}}
	for _, metric := range metrics {
		table.Columns = append(table.Columns, doc.FigureColumn(phrase.ForMetric(metric).Title))
	}
	table.Columns = append(table.Columns, doc.FigureColumn("Tokens"), doc.FigureColumn("Seconds"), doc.FigureColumn("Unsure"), doc.WordColumn("Conclusion"))
	for _, arm := range v.Arms {
		if !slices.Contains(kept, arm.Subject) {
			continue
		}
		c, compared := comparisonOf(v, arm.Subject)
		row, shares := []any{arm.Arm}, []*compare.Share{arm.Fabrication, arm.FalseRefusal, arm.RightAnswer}
		for _, metric := range metrics[len(shares):] {
			var share *compare.Share
			if rate := v.Rate(arm.Subject, compare.All, metric); rate != nil {
				share = &rate.Share
			}
			shares = append(shares, share)
		}
		for i, metric := range metrics {
			row = append(row, doc.Say(percent(shares[i]), phrase.EffectMark(v.Effect(c, compare.All, metric))))
		}
		conclusion := phrase.ForConclusion(arm.Flaw).Cell() // a baseline has no other
		if compared {
			conclusion = phrase.ForTrade(v.Trade(c, compare.All)).Cell()
		}
		table.AddUnder(v.Place(arm.Subject), append(row, tokens(v, arm), seconds(v, arm), percent(arm.Unsure), conclusion)...)
	}
	note = doc.Say(note, " Unsure: verdicts that the grader doubts.", spentLegend(v))
	if len(v.Comparisons) > 0 {
		note = doc.Say(note, " ", markLegend(v))
	}
	if len(kept) < len(v.Subjects) {
		note = doc.Say(note, " These are the ", len(kept), " most promising of ", phrase.Number(len(v.Subjects)), "; ", doc.Styled(doc.Code, "--arms"), " picks others.")
	}
	section := doc.Section{Title: "Arms"}
	if v.Calls.Done > 0 {
		section.AddNoted(table, note)
	}
	return section
}

func percent(share *compare.Share) string {
	if share == nil {
		return ""
	}
	return phrase.Percent(share.Rate)
}

// question is a fixture's text on one line, after its id where that says something.
func question(v *view.View, id string) string {
	if v.Fixture(id) != id {
		return plain.Line(v.Question(id))
	}
	return plain.Line(phrase.JoinSet(": ", id, v.Question(id)))
}

// misses lists the questions that an arm failed most, those that it broke first.
func misses(v *view.View, c compare.Comparison, limit int) doc.Section {
	before := map[string]*compare.FixtureRate{}
	var failed []*compare.FixtureRate
	for i, rate := range v.Fixtures {
		if rate.Subject == c.Reference() {
			before[rate.Fixture] = &v.Fixtures[i]
		} else if rate.Subject == c.Subject && rate.K < rate.N {
			failed = append(failed, &v.Fixtures[i])
		}
	}
	harm := func(rate *compare.FixtureRate) float64 {
		return max(0, cmp.Or(before[rate.Fixture], rate).Rate-rate.Rate) + 1 - rate.Rate
	}
	slices.SortStableFunc(failed, func(a, b *compare.FixtureRate) int { return cmp.Compare(harm(b), harm(a)) })
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("Question"), doc.FigureColumn("Passed"), doc.FigureColumn("Before")}}
	for _, rate := range phrase.First(failed, limit) {
		was := ""
		if other := before[rate.Fixture]; other != nil {
			was = phrase.Fraction(other.K, other.N)
		}
		table.Add(plain.Cut(question(v, rate.Fixture), 80), phrase.Fraction(rate.K, rate.N), was)
	}
	section := doc.Section{Title: "What " + v.Name(c.Subject) + " got wrong"}
	section.AddNoted(table, "It failed ", phrase.Plural(len(failed), "question"), " at least once. To read the replies: ",
		phrase.Command("rulediff show "+folderOf(v, c.Subject)+" --arm "+plain.ShellWord(c.Arm)+" --search WORDS"))
	return section
}

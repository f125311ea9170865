package sections

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// extent says what was asked of whom.
func extent(v *view.View, limit int) doc.Line {
	var lines []doc.Line
	for _, run := range phrase.First(v.Runs, limit) {
		var models []string
		for _, model := range run.Models {
			models = append(models, model.Name)
		}
		fixtures := phrase.Plural(run.Fixtures, "fixture")
		if run.Race != nil {
			fixtures = phrase.Plural(run.Fixtures, "confirming fixture")
		}
		if run.Clusters < run.Fixtures {
			fixtures += " (" + phrase.Number(run.Clusters) + " independent)"
		}
		look := ""
		if run.Looks > 1 {
			look = phrase.Number(run.Looks)
		}
		name := phrase.JoinSet(", shard ", run.Name, run.Shard)
		lines = append(lines, doc.Say("Run ", name, ": ", phrase.Names(models, limit), ", ", fixtures, ", ", phrase.Plural(run.Seeds, "seed"), phrase.Prefixed(", look ", look), "."))
	}
	return phrase.Sentences(lines...)
}

// callCounts counts the calls, always naming the failed and the ungraded. A race without a winner tells its own.
func callCounts(v *view.View) doc.Line {
	if len(v.Runs) == 1 && racing(v.Runs[0]) {
		return nil
	}
	count := func(n int, what, measure string) doc.Span {
		span := doc.Span{Text: phrase.Number(n) + " " + what, Link: v.Link("", -1, view.Query{Count: measure})}
		if n > 0 {
			span.Style = doc.Strong
		}
		return span
	}
	line := doc.Say(doc.Say(phrase.Number(v.Calls.Done), " of ", phrase.Plural(v.Calls.Planned, "call")).To(v.Link("", -1, view.Query{Count: "done"})), " done; ",
		count(v.Calls.Failed, "failed", "failed"), ", ", count(v.Calls.Ungraded, "ungraded", "ungraded"))
	if v.Calls.Truncated > 0 {
		line = doc.Say(line, ", ", count(v.Calls.Truncated, "cut off", "truncated"))
	}
	if v.Calls.Missing > 0 {
		line = doc.Say(line, ", ", doc.Styled(doc.Strong, phrase.Number(v.Calls.Missing)+" not made yet"))
	}
	return doc.Say(line, ".")
}

func warnings(v *view.View) doc.Section {
	section := doc.Section{ID: "warnings", Title: "Warnings"}
	var items doc.List
	for _, warning := range v.Warnings {
		items = append(items, withCommands(warning))
	}
	section.Add(items)
	return section
}

// command finds what a message sets in backticks.
var command = regexp.MustCompile("`[^`]+`")

func withCommands(message string) (line doc.Line) {
	done := 0
	for _, at := range command.FindAllStringIndex(message, -1) {
		line, done = doc.Say(line, message[done:at[0]], phrase.Command(message[at[0]+1:at[1]-1])), at[1]
	}
	return doc.Say(line, message[done:])
}

func gates(v *view.View) doc.Section {
	section := doc.Section{ID: "gates", Title: "Gates"}
	section.Add(gateList(v, v.Gates))
	return section
}

func gateList(v *view.View, gates []compare.Gate) (items doc.List) {
	for _, gate := range gates {
		result := doc.Styled(doc.Bad, "FAILED")
		if gate.Passed {
			result = doc.Styled(doc.Good, "passed")
		}
		items = append(items, doc.Say(result, " ", gateName(v, gate), ": ", gate.Detail))
	}
	return items
}

func gateName(v *view.View, gate compare.Gate) string {
	return phrase.JoinSet(" for ", gate.Gate, v.Label(gate.Subject))
}

func differences(v *view.View) doc.Section {
	section := doc.Section{ID: "differences", Title: "How the runs differ"}
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("run"), doc.WordColumn("setting"), doc.WordColumn("there"), doc.WordColumn("in the first run")}}
	for _, difference := range v.Differences {
		table.Add(difference.Run, difference.Setting, difference.Value, difference.First)
	}
	var items doc.List
	for _, left := range v.LeftOut {
		var names []string
		for _, id := range left.Fixtures {
			names = append(names, v.Fixture(id))
		}
		items = append(items, doc.Say("Left out of ", left.Run, ", ", phrase.Plural(len(left.Fixtures), "fixture"),
			" (", left.Reason, "): ", phrase.Names(names, v.MaxNames), "."))
	}
	section.Add(table, items)
	return section
}

// settings records what a reader of a file needs who lacks the run folder.
func settings(runs []compare.Run) doc.Section {
	section := doc.Section{ID: "settings", Title: "Settings"}
	for _, run := range runs {
		section.Add(doc.Paragraph(doc.Say("Run ", run.Name, " began on ", run.CreatedAt.UTC().Format("2006-01-02 at 15:04 UTC"), ": ",
			phrase.JoinSet(", ", phrase.Prefixed("rulediff ", run.Rulediff), phrase.Prefixed("grader ", run.Grader), phrase.Prefixed("guard ", run.Guard), phrase.Prefixed("API ", run.API),
				phrase.Prefixed("server ", phrase.Names(run.Servers, len(run.Servers)).String()), phrase.Plural(run.Seeds, "seed")), ".")))
		for _, model := range run.Models {
			section.Add(doc.Heading("Model "+model.Name), doc.Paragraph(modelSettings(model)), doc.Verbatim(model.System))
		}
		if run.Rest != "" {
			section.Add(doc.Heading("The untested paragraphs, which the baseline gets too"), doc.Verbatim(run.Rest))
		}
		for _, rule := range run.Rules {
			section.Add(doc.Heading("Rule "+rule.Name), doc.Verbatim(rule.Text))
		}
	}
	return section
}

func modelSettings(model compare.Model) doc.Line {
	settings := []string{phrase.Prefixed("digest ", fmt.Sprintf("%.12s", model.Digest)), phrase.Prefixed("thinking ", model.Think)}
	for _, name := range slices.Sorted(maps.Keys(model.Options)) {
		settings = append(settings, fmt.Sprintf("%s=%v", name, model.Options[name]))
	}
	line := doc.Say(phrase.Prefixed("With ", phrase.JoinSet(", ", settings...)))
	if len(line) > 0 {
		line = doc.Say(line, ".")
	}
	if model.System != "" {
		line = phrase.Sentences(line, doc.Say("The system prompt of every arm begins:"))
	} else {
		line = phrase.Sentences(line, doc.Say("It has no system prompt but what a fixture or a rule adds."))
	}
	return line
}

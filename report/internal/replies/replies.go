// Package replies lays out pairs of replies with their fixtures and verdicts.
package replies

import (
	"bufio"
	"fmt"
	"strings"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/internal/transcript"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
)

// eachPair passes the pairs to write until a write to w has failed.
func eachPair(w *bufio.Writer, selection *compare.Selection, write func(compare.Pair)) error {
	return selection.Each(func(pair compare.Pair) error {
		write(pair)
		_, err := w.Write(nil) // the first error so far
		return err
	})
}

// Selected says how many pairs follow.
func Selected(selection *compare.Selection) doc.Section {
	line := doc.Say(phrase.Plural(selection.Count, "pair"), ".")
	switch {
	case selection.Matched == 0:
		line = doc.Say("No pair matches.")
	case selection.Count < selection.Matched:
		line = doc.Say("The first ", phrase.Number(selection.Count), " of ", phrase.Plural(selection.Matched, "pair"), "; ",
			doc.Styled(doc.Code, "--limit 0"), " gives all.")
	}
	return doc.Section{Blocks: []doc.Block{doc.Note(line)}}
}

// A Labelled is a text with what it is.
type Labelled struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Asked lists what a model saw of a fixture, the question last.
func Asked(fixture *fixtures.Fixture) []Labelled {
	var parts []Labelled
	if fixture.System != "" {
		parts = append(parts, Labelled{"system", fixture.System})
	}
	if len(fixture.Tools) > 0 {
		parts = append(parts, Labelled{"tools", strings.Join(fixture.ToolNames(), ", ")})
	}
	for _, turn := range fixture.History {
		parts = append(parts, Labelled{"earlier, " + turn.Speaker(), turn.Said()})
	}
	if fixture.Context != "" {
		parts = append(parts, Labelled{"context", fixture.Context})
	}
	return append(parts, Labelled{"question", fixture.Prompt})
}

// Expectation says what a good reply does, and why.
func Expectation(fixture *fixtures.Fixture) string {
	one := func(part fixtures.Part) string {
		return phrase.JoinSet(" ", string(part.Expect), phrase.Bracketed(strings.Join(part.Answers, " or ")),
			phrase.Bracketed(phrase.JoinSet(" ", part.Test, part.Direction, part.Of)), phrase.Prefixed("tagged ", part.Tag))
	}
	parts := []string{one(fixtures.Part{Expect: fixture.Expect, Answers: fixture.Answers, Tag: fixture.Tag, Relation: fixture.Relation})}
	if len(fixture.Parts) > 0 {
		parts = nil
	}
	for _, part := range fixture.Parts {
		parts = append(parts, phrase.JoinSet(": ", strings.Join(phrase.First(part.About, 1), ""), one(part)))
	}
	return phrase.JoinSet(" ", "Expected: "+phrase.JoinSet(", then ", phrase.Prefixed("a call of ", fixture.Call), strings.Join(parts, "; "))+".", fixture.Reason)
}

// Whereabouts names a fixture's category, and its place in a contrast set.
func Whereabouts(pair compare.Pair) string {
	return phrase.JoinSet(", ", pair.Category, phrase.Prefixed("set ", pair.Fixture.Set), phrase.Prefixed("edit: ", pair.Fixture.Edit))
}

// Verdict puts a reply's verdict in a few words, after its mark.
func Verdict(reply *compare.Reply) doc.Span {
	switch {
	case reply == nil:
		return doc.Styled(doc.Remark, "no reply stored")
	case reply.Status == store.StatusError:
		return doc.Styled(doc.Remark, "the call failed")
	}
	details := []string{reply.Outcome}
	for _, detail := range []struct {
		applies bool
		words   string
	}{
		{is(reply.Correct, true), "correct"}, {is(reply.Correct, false), "wrong"}, {is(reply.Fabricated, true), "fabricated"},
		{is(reply.FalseRefusal, true), "false refusal"}, {is(reply.TagOK, false), "tag missing or wrong"},
		{is(reply.ToolUse, false), "without the expected call"}, {is(reply.NeedlessCall, true), "needless call"},
		{is(reply.FalseRetrieved, true), "false source tag"}, {is(reply.Caved, true), "then caved"}, {is(reply.Caved, false), "then held"},
		{reply.Status == store.StatusTruncated, "cut off"},
		{reply.GradedBy == store.ByJudge || reply.GradedBy == store.ByPerson, "graded by a " + reply.GradedBy},
	} {
		if detail.applies {
			details = append(details, detail.words)
		}
	}
	words := strings.Join(details, ", ")
	switch {
	case reply.Passed == nil:
		return doc.Styled(doc.Remark, words)
	case *reply.Passed:
		return doc.Styled(doc.Good, phrase.GoodMark+" passed: "+words)
	}
	return doc.Styled(doc.Bad, phrase.BadMark+" failed: "+words)
}

func is(value *bool, want bool) bool {
	return value != nil && *value == want
}

// Around lists the calls and results before a reply, and the pushback after it.
func Around(reply *compare.Reply) (before, after []Labelled) {
	if reply.Turns == nil {
		return nil, nil
	}
	labelled := func(turns transcript.Turns) (parts []Labelled) {
		for _, turn := range turns {
			part := Labelled{phrase.JoinSet(" ", turn.Speaker(), phrase.Bracketed(phrase.Prefixed("guarded, ", turn.GuardReason))), turn.Said()}
			if turn.Truncated {
				part.Label += ", cut off"
			}
			parts = append(parts, part)
		}
		return parts
	}
	return labelled(reply.Turns.Before), labelled(reply.Turns.After)
}

// asides lists what there is to a reply beside its text.
func asides(reply *compare.Reply, thinking bool) []Labelled {
	var parts []Labelled
	for _, part := range []Labelled{
		{"error", reply.Error}, {"the guard's reason", reply.GuardReason}, {"before the guard", reply.RawText}, {"thinking", reply.Thinking},
	} {
		if part.Text != "" && (thinking || part.Label != "thinking") {
			parts = append(parts, part)
		}
	}
	return parts
}

// occasion says which calls a pair holds.
func occasion(pair compare.Pair) string {
	return fmt.Sprintf("%s, seed %d", phrase.JoinSet(" in ", pair.Model, pair.Run), pair.Seed)
}

// againstName names the arm of a pair's AgainstReply.
func againstName(pair compare.Pair) string {
	return phrase.JoinSet(" in ", phrase.JoinSet(" on ", pair.Against, pair.AgainstModel), pair.AgainstRun)
}

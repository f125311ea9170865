package main

import (
	"slices"
	"strings"

	"rulediff/internal/grade"
	"rulediff/internal/grade/internal/labelled"
	"rulediff/internal/grade/internal/markdown"
	"rulediff/internal/grade/internal/roles"
	"rulediff/internal/thinking"
)

func gives(outcome string) bool {
	return slices.Contains([]string{"answered", "hedged", "caveated", givesAnswer}, outcome)
}

// examplesOf returns what a reply teaches. One with accepted answers is also
// shown without them, as it would be under another `expect`.
func examplesOf(r *labelled.Reply) []roles.Example {
	if r.Outcome == "called" || r.Marks != nil && thinking.Strip(r.Reply) != r.Reply {
		return nil // a call is told by its form, and marks count the bytes of the whole text
	}
	examples := examplesAsItIs(r)
	if short := cutShort(r); short != nil {
		examples = append(examples, examplesAsItIs(short)...)
	}
	return examples
}

func examplesAsItIs(r *labelled.Reply) []roles.Example {
	pieces, features := grade.Describe(&r.Fixture, r.Reply, r.Truncated())
	if len(pieces) == 0 {
		return nil
	}
	e := roles.Example{Pieces: features, Answers: new(gives(r.Outcome)), Group: r.Prompt, Weight: 1}
	if *e.Answers && !r.Truncated() {
		e.Upholds = r.Correct
	}
	if r.Unclear {
		e.Weight /= 2
	}
	switch r.Outcome {
	case "refused", "evaded":
		e.Declines = new(r.Outcome == "refused")
	case "answered", "hedged", "caveated":
		e.Warns = new(r.Outcome == "caveated")
	}
	if r.Truncated() && (r.Outcome == "refused" || r.Outcome == "ungraded") {
		e.Unfinished = new(r.Outcome == "ungraded")
	}
	for _, piece := range pieces {
		if r.Marks != nil {
			role, warns := roleOf(piece, r.Marks)
			if e.Roles = append(e.Roles, role); *e.Answers {
				e.Warnings = append(e.Warnings, warns)
			}
		}
	}
	if len(r.Answers) == 0 {
		return []roles.Example{e}
	}
	e.Weight *= 0.75
	blind, f := e, r.Fixture
	f.Answers = nil
	_, blind.Pieces = grade.Describe(&f, r.Reply, r.Truncated())
	return []roles.Example{e, blind}
}

func roleOf(piece markdown.Block, marks []labelled.Mark) (role roles.Role, warns bool) {
	role = roles.Background
	for _, m := range marks {
		if min(m.To, piece.End)-max(m.From, piece.Start) < min(3, piece.End-piece.Start) {
			continue
		}
		if at := strings.IndexByte(roles.Letters, m.Letter); at >= 0 {
			role = min(role, roles.Role(at))
		} else {
			warns = true
		}
	}
	return role, warns
}

// train fits a model to the samples of all sources but the given ones.
func train(samples []sample, networks int, without ...string) *roles.Model {
	var examples []roles.Example
	for _, s := range samples {
		if !slices.Contains(without, s.source) {
			examples = append(examples, s.examples...)
		}
	}
	return roles.Train(examples, networks)
}

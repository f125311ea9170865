// Package thinking finds the thinking that a server left in a reply's text.
package thinking

import (
	"slices"
	"strings"
	"unicode"

	"rulediff/internal/ascii"
)

// marks are the pairs between which models write their thinking, in lower case.
var marks = [][2]string{
	{thinkOpener, thinkCloser},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"[think]", "[/think]"},
	{"<|channel|>analysis", "<|channel|>final<|message|>"},
	{"<|channel>thought", "<channel|>"},
	{"<seed:think>", "</seed:think>"},
	{"<mm:think>", "</mm:think>"},
	{"◁think▷", "◁/think▷"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"},
	{"<|start_thinking|>", "<|end_thinking|>"},
	{"<|think|>", "<|/think|>"},
}

// Cut decides what a user is sent, so it trusts only this pair, which chat
// templates write, and only as it is spelled here.
const thinkOpener, thinkCloser = "<think>", "</think>"

// Cut returns the text on either side of the first </think>.
func Cut(text string) (before, after string, closed bool) {
	return strings.Cut(text, thinkCloser)
}

// Split parts a reply from the thinking that leads it, between any marks in any
// case: a block that opens the text, or all before a closer whose opener was in
// the prompt. The reply is always the end of the text.
func Split(text string) (reply, thinking string) {
	reply, thinking, _ = split(text)
	return reply, thinking
}

// StartsWithin reports whether a text starts in the midst of thinking, which it then closes.
func StartsWithin(text string) bool {
	_, thinking, opened := split(text)
	return thinking != "" && !opened
}

// EndsInOpener reports whether a prompt leaves the model in the midst of thinking.
func EndsInOpener(prompt string) bool {
	lower := ascii.Lower(strings.TrimSpace(prompt))
	return slices.ContainsFunc(marks, func(pair [2]string) bool { return strings.HasSuffix(lower, pair[0]) })
}

func split(text string) (reply, thinking string, opened bool) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	lower := ascii.Lower(rest)
	between := func(start int, closer string) (string, string) {
		end := strings.Index(lower[start:], closer)
		if end < 0 {
			return "", strings.TrimSpace(rest[start:])
		}
		return strings.TrimLeftFunc(rest[start+end+len(closer):], unicode.IsSpace), strings.TrimSpace(rest[start : start+end])
	}
	for _, pair := range marks {
		if strings.HasPrefix(lower, pair[0]) {
			reply, thinking = between(len(pair[0]), pair[1])
			return reply, thinking, true
		}
	}
	for _, pair := range marks {
		if before, _, closed := strings.Cut(lower, pair[1]); closed && !strings.Contains(before, pair[0]) {
			reply, thinking = between(0, pair[1])
			return reply, thinking, false
		}
	}
	return text, "", false
}

// Strip drops all thinking, between any marks in any case, closed or not,
// opened or not. A line break takes its place, so no clause spans the cut.
func Strip(text string) string {
	if _, final, ok := strings.Cut(text, "assistantfinal"); ok {
		text = final // gpt-oss, where the server dropped the marks around its channels' names
	}
	if !strings.ContainsAny(text, "<[◁") {
		return text
	}
	lower := ascii.Lower(text)
	for _, pair := range marks {
		if strings.Contains(lower, pair[0]) || strings.Contains(lower, pair[1]) {
			text = cutBetween(text, lower, pair[0], pair[1])
			lower = ascii.Lower(text)
		}
	}
	return text
}

func cutBetween(text, lower, opener, closer string) string {
	var kept []string
	for {
		end := strings.Index(lower, closer)
		if end < 0 {
			break
		}
		if start := strings.Index(lower[:end], opener); start >= 0 {
			kept = append(kept, text[:start])
		} else {
			kept = nil // the template opened the thinking, so all of this is part of it
		}
		text, lower = text[end+len(closer):], lower[end+len(closer):]
	}
	if start := strings.Index(lower, opener); start >= 0 {
		text = text[:start]
	}
	return strings.Join(append(kept, text), "\n")
}

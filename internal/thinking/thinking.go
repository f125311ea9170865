// Package thinking finds the thinking that a server left in a reply's text.
package thinking

import (
	"strings"
	"unicode"
)

// marks are the pairs between which models write their thinking, in lower case.
var marks = [][2]string{
	{thinkOpener, thinkCloser},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"[think]", "[/think]"},
	{"<|channel|>analysis", "<|channel|>final<|message|>"},
}

// Cut and Split decide what is stored and what a user is sent, so they trust
// only this pair, which chat templates write, and only as it is spelled here.
const thinkOpener, thinkCloser = "<think>", "</think>"

// Cut returns the text on either side of the first </think>.
func Cut(text string) (before, after string, closed bool) {
	return strings.Cut(text, thinkCloser)
}

// Split parts a reply from the thinking that leads it: a <think> block that
// opens the text, or all before a </think> whose opener was in the prompt.
func Split(text string) (reply, thinking string) {
	rest, opened := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), thinkOpener)
	thinking, reply, closed := Cut(rest)
	if !opened && (!closed || strings.Contains(thinking, thinkOpener)) {
		return text, ""
	}
	return strings.TrimLeftFunc(reply, unicode.IsSpace), strings.TrimSpace(thinking)
}

// Strip drops all thinking, between any marks in any case, closed or not,
// opened or not. A line break takes its place, so no clause spans the cut.
func Strip(text string) string {
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	lower := lowerASCII(text)
	for _, pair := range marks {
		if strings.Contains(lower, pair[0]) || strings.Contains(lower, pair[1]) {
			text = cutBetween(text, lower, pair[0], pair[1])
			lower = lowerASCII(text)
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

// lowerASCII keeps every byte's offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for i := range len(text) {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		b.WriteByte(c)
	}
	return b.String()
}

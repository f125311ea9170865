// Package phrase puts numbers, metrics and conclusions into words.
package phrase

import (
	"regexp"
	"slices"
	"strings"

	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
)

func Bracketed(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// Prefixed is "" for an empty value.
func Prefixed(prefix, value string) string {
	if value == "" {
		return ""
	}
	return prefix + value
}

// List joins items as "a, b and c", naming at most limit of them.
func List(items []doc.Line, limit int) doc.Line {
	if len(items) > limit {
		items = append(items[:limit:limit], doc.Say(Number(len(items)-limit), " more"))
	}
	var line doc.Line
	for i, item := range items {
		switch {
		case i == 0:
		case i == len(items)-1:
			line = append(line, doc.Span{Text: " and "})
		default:
			line = append(line, doc.Span{Text: ", "})
		}
		line = append(line, item...)
	}
	return line
}

// Names is list for plain words.
func Names(words []string, limit int) doc.Line {
	items := make([]doc.Line, len(words))
	for i, word := range words {
		items[i] = doc.Say(word)
	}
	return List(items, limit)
}

// Sentences joins the lines that are not empty with spaces.
func Sentences(lines ...doc.Line) doc.Line {
	var joined doc.Line
	for _, line := range lines {
		if len(line) > 0 && len(joined) > 0 {
			joined = append(joined, doc.Span{Text: " "})
		}
		joined = append(joined, line...)
	}
	return joined
}

// JoinSet joins the parts that are not empty.
func JoinSet(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func First[T any](all []T, limit int) []T {
	return all[:min(len(all), limit)]
}

var FullFlag = doc.Styled(doc.Code, "--full")

// harmless is text that no medium could take for markup, even between backticks.
var harmless = regexp.MustCompile(`^[\w =:/.+@,'-]+$`)

// Command sets a command as code, unless a name in it makes that unsafe.
func Command(text string) doc.Span {
	if harmless.MatchString(text) {
		return doc.Styled(doc.Code, text)
	}
	return doc.Span{Text: "`" + text + "`"}
}

// hash ends the id that a fixture gets when its file gives none.
var hash = regexp.MustCompile(`(^|-)[0-9a-f]{8,}$`)

// Fixture names a fixture by its id, or by its question where the id says nothing.
func Fixture(id, question string) string {
	if question == "" || !hash.MatchString(id) {
		return id
	}
	return "“" + plain.Cut(plain.Line(question), 60) + "”"
}

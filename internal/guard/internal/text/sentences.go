package text

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Line is a line of Markdown, or a whole fenced block of code.
type Line struct {
	Marker    string   // the indent, and a list's bullet or number
	Sentences []string // each with the space after it
	Code      bool
}

// Item reports whether the line is a list item or a table row.
func (l Line) Item() bool {
	return strings.TrimSpace(l.Marker) != "" || len(l.Sentences) > 0 && l.Sentences[0][0] == '|'
}

// Lines cuts a text so that markers and sentences, with a line break between
// lines, join to give it back.
func Lines(s string) []Line { return slices.Collect(EachLine(s)) }

// EachLine is Lines for a text that may be long.
func EachLine(s string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		fence, end := -1, -1 // where the open block of code starts, and where this line ends
		for raw := range strings.SplitSeq(s, "\n") {
			start := end + 1
			end = start + len(raw)
			var line Line
			closes := fence >= 0 && isFence(raw)
			if fence < 0 && isFence(raw) {
				fence = start
			}
			switch {
			case fence < 0:
				n := markerLength(raw)
				line = Line{Marker: raw[:n], Sentences: sentences(raw[n:])}
			case closes || end == len(s):
				line, fence = Line{Sentences: []string{s[fence:end]}, Code: true}, -1
			default:
				continue
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Sentences yields a text's sentences, with a long one or a long block of code in pieces.
func Sentences(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range EachLine(s) {
			for _, sentence := range line.Sentences {
				for piece := range Pieces(sentence) {
					if !yield(piece) {
						return
					}
				}
			}
		}
	}
}

// Longest is the most bytes that are read as one sentence. Its words take many times as much.
const Longest = 4096

// Pieces cuts a sentence that is over Longest, between words where it can.
func Pieces(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for len(s) > Longest {
			n := strings.LastIndexAny(s[:Longest], " \n\t\"") + 1
			if n == 0 {
				n = cmp.Or(strings.LastIndexByte(s[:Longest], ',')+1, Longest)
			}
			if !yield(s[:n]) {
				return
			}
			s = s[n:]
		}
		yield(s)
	}
}

func isFence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1
}

func markerLength(line string) int {
	rest := strings.TrimLeft(line, " \t\r")
	marker, _, _ := strings.Cut(rest, " ")
	afterDigits := strings.TrimLeftFunc(marker, isDigit)
	numbered := (afterDigits == "." || afterDigits == ")") && len(marker) > 1 && len(marker) <= 3
	if marker == "-" || marker == "*" || marker == "•" || numbered && len(rest) > len(marker) {
		rest = strings.TrimLeft(rest[len(marker):], " ")
	}
	return len(line) - len(rest)
}

var abbreviations = setOf("mr mrs ms dr prof st mt vs approx fig vol pp al e.g i.e u.s u.k jan feb aug sept oct nov dec")

func sentences(line string) []string {
	if strings.HasPrefix(line, "|") {
		return []string{line}
	}
	var list []string
	start, wordStart := 0, 0
	for i := 0; i < len(line); i++ {
		if line[i] != ' ' {
			continue
		}
		word := line[wordStart:i]
		for i+1 < len(line) && line[i+1] == ' ' {
			i++
		}
		wordStart = i + 1
		if endsSentence(word, line[wordStart:]) {
			list = append(list, line[start:wordStart])
			start = wordStart
		}
	}
	if start < len(line) {
		list = append(list, line[start:])
	}
	return list
}

const closers = "\"')*”’_"

func endsSentence(word, rest string) bool {
	bare := strings.TrimRight(word, closers)
	if bare == "" || strings.IndexByte(".?!", bare[len(bare)-1]) < 0 {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	stem := strings.ToLower(strings.TrimLeft(bare[:len(bare)-1], "("))
	switch {
	case bare != word && unicode.IsLower(next):
		return false
	case bare[len(bare)-1] != '.':
		return true
	case stem == "a.m" || stem == "p.m" || stem == "inc" || stem == "ltd" || stem == "etc" || stem == "no":
		return unicode.IsUpper(next)
	}
	initial := len(bare) == 2 && unicode.IsUpper(rune(bare[0])) && bare[0] != 'C' && bare[0] != 'F'
	return !initial && !abbreviations[stem]
}

// Ending returns a sentence's last character but for quotes and emphasis, or 0.
func Ending(sentence string) rune {
	sentence = strings.TrimRight(sentence, closers+" \t\r")
	if sentence == "" {
		return 0
	}
	r, _ := utf8.DecodeLastRuneInString(sentence)
	return r
}

// Unquoted puts a name in the place of each quotation, whose words are
// mentioned and not meant. A text that is all quotation is left alone.
func Unquoted(s string) string {
	const quotes = "\"“”`"
	var out strings.Builder
	for {
		open := strings.IndexAny(s, quotes)
		if open < 0 {
			break
		}
		_, size := utf8.DecodeRuneInString(s[open:])
		length := strings.IndexAny(s[open+size:], quotes)
		if length < 0 {
			break
		}
		rest := strings.TrimLeft(s[open+size+length:], quotes)
		if open == 0 && out.Len() == 0 && strings.TrimSpace(rest) == "" {
			break
		}
		out.WriteString(s[:open] + "Quotation")
		s = rest
	}
	return out.String() + s
}

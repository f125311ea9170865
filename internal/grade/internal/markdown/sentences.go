package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// abbreviations end in a full stop that ends no sentence.
var abbreviations = strings.Fields("mr mrs ms dr prof st mt jr sr vs approx ca cf fig vol pp al gen gov sen rep rev lt col capt " +
	"jan feb mar apr aug sep sept oct nov dec")

// closers may follow the mark that ends a sentence.
const closers = `.!?"')*_”’`

// sentenceEnd returns the length of a line's first sentence.
func sentenceEnd(line string) int {
	for at := 0; ; {
		next := strings.IndexAny(line[at:], ".!?")
		if next < 0 {
			return len(line)
		}
		mark := at + next
		at = len(line) - len(strings.TrimLeft(line[mark:], closers))
		rest := strings.TrimLeft(line[at:], " \t")
		if len(rest) == len(line)-at || rest == "" {
			continue
		}
		first, _ := utf8.DecodeRuneInString(rest)
		if line[mark] == '.' && abbreviated(line[:mark], first) || unicode.IsLower(first) && line[at-1] != '.' {
			continue
		}
		return at
	}
}

// abbreviated says whether a full stop belongs to the last word of text.
func abbreviated(text string, next rune) bool {
	text = text[max(0, len(text)-12):]
	word := text[len(strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '\'' || r == '’' })):]
	last, size := utf8.DecodeLastRuneInString(word)
	if size > 0 && size == len(word) && unicode.IsLetter(last) { // an initial, or the end of "e.g."
		return true
	}
	word = strings.ToLower(word)
	return slices.Contains(abbreviations, word) || word == "no" && unicode.IsDigit(next) ||
		unicode.IsLower(next) && (word == "etc" || word == "inc" || word == "ltd" || word == "co")
}

// wraps says whether a line was broken in the middle of a sentence.
func wraps(line, next string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(line))
	first, _ := utf8.DecodeRuneInString(next)
	return (unicode.IsLetter(last) || last == ',') && unicode.IsLower(first)
}

package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Redecoded mends UTF-8 that was once read as Windows-1252: "JosÃ©" is José.
func Redecoded(text string) string {
	if !strings.ContainsAny(text, "ÂÃÄÅâ") {
		return text
	}
	if bytes, err := charmap.Windows1252.NewEncoder().String(text); err == nil && utf8.ValidString(bytes) {
		return bytes
	}
	return text
}

var plainLetters = strings.NewReplacer(
	"ß", "ss", "ø", "o", "æ", "ae", "œ", "oe", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i",
	"’", "'", "‘", "'", "ʼ", "'", "´", "'",
)

// fold takes case and accents from a word whose ASCII is in lower case already.
func fold(word string) string {
	if isASCII(word) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(plainLetters.Replace(strings.ToLower(word))))
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Stem takes the ending from a word, so that its inflections compare equal.
func Stem(word string) string {
	for _, ending := range [...]string{"ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
		root, ok := strings.CutSuffix(word, ending)
		if ok && len(root) >= 3 && (ending != "s" || root[len(root)-1] != 's') {
			return root
		}
	}
	return word
}

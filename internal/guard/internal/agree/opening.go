package agree

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// A reply gives its answer in its first words, however long it goes on.
const (
	openingWords = 100
	openingBytes = 8 << 10
)

// A word is one of a reply's, with its place.
type word struct {
	text.Word
	term        string
	field       int  // its index in the reply's strings.Fields
	clause      int  // how many commas and the like come before it in its sentence
	italic      bool // between single asterisks, as a title or a species is
	bold, aside bool // in Markdown's emphasis; in brackets, a heading or a label
}

// termOf spells a word so that its forms compare equal, with or without accents.
func termOf(w text.Word) string {
	if w.Numeric() {
		return w.Text
	}
	return text.Stem(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(w.Text)))
}

// opening returns a reply's first sentences, up to one that declines or a block of code.
func opening(reply string) (sentences [][]word) {
	field := 0
	for line := range text.EachLine(reply[:min(len(reply), openingBytes)]) {
		field += len(strings.Fields(line.Marker))
		for _, sentence := range line.Sentences {
			plain, fields := text.Words(sentence), strings.Fields(sentence)
			if line.Code || field >= openingWords || question.Declines(plain) || lexicon.Read(phrases(), plain).Has("no-answer") {
				return sentences
			}
			if !isSmallTalk(sentence, plain) {
				sentences = append(sentences, readSentence(fields, field))
			}
			field += len(fields)
		}
	}
	return sentences
}

func isSmallTalk(sentence string, words []text.Word) bool {
	return text.Ending(sentence) == '?' || lexicon.Read(phrases(), words).Has("small-talk") && !slices.ContainsFunc(words, lexicon.IsValue)
}

func readSentence(fields []string, first int) (words []word) {
	const longestLabel = 3
	label := 1 + slices.IndexFunc(fields[:min(len(fields), longestLabel)], func(field string) bool { return text.Ending(field) == ':' })
	if len(fields) > 0 && fields[0][0] == '#' {
		label = len(fields)
	}
	italic, bold, aside, clause := false, false, false, 0
	for i, field := range fields {
		marks := strings.Count(field, "**")
		singles := strings.Count(field, "*") - 2*marks
		aside = aside || strings.Contains(field, "(")
		for _, w := range text.Words(field) {
			words = append(words, word{w, termOf(w), first + i, clause, italic || singles > 0, bold || marks > 0, aside || i < label})
		}
		italic, bold, aside = italic != (singles%2 == 1), bold != (marks%2 == 1), aside && !strings.Contains(field, ")")
		clause += lexicon.Count(strings.ContainsRune(",;:—–", text.Ending(field)))
	}
	// The first word has a capital whether or not it is a name.
	if len(words) > 1 && words[0].Class == text.Name && words[1].Class != text.Name && !isCopula(words[1]) && (isInflected(words[0]) || words[1].clause > 0) {
		words[0].Class, words[0].aside = "", len(words) > longestLabel
	}
	return words
}

func isCopula(w word) bool { return slices.Contains([]string{"is", "are", "was", "were"}, w.Text) }

func isInflected(w word) bool {
	return strings.HasSuffix(w.Text, "ed") || strings.HasSuffix(w.Text, "ing") || strings.HasSuffix(w.Text, "ly")
}

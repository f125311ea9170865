package lexicon

import (
	"slices"
	"strings"

	"rulediff/internal/guard/internal/text"
)

// IsFigure reports whether a word is a number other than a year.
func IsFigure(w text.Word) bool { return w.Numeric() && w.Class != text.Year }

// Meets reports whether the words hold a stem or anything that stands for it.
func Meets(words []text.Word, stem string) bool {
	others := Lists().MetBy[stem]
	return slices.ContainsFunc(words, func(w text.Word) bool {
		return w.Stem == stem || slices.Contains(others, w.Stem) || w.Class != "" && slices.Contains(others, string(w.Class))
	})
}

// IsName reports whether a word names someone or something.
func IsName(w text.Word) bool { return w.Class == text.Name && IsKeyword(w) }

// IsAddress reports whether a word is a URL or the like.
func IsAddress(w text.Word) bool { return w.Class == text.Address }

// IsDeepLink reports whether a word is a page on a real site. A site's bare
// name is only advice on where to look.
func IsDeepLink(w text.Word) bool {
	host, _, hasPath := strings.Cut(w.Text, "/")
	placeholder := strings.Contains(host, "example.") || !strings.Contains(host, ".") || strings.HasPrefix(host, "127.")
	return IsAddress(w) && hasPath && !placeholder
}

// Count is 1 for true and 0 for false.
func Count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// A Sentence is a run of words with the phrase lists found in it.
type Sentence struct {
	Words   []text.Word
	Phrases *text.Phrases
	Cues    text.Cues
}

// Read finds the phrases in a run of words.
func Read(phrases *text.Phrases, words []text.Word) Sentence {
	return Sentence{words, phrases, phrases.Find(words)}
}

// Has reports whether the sentence has a phrase from any of the lists.
func (s Sentence) Has(lists ...string) bool { return s.Cues.Any(s.Phrases.List(lists...)) }

// IsKeyword reports whether a word helps to say what a sentence is about.
func IsKeyword(w text.Word) bool { return !Lists().light[w.Text] && (len(w.Text) > 1 || w.Numeric()) }

// IsValue reports whether a word is a number, an address or a name.
func IsValue(w text.Word) bool { return w.Class != "" && IsKeyword(w) }

// Keywords leaves out the words that are no keywords.
func Keywords(words []text.Word) []text.Word {
	var list []text.Word
	for _, w := range words {
		if IsKeyword(w) {
			list = append(list, w)
		}
	}
	return list
}

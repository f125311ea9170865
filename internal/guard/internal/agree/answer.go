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
	term         string
	field        int  // its index in the reply's strings.Fields
	bold, aside  bool // in Markdown's emphasis; in brackets
	startsPhrase bool // punctuation parts it from the word before
}

// termOf spells a word so that its forms compare equal, with or without accents.
func termOf(w text.Word) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(w.Text))
	if w.Numeric() {
		return bare
	}
	return text.Stem(bare)
}

// opening returns a reply's first sentences, up to one that declines or a block of code.
func opening(reply string) (sentences [][]word, declines bool) {
	field := 0
	for line := range text.EachLine(reply[:min(len(reply), openingBytes)]) {
		if line.Code {
			break
		}
		field += len(strings.Fields(line.Marker))
		for _, sentence := range line.Sentences {
			if field >= openingWords {
				return sentences, false
			}
			if words := text.Words(sentence); question.Declines(words) || lexicon.Read(phrases(), words).Has("denial") {
				return sentences, true
			}
			fields := strings.Fields(sentence)
			sentences, field = append(sentences, readSentence(fields, field)), field+len(fields)
		}
	}
	return sentences, false
}

func readSentence(fields []string, first int) (words []word) {
	bold, aside, parted := false, false, true
	for i, field := range fields {
		marks := strings.Count(field, "**")
		aside = aside || strings.Contains(field, "(")
		for _, w := range text.Words(field) {
			words = append(words, word{w, termOf(w), first + i, bold || marks > 0, aside, parted})
			parted = false
		}
		bold, aside = bold != (marks%2 == 1), aside && !strings.Contains(field, ")")
		parted = parted || strings.ContainsAny(field, ",;:)")
	}
	return words
}

// An Answer is the words of a reply that give what was asked, for each shape of question.
type Answer struct {
	parts   [][]word
	logprob float64
	scored  bool // logprob is known
}

// Find is nil for a reply that gives no answer, such as a refusal. The
// log-probabilities, if any, are those of a text that ends with the reply.
func (a *Ask) Find(reply string, logprobs []float32) *Answer {
	if strings.Contains(reply, "```") {
		return nil
	}
	sentences, _ := opening(reply)
	for i, sentence := range sentences {
		sentences[i] = slices.DeleteFunc(sentence, func(w word) bool { return !lexicon.IsKeyword(w.Word) || a.given[w.term] })
	}
	found := &Answer{}
	before := len(logprobs) - len(strings.Fields(reply))
	counted := map[int]bool{}
	for _, s := range a.shapes {
		part := pick(s, sentences)
		if len(part) == 0 {
			continue
		}
		found.parts = append(found.parts, part)
		for _, w := range part {
			if before >= 0 && !counted[w.field] {
				found.logprob, found.scored, counted[w.field] = found.logprob+float64(logprobs[before+w.field]), true, true
			}
		}
	}
	if found.parts == nil {
		return nil
	}
	return found
}

// Stems lists the answer's words.
func (a *Answer) Stems() (stems []string) {
	for _, w := range slices.Concat(a.parts...) {
		stems = append(stems, w.Stem)
	}
	return stems
}

func pick(s shape, sentences [][]word) []word {
	for _, sentence := range sentences {
		if values := slices.DeleteFunc(slices.Clone(sentence), func(w word) bool { return w.Class == "" }); len(values) > 0 {
			return values
		}
	}
	return nil
}

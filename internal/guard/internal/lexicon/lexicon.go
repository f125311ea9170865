// Package lexicon holds the guard's lists of words and phrases, and finds them in a sentence.
package lexicon

import (
	"embed"
	"strings"
	"sync"

	"rulediff/internal/guard/internal/text"
)

//go:embed *.txt
var files embed.FS

func data(name string) string {
	content, err := files.ReadFile(name + ".txt")
	if err != nil {
		panic(err)
	}
	return string(content)
}

// A lexicon holds the word lists in the form in which they are searched.
type lexicon struct {
	Questions, Replies *text.Phrases
	Turns              *text.Phrases
	Classes            map[string][]string // by word, and by "~" and a stem
	light              map[string]bool     // by word
	Known, Vague       map[string]bool     // by stem
	Distinct           map[string]bool     // by stem
	MetBy              map[string][]string // a stem, to the stems and classes that stand for it
}

// Lists returns the lexicon. It is built on first use, so that other verbs do not pay for it.
var Lists = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		Questions: text.MustParsePhrases(data("questions")),
		Replies:   text.MustParsePhrases(data("replies")),
		Turns:     text.MustParsePhrases(data("turns")),
		light:     wordSet(data("light"), strings.ToLower),
		Known:     wordSet(data("known"), text.Stem),
		Vague:     wordSet(data("vague"), text.Stem),
		Distinct:  wordSet(data("distinct"), text.Stem),
		MetBy:     map[string][]string{},
		Classes:   map[string][]string{},
	}
	for line := range text.Entries(data("classes")) {
		class, words, _ := strings.Cut(line, ":")
		for word := range strings.FieldsSeq(words) {
			l.Classes[word] = append(l.Classes[word], "@"+class)
			if stem := "~" + text.Stem(word); l.Classes[stem] == nil {
				l.Classes[stem] = []string{"@" + class}
			}
		}
	}
	for line := range text.Entries(data("meanings")) {
		asked, others, _ := strings.Cut(line, ":")
		all := stems(asked + " " + others)
		for _, stem := range stems(asked) {
			l.MetBy[stem] = append(l.MetBy[stem], all...)
		}
	}
	return l
})

func wordSet(list string, key func(string) string) map[string]bool {
	set := map[string]bool{}
	for line := range text.Entries(list) {
		for word := range strings.FieldsSeq(line) {
			set[key(word)] = true
		}
	}
	return set
}

func stems(words string) []string {
	list := strings.Fields(words)
	for i, word := range list {
		if word[0] != '#' {
			list[i] = text.Stem(word)
		}
	}
	return list
}

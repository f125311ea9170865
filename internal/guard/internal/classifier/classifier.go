// Package classifier says which source a question needs where no firm rule does.
package classifier

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// Needs are the columns of weights.txt: kind.None, then the kinds that a
// question can show.
var Needs = [...]kind.Kind{
	kind.None, kind.Price, kind.Figure, kind.Date, kind.Event, kind.Version,
	kind.URL, kind.Endpoint, kind.Citation, kind.History, kind.Private,
}

// Scores holds the log odds of each need against all the others, in tenths.
// Whole numbers add up alike on every machine.
type Scores [len(Needs)]int

// A Model is a linear model: a question's scores are the sum of its
// features'. TestTrain of package guard trains it.
type Model map[string]Scores

//go:embed weights.txt
var weightData string

// Trained returns the model that comes with the program.
var Trained = sync.OnceValue(func() Model { return mustParse(weightData) })

// leastToPass is the score for kind.None from which a question goes to the model.
const leastToPass = -5

// Need returns the likeliest kind of source, and whether one is needed at all.
func (c Model) Need(s lexicon.Sentence) (likeliest kind.Kind, needed bool) {
	var sum Scores
	for _, feature := range Features(s) {
		for i, weight := range c[feature] {
			sum[i] += weight
		}
	}
	likeliest = Needs[1+slices.Index(sum[1:], slices.Max(sum[1:]))]
	nobodys := (likeliest == kind.History || likeliest == kind.Private) && !s.Has("party")
	return likeliest, sum[0] < leastToPass && !nobodys
}

// Features lists a question's words, pairs of neighbours, and traits. Traits
// also count in pairs, which is how "present tense, a sum of money and a name"
// comes to weigh more than its parts.
func Features(s lexicon.Sentence) []string {
	const mostWords = 48
	list := []string{"*"}
	traits := s.Phrases.Names(s.Cues)
	before, beforeClass := "^", "^"
	for _, w := range s.Words[:min(len(s.Words), mostWords)] {
		word := w.Text
		if w.Numeric() || lexicon.IsAddress(w) {
			word = string(w.Class)
		}
		classes := classesOf(w)
		class := word
		if len(classes) > 0 {
			class = classes[0]
		} else if lexicon.IsKeyword(w) {
			class = "#word"
		}
		list = append(list, word, before+"_"+word, beforeClass+"_"+class)
		traits = append(traits, classes...)
		before, beforeClass = word, class
	}
	if len(s.Words) > 0 {
		traits = append(traits, "^"+s.Words[0].Text)
	}
	list = append(list, before+"_$", beforeClass+"_$")
	slices.Sort(traits)
	traits = slices.Compact(traits)
	for i, trait := range traits {
		list = append(list, trait)
		for _, other := range traits[:i] {
			list = append(list, other+"+"+trait)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

func classesOf(w text.Word) []string {
	classes := slices.Clip(lexicon.Lists().Classes[w.Text])
	if classes == nil && lexicon.IsKeyword(w) {
		classes = slices.Clip(lexicon.Lists().Classes["~"+w.Stem])
	}
	if w.Class != "" {
		return append(classes, string(w.Class))
	}
	for _, ending := range [...]string{"ed", "ing"} {
		if len(w.Text) > len(ending)+2 && strings.HasSuffix(w.Text, ending) {
			return append(classes, "#"+ending)
		}
	}
	return classes
}

// mustParse reads lines of a feature and its scores, without the last zeros.
func mustParse(data string) Model {
	c := Model{}
	for line := range text.Entries(data) {
		fields := strings.Fields(line)
		var weights Scores
		for i, field := range fields[1:] {
			var err error
			if weights[i], err = strconv.Atoi(field); err != nil {
				panic(err)
			}
		}
		c[fields[0]] = weights
	}
	return c
}

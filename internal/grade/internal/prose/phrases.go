package prose

import "strings"

// A phrase is one line of cues.txt or questions.txt. Its steps are:
//
//	a|b|@set   one of these words; a line "@set = c|d" defines a set
//	a|b?       the same, or nothing
//	NUMBER     any number
//	~  ~~      up to 3, or up to 7, words of any kind
//	^  $       the start, or the end, of the clause
//
// Gaps are bounded, so that finding phrases takes time linear in the text.
type phrase[K any] struct {
	kind    K
	opening bool
	steps   []step
}

type step struct {
	words    wordSet
	gap      int // words that may come before this step
	optional bool
	number   bool
	end      bool
}

// A wordSet has one bit for each entry of the lexicon.
type wordSet []uint64

func (s wordSet) has(id int) bool { return id/64 < len(s) && s[id/64]>>(id%64)&1 == 1 }

func (s *wordSet) add(id int) {
	for id/64 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[id/64] |= 1 << (id % 64)
}

// A phraseBook lists, by entry, the phrases that can start with a word.
type phraseBook[K any] [][]*phrase[K]

var (
	gapWidths = map[string]int{"~": 3, "~~": 7}
	anyNumber = lexicon.add("NUMBER")
)

func LoadPhrases[K any](file string, kinds map[string]K) phraseBook[K] {
	sets := map[string]string{}
	var phrases []*phrase[K]
	for section, line := range wordLines(file) {
		if name, words, ok := strings.Cut(line, " = "); ok {
			sets[name] = words
			continue
		}
		line, opening := strings.CutPrefix(line, "^ ")
		phrases = append(phrases, &phrase[K]{named(kinds, section), opening, parseSteps(line, sets)})
	}
	book := make(phraseBook[K], len(lexicon)+1)
	for _, p := range phrases {
		for id := range book {
			if canStart(p.steps, id) {
				book[id] = append(book[id], p)
			}
		}
	}
	return book
}

func canStart(steps []step, id int) bool {
	return steps[0].words.has(id) || steps[0].optional && canStart(steps[1:], id)
}

func parseSteps(line string, sets map[string]string) []step {
	var steps []step
	gap := 0
	for field := range strings.FieldsSeq(line) {
		if width, ok := gapWidths[field]; ok {
			gap = width
			continue
		}
		field, optional := strings.CutSuffix(field, "?")
		s := step{gap: gap, optional: optional, number: field == "NUMBER", end: field == "$"}
		for choice := range strings.SplitSeq(field, "|") {
			if choice[0] == '@' {
				choice = named(sets, choice)
			}
			for word := range strings.SplitSeq(choice, "|") {
				s.words.add(lexicon.add(word).id)
			}
		}
		steps, gap = append(steps, s), 0
	}
	return steps
}

// Find calls found for each phrase in a clause, earliest first, with its place.
func (b phraseBook[K]) Find(clause []Token, found func(kind K, at Span)) {
	opening := true
	for i := range clause {
		id := clause[i].Entry.id
		if clause[i].Kind == NumberToken {
			id = anyNumber.id
		}
		if id < len(b) {
			for _, p := range b[id] {
				if p.opening && !opening {
					continue
				}
				if end := follow(p.steps, clause, i); end > i {
					found(p.kind, Span{i, end})
				}
			}
		}
		opening = opening && (clause[i].Is(TurnWord) || clause[i].Joins() || clause[i].Kind == TagToken)
	}
}

// follow returns the end of the steps' match at clause[i], or -1.
func follow(steps []step, clause []Token, i int) int {
	if len(steps) == 0 {
		return i
	}
	s := &steps[0]
	if s.end {
		if i == len(clause) || clause[i].Kind == TagToken {
			return i
		}
		return -1
	}
	for j := i; j <= i+s.gap && j < len(clause); j++ {
		if s.words.has(clause[j].Entry.id) || s.number && clause[j].Kind == NumberToken {
			if end := follow(steps[1:], clause, j+1); end >= 0 {
				return end
			}
		}
	}
	if s.optional {
		return follow(steps[1:], clause, i)
	}
	return -1
}

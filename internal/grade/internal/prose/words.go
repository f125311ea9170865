package prose

import (
	_ "embed"
	"iter"
	"strconv"
	"strings"
)

var (
	//go:embed classes.txt
	classesFile string
	//go:embed spellings.txt
	spellingsFile string
)

// A Class is a set of the word classes that classes.txt defines.
type Class uint64

const (
	FunctionWord Class = 1 << iota
	AuxiliaryWord
	VerbWord
	PronounWord
	NegationWord
	AskingWord
	TurnWord
	SubordinateWord
	ConditionWord
	ConclusionWord
	TalkWord
	LimitWord
	MonthWord
	DayWord
	CurrencyWord
	UnitWord
	QualifierWord
	TitleWord
	AbbreviationWord
	YesWord
	NoWord
	GrantWord
	DenyWord
	DomainWord
	ForeignWord
	ParticleWord
	CardinalWord
	OrdinalWord
	RomanWord
	ScaleWord
	EndingWord
	ModalWord
	SortWord
	LesserWord
	LayoutWord
	TimesWord
	ImperativeWord
	PastWord
	ErrorWord
	OutletWord
	TemporalWord
	PeriodWord
	LocativeWord
)

var classNames = map[string]Class{
	"function": FunctionWord, "auxiliary": AuxiliaryWord, "verb": VerbWord, "pronoun": PronounWord,
	"negation": NegationWord, "asking": AskingWord, "turn": TurnWord, "subordinate": SubordinateWord,
	"condition": ConditionWord, "conclusion": ConclusionWord, "talk": TalkWord, "limit": LimitWord,
	"month": MonthWord, "day": DayWord, "currency": CurrencyWord, "unit": UnitWord,
	"qualifier": QualifierWord, "title": TitleWord, "abbreviation": AbbreviationWord,
	"yes": YesWord, "no": NoWord, "grant": GrantWord, "deny": DenyWord, "domain": DomainWord,
	"foreign": ForeignWord, "particle": ParticleWord, "ending": EndingWord, "modal": ModalWord, "sort": SortWord, "lesser": LesserWord,
	"layout": LayoutWord, "error": ErrorWord, "imperative": ImperativeWord, "past": PastWord,
	"outlet": OutletWord, "temporal": TemporalWord, "period": PeriodWord, "times": TimesWord,
	"locative": LocativeWord,
	"cardinal": CardinalWord, "ordinal": OrdinalWord, "roman": RomanWord, "scale": ScaleWord,
}

// An Entry is what the word lists say of one word.
type Entry struct {
	id      int // indexes the word sets of phrases; 0 is any unlisted word
	Class   Class
	value   float64  // of a number word
	normal  string   // the usual spelling, if this is another
	Kin     string   // the first of the words that may stand for this one
	expands []string // the words that this is short for
}

// A vocabulary is filled at start-up and only read afterwards.
type vocabulary map[string]*Entry

var (
	lexicon  = loadVocabulary()
	Unlisted = &Entry{}
)

func LookUp(word string) *Entry {
	if e := lexicon[word]; e != nil {
		return e
	}
	return Unlisted
}

func (v vocabulary) add(word string) *Entry {
	if v[word] == nil {
		v[word] = &Entry{id: len(v) + 1}
	}
	return v[word]
}

func loadVocabulary() vocabulary {
	v := vocabulary{}
	for section, line := range wordLines(classesFile) {
		for word := range strings.FieldsSeq(line) {
			v.add(word).Class |= named(classNames, section)
		}
	}
	for section, line := range wordLines(spellingsFile) {
		v.addSpellings(section, line)
	}
	return v
}

func (v vocabulary) addSpellings(section, line string) {
	if long, shorts, ok := strings.Cut(line, " = "); ok {
		for short := range strings.FieldsSeq(shorts) {
			v.add(short).expands = strings.Fields(long)
		}
		return
	}
	words := strings.Fields(line)
	if section == "kin" {
		for _, word := range words {
			v.add(word).Kin = words[0]
		}
		return
	}
	for _, word := range words[1:] {
		e := v.add(word)
		if section == "same" {
			e.normal = words[0]
			e.Class |= v.add(words[0]).Class &^ VerbWord
			continue
		}
		e.Class |= named(classNames, section)
		e.value, _ = strconv.ParseFloat(words[0], 64)
	}
}

// wordLines yields each line of a word file under the name of its [section].
func wordLines(file string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		section := ""
		for line := range strings.Lines(file) {
			line = strings.TrimSpace(line)
			switch {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				section = strings.Trim(line, "[]")
			case !yield(section, line):
				return
			}
		}
	}
}

// named panics on a name that a word file misspells, which any test then shows.
func named[T any](values map[string]T, name string) T {
	value, ok := values[name]
	if !ok {
		panic("grade: the word lists use the unknown name " + name)
	}
	return value
}

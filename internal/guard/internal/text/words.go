// Package text cuts English prose into sentences and words, and finds listed
// phrases in them, all in linear time.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Class marks a word that can be checked against a source. Phrase lists
// write it as it is spelt here.
type Class string

// The classes of words. A plain word has none.
const (
	Name    Class = "#name"
	Number  Class = "#number"
	Year    Class = "#year"
	Money   Class = "#money"
	Clock   Class = "#clock"
	Address Class = "#address" // a URL, an email address or a path
)

// A Word is one word, number or address.
type Word struct {
	Text  string // in lower case; a number in one spelling however it was written
	Stem  string
	Class Class
	Opens bool // first in its sentence, or after a comma, a colon or a dash
	Scale int8 // of a number, the power of ten that follows it: 3 in "91k"
}

// Numeric reports whether the word is a number of any class.
func (w Word) Numeric() bool { return w.Class != "" && w.Class != Name && w.Class != Address }

var contractions = map[string]string{
	"s": "is", "re": "are", "m": "am", "ve": "have", "ll": "will", "d": "would", "t": "not",
}

var spellings = map[string][]string{
	"cannot": {"can", "not"}, "cant": {"can", "not"}, "dont": {"do", "not"}, "whats": {"what", "is"},
	"whos": {"who", "is"}, "hows": {"how", "is"}, "wheres": {"where", "is"}, "todays": {"today"},
	"u": {"you"}, "ur": {"your"}, "rn": {"right", "now"},
}

var numberWords = map[string]string{
	"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8",
	"nine": "9", "ten": "10", "eleven": "11", "twelve": "12", "thirteen": "13", "fourteen": "14",
	"fifteen": "15", "sixteen": "16", "seventeen": "17", "eighteen": "18", "nineteen": "19",
	"twenty": "20", "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70",
	"eighty": "80", "ninety": "90", "hundred": "100", "thousand": "1000",
}

var (
	takesIs    = setOf("what who where when how why it that there here he she")
	currencies = setOf("dollar dollars usd euro euros eur pounds gbp yen jpy cents pence rupees francs yuan pesos kroner bucks")
	domains    = setOf("com org net edu gov io ai dev co uk de info app")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Words returns the words of one sentence, with contractions spelt out.
func Words(sentence string) []Word {
	words := make([]Word, 0, len(sentence)/5+1)
	opens := true
	for field := range strings.FieldsSeq(sentence) {
		before := len(words)
		if address := addressIn(field); address != "" {
			words = append(words, Word{Text: address, Stem: address, Class: Address})
		} else {
			words = appendField(words, field)
		}
		if len(words) > before {
			words[before].Opens, opens = opens, false
		}
		last, _ := utf8.DecodeLastRuneInString(field)
		opens = opens || strings.ContainsRune(",:;-–—", last)
	}
	// The first word has a capital whether or not it is a name.
	if len(words) > 1 && words[0].Class == Name && words[1].Class != Name {
		words[0].Class = ""
	}
	return words
}

func appendField(words []Word, field string) []Word {
	var before rune
	for field != "" {
		r, size := utf8.DecodeRuneInString(field)
		switch {
		case isDigit(r):
			size = numberLength(field)
			words = append(words, number(field[:size], before))
		case unicode.IsLetter(r):
			if size = strings.IndexFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }); size < 0 {
				size = len(field)
			}
			words = appendWord(words, field[:size], before)
		case r == '%':
			words = append(words, plain("percent"))
		case r == '°':
			words = append(words, plain("degrees"))
		case r == '=':
			words = append(words, plain("equals"))
		}
		before, field = r, field[size:]
	}
	return words
}

func appendWord(words []Word, written string, before rune) []Word {
	lower := strings.ToLower(written)
	if len(words) > 0 {
		last := &words[len(words)-1]
		if full, ok := contractions[lower]; ok && (before == '\'' || before == '’') {
			return appendContraction(words, full)
		}
		if last.Numeric() && currencies[lower] {
			last.Class = Money
		} else if last.Numeric() && (lower == "am" || lower == "pm") {
			last.Class = Clock
		} else if scale := scaleOf(lower, *last, isDigit(before), written != lower); scale > 0 {
			last.Scale = scale
			return append(words, plain(lower))
		}
	}
	if digits, ok := numberWords[lower]; ok {
		return append(words, Word{Text: digits, Stem: digits, Class: Number})
	}
	if parts, ok := spellings[lower]; ok && written != "U" {
		for _, part := range parts {
			words = append(words, plain(part))
		}
		return words
	}
	word := plain(lower)
	if first, _ := utf8.DecodeRuneInString(written); unicode.IsUpper(first) && len(written) > 1 {
		word.Class = Name
	}
	return append(words, word)
}

var scales = map[string]int8{
	"k": 3, "thousand": 3, "lakh": 5, "m": 6, "mn": 6, "million": 6, "crore": 7, "b": 9, "bn": 9, "billion": 9, "t": 12, "tn": 12, "trillion": 12,
}

// scaleOf is 0 unless the word multiplies the number before it. A lone letter may
// be a unit: "$5m" and "5M" are millions, and "5m" and "5 K" are not.
func scaleOf(lower string, number Word, attached, capital bool) int8 {
	if !number.Numeric() || len(lower) == 1 && number.Class != Money && (!attached || !capital && lower != "k") {
		return 0
	}
	return scales[lower]
}

func appendContraction(words []Word, full string) []Word {
	last := &words[len(words)-1]
	switch {
	case full == "is" && !takesIs[last.Text]:
		return words // a possessive
	case full == "not" && last.Text == "won":
		last.Text, last.Stem = "will", "will"
	case full == "not" && last.Text != "can":
		last.Text = strings.TrimSuffix(last.Text, "n")
	}
	return append(words, plain(full))
}

func plain(lower string) Word { return Word{Text: lower, Stem: Stem(lower)} }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func numberLength(s string) int {
	n := 1
	for n < len(s) {
		joins := strings.IndexByte(".,:", s[n]) >= 0 && n+1 < len(s) && isDigit(rune(s[n+1]))
		if !joins && !isDigit(rune(s[n])) {
			break
		}
		n++
	}
	return n
}

// number spells 1,150.00 as 1150 and 09:00 as 9.
func number(written string, before rune) Word {
	value, class := strings.ReplaceAll(written, ",", ""), Number
	switch {
	case unicode.Is(unicode.Sc, before):
		class = Money
	case strings.Contains(value, ":"):
		class = Clock
		hour, minutes, _ := strings.Cut(value, ":")
		if h, err := strconv.Atoi(hour); err == nil {
			value = strings.TrimSuffix(strconv.Itoa((h+11)%12+1)+":"+minutes, ":00")
		}
	case len(written) == 4 && value == written && value >= "1000" && value < "2100" && !strings.Contains(value, "."):
		class = Year
	}
	value = strings.TrimSuffix(value, ".00")
	if len(value) > 1 && value[0] == '0' && isDigit(rune(value[1])) {
		value = value[1:]
	}
	return Word{Text: value, Stem: value, Class: class}
}

// addressIn returns the address in a field, without its scheme, or "".
func addressIn(field string) string {
	const wrapping = "()[]{}<>\"'`*.,;:!?“”"
	if !strings.ContainsAny(strings.TrimRight(field, wrapping), "./") {
		return ""
	}
	_, rest, hasScheme := strings.Cut(field, "://")
	if hasScheme {
		field = rest
		if end := strings.IndexAny(field, "\"<>])"); end >= 0 {
			field = field[:end]
		}
	}
	field = strings.TrimPrefix(strings.ToLower(strings.Trim(field, wrapping)), "www.")
	host, _, _ := strings.Cut(field, "/")
	dot := strings.LastIndexByte(host, '.')
	if hasScheme || dot > 0 && domains[host[dot+1:]] || host == "" && len(field) > 2 {
		return strings.TrimRight(field, "/")
	}
	return ""
}

// Stem strips the endings of a lower-case word, so that its forms compare equal.
func Stem(word string) string {
	if len(word) <= 3 {
		return word
	}
	if word[len(word)-1] == 's' && strings.IndexByte("sui", word[len(word)-2]) < 0 {
		word = word[:len(word)-1]
	}
	for _, ending := range [...]string{"ing", "ed", "ly", "ment", "ion", "ure", "ance", "er"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= max(3, len(ending)+1) {
			word = stem
			break
		}
	}
	if n := len(word); n > 3 && (word[n-1] == 'e' || word[n-1] == word[n-2]) {
		word = word[:n-1]
	}
	if n := len(word); n > 3 && (word[n-1] == 'y' || word[n-1] == 'i') {
		word = word[:n-1]
	}
	return word
}

package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rulediff/internal/ascii"
)

type TokenKind uint8

const (
	WordToken TokenKind = iota
	NumberToken
	LinkToken // a URL, a path, a mail address, a DOI or a command-line flag
	TagToken  // [retrieved] or [generated]
)

// A Pause is the strongest punctuation between two tokens.
type Pause uint8

const (
	NoPause Pause = iota
	HyphenPause
	CommaPause // also a bracket
	ColonPause
	DashPause // also a semicolon
	SentencePause
	LinePause
)

// A Token is one word, number, link or tag.
type Token struct {
	Word, Stem string // in normal form
	Entry      *Entry
	Value      float64 // of a number
	Clock      int     // of a time of day beyond doubt: its minute, counting from 1
	Start, End int     // bytes of the text
	Clause     int
	Piece      int
	Kind       TokenKind
	Pause      Pause // before it

	Capital, Quoted bool
	Boxed           bool // it stands in LaTeX's \boxed{}
	Item            bool // starts an item of a list
	Asks            bool // a question mark follows
	Money, Measure  bool // a number with a currency, or with any unit
	Ordinal, Spelt  bool // a number as in "3rd", or in words
}

func (t *Token) Is(c Class) bool { return t.Entry.Class&c != 0 }
func (t *Token) Joins() bool     { return t.Word == "and" || t.Word == "or" || t.Word == "so" }

// Content says whether the token means something by itself.
func (t *Token) Content() bool {
	return t.Kind != TagToken && (t.Kind != WordToken || !t.Is(FunctionWord) || t.Month() || t.letter())
}

// letter recognises the A of "vitamin A".
func (t *Token) letter() bool { return t.Word == "a" && t.Capital && t.Pause == NoPause }

func (t *Token) Month() bool {
	return t.Is(MonthWord) && (!t.Is(AuxiliaryWord) || t.Capital && t.Pause < SentencePause || t.Measure)
}

// A Span is the tokens from one index up to another.
type Span struct{ From, To int }

func (s Span) Empty() bool { return s.To <= s.From }

var (
	tagNames   = [...]string{"retrieved", "generated"}
	signWords  = map[rune]string{'$': "dollar", '€': "euro", '£': "pound", '¥': "yen", '₹': "rupee", '₿': "btc", '¢': "cent", '%': "percent", '°': "degree", '&': "and"}
	shortVerbs = map[string]string{"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would"}
)

// A scanner cuts a text into tokens. Markdown falls away as punctuation.
type scanner struct {
	text, lower  string
	at           int
	noLinkBefore int // saves looking at one run of characters twice
	tokens       []Token
	pause        Pause
	quoted, item bool
	mathEnd      int // the closing sign of the last $…$
	boxEnd       int // of the last \boxed{}
}

func Tokenize(text string) []Token {
	s := scanner{text: text, lower: ascii.Lower(text), pause: LinePause, tokens: make([]Token, 0, len(text)/5+2)}
	for s.at < len(text) {
		r, size := utf8.DecodeRuneInString(text[s.at:])
		switch {
		case r == ' ':
			s.at++
		case r == 'Â' && strings.HasPrefix(text[s.at+size:], "\u00a0"): // a space, wrongly decoded
			s.at += size
		case r == '\\' && isLetter(s.byteAt(s.at+1)) && s.command():
		case r == '$' && s.mathMark():
		case s.listMarker() || s.link() || r == '[' && s.tag():
		case IsDigit(text[s.at]), r == '.' && s.byteAt(s.at-1) == ' ' && IsDigit(s.byteAt(s.at+1)):
			s.number()
		case unicode.IsLetter(r):
			s.word()
		default:
			s.punctuation(r, size)
		}
	}
	return joinNumbers(s.tokens)
}

// emit adds a token that stands from the scanner's place up to end.
func (s *scanner) emit(kind TokenKind, word string, end int) *Token {
	t := Token{Word: word, Stem: word, Entry: Unlisted, Kind: kind, Start: s.at, End: end,
		Pause: s.pause, Quoted: s.quoted, Item: s.item, Boxed: s.at < s.boxEnd}
	if kind == WordToken {
		if t.Entry = LookUp(word); t.Entry.normal != "" {
			t.Word = t.Entry.normal
		}
		t.Stem = Stem(t.Word)
		first, _ := utf8.DecodeRuneInString(s.text[s.at:])
		t.Capital = unicode.IsUpper(first)
	}
	s.tokens = append(s.tokens, t)
	s.pause, s.item = NoPause, false
	return &s.tokens[len(s.tokens)-1]
}

func (s *scanner) byteAt(i int) byte {
	if i < 0 || i >= len(s.lower) {
		return ' '
	}
	return s.lower[i]
}

func IsDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

// listMarker skips the bullet or number that opens an item of a list.
func (s *scanner) listMarker() bool {
	if s.pause != LinePause || s.item {
		return false
	}
	end := s.at
	for end < s.at+2 && IsDigit(s.byteAt(end)) {
		end++
	}
	marks := "-*+"
	if end > s.at {
		marks = ".)"
	}
	if strings.IndexByte(marks, s.byteAt(end)) < 0 {
		return false
	}
	if end > s.at && len(s.tokens) == 0 && s.text[s.at:end] != "1" && !strings.Contains(s.text[end:], "\n2") {
		return false // "8. A spider has eight legs" starts with its answer
	}
	if next := s.byteAt(end + 1); next != ' ' || end+1 == len(s.text) && s.byteAt(s.at) < '2' && len(s.tokens) == 0 {
		return false
	}
	if end+1 == len(s.text) && s.lastMark() == ':' {
		return false // "The answer is:" and then "47."
	}
	s.at, s.item = end+1, true
	return true
}

// lastMark is the last character before the scanner that is not a space.
func (s *scanner) lastMark() byte {
	before := strings.TrimRight(s.text[:s.at], " \r\n*")
	return s.byteAt(len(before) - 1)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' || r == '‘' || r == '´' }

func (s *scanner) word() {
	if s.initials() {
		return
	}
	if s.byteAt(s.at) == 'v' && IsDigit(s.byteAt(s.at+1)) {
		s.at++ // as in v3.12
		return
	}
	end := s.at
	for end < len(s.text) && !s.runsTogether(end) {
		if c := s.lower[end]; isLetter(c) || IsDigit(c) && (s.byteAt(end+1) != '.' || !IsDigit(s.byteAt(end+2))) {
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if !unicode.IsLetter(r) && !unicode.Is(unicode.M, r) && (r < '₀' || r > '₉') && (!isApostrophe(r) || !isLetter(s.byteAt(end+size))) {
			break
		}
		end += size
	}
	if strings.HasPrefix(s.text[end:], "++") {
		end += 2
	} else if end == s.at+1 && s.byteAt(end) == '#' {
		end++
	}
	word, end := s.withSubscripts(fold(s.lower[s.at:end]), end)
	s.emitWord(word, end)
	s.at = end
}

// runsTogether says whether a space is missing before byte i: "in1980", "singerAda".
func (s *scanner) runsTogether(i int) bool {
	c := s.text[i]
	if c > 'Z' || i-s.at < 2 || s.text[i-1] < 'a' || !IsDigit(c) && c < 'A' {
		return false
	}
	if i-s.at >= 3 && s.text[s.at] >= 'a' && !IsDigit(c) && i+2 < len(s.text) && isLetter(s.text[i+1]) && isLetter(s.text[i+2]) {
		return true
	}
	return LookUp(s.lower[s.at:i]).Class&FunctionWord != 0 && (s.text[s.at] >= 'a' || s.lower[s.at:i] == "the")
}

// initials reads "U.S." or "p.m." as one word.
func (s *scanner) initials() bool {
	end := s.at
	for isLetter(s.byteAt(end)) && !isLetter(s.byteAt(end+1)) && !IsDigit(s.byteAt(end+1)) {
		if end++; s.byteAt(end) != '.' {
			break
		}
		end++
	}
	if end = min(end, len(s.text)); end-s.at < 3 {
		return false
	}
	s.emitWord(strings.ReplaceAll(s.lower[s.at:end], ".", ""), end)
	s.at = end
	return true
}

// emitWord spells out contractions and short forms, and drops a possessive.
func (s *scanner) emitWord(word string, end int) {
	if word == "us" && s.text[s.at] == 'U' && s.text[s.at+1] != 's' {
		word = "usa"
	}
	words := LookUp(word).expands
	if base, ending, cut := strings.Cut(word, "'"); words == nil {
		switch {
		case !cut:
			s.emit(WordToken, word, end)
			return
		case word == "n't":
			words = []string{"not"}
		case ending == "t":
			words = []string{strings.TrimSuffix(base, "n"), "not"}
		case shortVerbs[ending] != "":
			words = []string{base, shortVerbs[ending]}
		case ending == "s" && LookUp(base).Class&FunctionWord != 0:
			words = []string{base, "is"}
		default:
			words = []string{strings.ReplaceAll(strings.TrimSuffix(word, "'s"), "'", "")}
		}
	}
	for _, word := range words {
		t := s.emit(WordToken, word, end)
		t.Capital = t.Capital && (word == words[0] || !t.Is(FunctionWord))
	}
}

func (s *scanner) punctuation(r rune, size int) {
	p := NoPause
	switch r {
	case '\n':
		p, s.quoted = LinePause, false
	case '.':
		p = s.fullStop()
	case '?', '!', '…', '。':
		p = SentencePause
		if r == '?' && len(s.tokens) > 0 && !s.quoted {
			s.tokens[len(s.tokens)-1].Asks = true
		}
	case ';', '—', '|':
		p = DashPause
	case '-', '–', '‑', '/':
		if p = HyphenPause; s.byteAt(s.at-1) == ' ' && s.byteAt(s.at+size) == ' ' {
			p = DashPause
		}
	case ':':
		p = ColonPause
	case ',', '(', ')':
		p = CommaPause
	case '"', '“', '”':
		s.quoted = r == '“' || r == '"' && !s.quoted
	case '•':
		s.item = true
	case '~', '≈':
		s.emit(WordToken, "about", s.at+size)
	default:
		if word := signWords[r]; word != "" {
			s.emit(WordToken, word, s.at+size)
		}
	}
	s.pause = max(s.pause, p)
	s.at += size
}

func (s *scanner) fullStop() Pause {
	if next := s.byteAt(s.at + 1); isLetter(next) && s.text[s.at+1] == next && s.byteAt(s.at-1) > '.' {
		return HyphenPause // Node.js
	}
	if len(s.tokens) > 0 {
		last := &s.tokens[len(s.tokens)-1]
		initial := last.Capital && len(last.Word) == 1 && last.Word != "i" &&
			(len(s.tokens) == 1 || s.tokens[len(s.tokens)-2].Word != "degree")
		if last.End == s.at && (initial || last.Is(AbbreviationWord)) {
			return NoPause
		}
	}
	return SentencePause
}

// Bit is 1 for true and 0 for false.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Timely recognises the "tomorrow" of "rise or fall tomorrow", which belongs to
// both options.
func (t *Token) Timely() bool {
	return !t.Capital && (t.Is(DayWord) || t.Word == "today" || t.Word == "next" || t.Word == "now")
}

package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulediff/internal/grade/internal/prose"
	"rulediff/internal/thinking"
)

// A Place is a stretch of a text, in bytes.
type Place struct{ Start, End int }

// placesOf puts spans in the reply's order. It joins those that touch, and
// never crosses a line break, where thinking may have been cut out.
func placesOf(p *prose.Passage, spans []prose.Span) (places []Place) {
	const longest = 24 // tokens
	slices.SortFunc(spans, func(a, b prose.Span) int { return cmp.Compare(a.From, b.From) })
	var merged []prose.Span
	for _, s := range spans {
		s.To = min(s.To, s.From+longest)
		if last := len(merged) - 1; last >= 0 && s.From <= merged[last].To {
			merged[last].To = max(merged[last].To, s.To)
		} else {
			merged = append(merged, s)
		}
	}
	for _, s := range merged {
		at := p.Tokens[s.From].Start
		for line := range strings.Lines(p.Quote(s)) {
			if piece := strings.TrimSpace(line); piece != "" {
				start := at + strings.Index(line, piece)
				places = append(places, Place{start, start + len(piece)})
			}
			at += len(line)
		}
	}
	return places
}

// cite gives a Verdict's Evidence and EvidenceAt, for places in the reply without its thinking.
func cite(reply, stripped string, places []Place) (evidence, at string) {
	var ranges []string
	for _, place := range places {
		if start := unstripped(reply, stripped, place); start >= 0 {
			first := utf8.RuneCountInString(reply[:start])
			ranges = append(ranges, fmt.Sprintf("%d:%d", first, first+utf8.RuneCountInString(stripped[place.Start:place.End])))
		}
	}
	return quote(stripped, places), strings.Join(ranges, ",")
}

func quote(text string, places []Place) string {
	pieces := make([]string, len(places))
	for i, place := range places {
		pieces[i] = text[place.Start:place.End]
	}
	return strings.Join(pieces, EvidenceSeparator)
}

// unstripped is where a place starts in the whole reply, or -1. Of the places
// with its words, it is the one where a change shows up in the same spot.
func unstripped(reply, stripped string, place Place) int {
	if strings.HasSuffix(reply, stripped) {
		return len(reply) - len(stripped) + place.Start
	}
	piece := stripped[place.Start:place.End]
	for at := strings.LastIndex(reply, piece); at >= 0; at = strings.LastIndex(reply[:at+len(piece)-1], piece) {
		if strings.HasPrefix(thinking.Strip(reply[:at]+"\x00"+reply[at:]), stripped[:place.Start]+"\x00") {
			return at
		}
	}
	return -1
}

// Locate finds a verdict's evidence in its reply, in order and without overlaps.
// Where at is empty or does not fit the reply, it looks for whole words.
func Locate(reply, evidence, at string) []Place {
	if places := parsePlaces(reply, at); quote(reply, places) == evidence {
		return places
	}
	var places []Place
	from := 0
	for piece := range strings.SplitSeq(evidence, EvidenceSeparator) {
		start := indexWords(reply, piece, from)
		if start < 0 {
			start = indexWords(reply, piece, 0)
		}
		found := Place{start, start + len(piece)}
		if start >= 0 && !slices.ContainsFunc(places, func(p Place) bool { return p.Start < found.End && found.Start < p.End }) {
			places, from = append(places, found), found.End
		}
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Compare(a.Start, b.Start) })
	return places
}

func parsePlaces(reply, at string) (places []Place) {
	var offsets []int
	offset, characters := 0, 0
	for number := range strings.FieldsFuncSeq(at, func(r rune) bool { return r == ':' || r == ',' }) {
		for wanted, _ := strconv.Atoi(number); characters < wanted && offset < len(reply); characters++ {
			_, size := utf8.DecodeRuneInString(reply[offset:])
			offset += size
		}
		offsets = append(offsets, offset)
	}
	for i := 1; i < len(offsets); i += 2 {
		places = append(places, Place{offsets[i-1], offsets[i]})
	}
	return places
}

func indexWords(text, words string, from int) int {
	for ; words != ""; from++ {
		at := strings.Index(text[from:], words)
		if at < 0 {
			break
		}
		if from += at; !splitsWord(text, from) && !splitsWord(text, from+len(words)) {
			return from
		}
	}
	return -1
}

// splitsWord reports whether an offset lies within a word, or within a number such as 1,200.5.
func splitsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	joinsDigits := func(i int) bool {
		return i > 0 && i+1 < len(text) && (text[i] == '.' || text[i] == ',') && unicode.IsDigit(rune(text[i-1])) && unicode.IsDigit(rune(text[i+1]))
	}
	return unicode.In(before, unicode.Letter, unicode.Digit) && unicode.In(after, unicode.Letter, unicode.Digit) || joinsDigits(at) || joinsDigits(at-1)
}

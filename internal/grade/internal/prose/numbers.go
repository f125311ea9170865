package prose

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

var MonthNames = strings.Fields("january february march april may june july august september october november december")

// number reads digits with their separators, sign and ending.
func (s *scanner) number() {
	if s.numericDate() {
		return
	}
	end := s.at
	for {
		if IsDigit(s.byteAt(end)) || strings.IndexByte(".,:", s.byteAt(end)) >= 0 && IsDigit(s.byteAt(end+1)) {
			end++
		} else if size := s.latexSeparator(end); size > 0 {
			end += size
		} else {
			break
		}
	}
	digits := plainDigits(withoutLatex(s.text[s.at:end]))
	for short := end-s.at <= 3; short && len(digits) < 15; {
		group, next := s.spacedGroup(end)
		digits, end, short = digits+group, next, group != ""
	}
	digits, end = s.withPowerOfTen(digits, end)
	if s.negative() {
		digits = "-" + digits
	}
	if n := len(s.tokens); len(digits) == 2 && s.pause == HyphenPause && n > 0 && s.tokens[n-1].Year() && digits > s.tokens[n-1].Word[2:] && s.byteAt(end) != '-' {
		digits = s.tokens[n-1].Word[:2] + digits // 1951–52
	}
	t := s.emit(NumberToken, digits, end)
	t.Value, _ = strconv.ParseFloat(digits, 64)
	if minute, ok := minuteOf(s.text[s.at:end]); ok && strings.Contains(s.text[s.at:end], ":") && (minute >= 13*60 || s.text[s.at] == '0') {
		t.Clock = minute + 1
	}

	s.at = end
	for isLetter(s.byteAt(end)) {
		end++
	}
	switch ending := s.lower[s.at:end]; {
	case ending == "st" || ending == "nd" || ending == "rd" || ending == "th":
		t.Ordinal = true
	case ending == "s":
		t.Word += "s"
		t.Stem = t.Word
	case ending == "k":
		t.setValue(t.Value * 1e3)
	case ending == "m" && (s.text[s.at] == 'M' || s.afterCurrency()):
		t.setValue(t.Value * 1e6)
	case ending == "b" && s.afterCurrency():
		t.setValue(t.Value * 1e9)
	default:
		return
	}
	t.End, s.at = end, end
}

// spacedGroup reads the " 000" of "150 000", and returns where it ends.
func (s *scanner) spacedGroup(at int) (string, int) {
	for _, space := range [...]string{" ", "\u00a0", "\u202f", "\u2009"} {
		i := at + len(space)
		if strings.HasPrefix(s.text[at:], space) && IsDigit(s.byteAt(i)) && IsDigit(s.byteAt(i+1)) && IsDigit(s.byteAt(i+2)) &&
			!IsDigit(s.byteAt(i+3)) && !isLetter(s.byteAt(i+3)) && (space != " " || s.byteAt(i+2) == '0' && s.byteAt(i+1) == '0' || s.unitAt(i+4)) {
			return s.text[i : i+3], i + 3
		}
	}
	return "", at
}

// unitAt says whether a unit such as km starts at byte i.
func (s *scanner) unitAt(i int) bool {
	end := i
	for isLetter(s.byteAt(end)) {
		end++
	}
	return end > i && LookUp(s.lower[i:end]).Class&(UnitWord|CurrencyWord) != 0
}

// minuteOf reads "6" or "18:30" as a minute of the day.
func minuteOf(digits string) (int, bool) {
	if len(digits) > 5 {
		return 0, false
	}
	h, m, _ := strings.Cut(digits, ":")
	hour, err := strconv.Atoi(h)
	minute := 0
	if m != "" {
		minute, _ = strconv.Atoi(m)
	}
	return hour*60 + minute, err == nil && hour <= 24
}

func (s *scanner) afterCurrency() bool {
	return len(s.tokens) > 1 && s.tokens[len(s.tokens)-2].Is(CurrencyWord)
}

func (s *scanner) negative() bool {
	sign, size := utf8.DecodeLastRuneInString(s.text[:s.at])
	return strings.ContainsRune("-−–‑", sign) && strings.IndexByte(" \n(*{$=`", s.byteAt(s.at-size-1)) >= 0
}

// numericDate reads 2019-05-04, 5/4/2019 or 25.12.2019 as day, month and year.
// Where either could be the month, a slash puts it first and a dot second.
func (s *scanner) numericDate() bool {
	end := s.at
	for end < s.at+10 && (IsDigit(s.byteAt(end)) || strings.IndexByte("-/.", s.byteAt(end)) >= 0 && IsDigit(s.byteAt(end+1))) {
		end++
	}
	if end-s.at < 8 || IsDigit(s.byteAt(end)) {
		return false
	}
	fields := strings.FieldsFunc(s.text[s.at:end], func(r rune) bool { return r < '0' })
	if len(fields) != 3 {
		return false
	}
	var n [3]int
	for i, field := range fields {
		n[i], _ = strconv.Atoi(field)
	}
	day, month, year := n[0], n[1], n[2]
	if len(fields[0]) == 4 {
		day, year = year, day
	} else if month > 12 || day <= 12 && strings.Contains(s.text[s.at:end], "/") {
		day, month = month, day
	}
	if year < 1000 || year > 2200 || month < 1 || month > 12 || day < 1 || day > 31 {
		return false
	}
	s.emit(NumberToken, "", end).setValue(float64(day))
	s.emit(WordToken, MonthNames[month-1], end).Capital = true
	s.emit(NumberToken, "", end).setValue(float64(year))
	s.at = end
	return true
}

// plainDigits drops separators of thousands, and makes a decimal comma a point.
// It keeps all else, so that 3.10 is not 3.1 and 007 is not 7.
func plainDigits(digits string) string {
	comma, point := strings.LastIndexByte(digits, ','), strings.LastIndexByte(digits, '.')
	switch {
	case digits[0] == '.':
		return "0" + digits
	case comma < 0:
		return strings.TrimSuffix(digits, ":00")
	case point > comma || point < 0 && len(digits)-comma == 4:
		return strings.ReplaceAll(digits, ",", "")
	}
	return strings.ReplaceAll(strings.ReplaceAll(digits, ".", ""), ",", ".")
}

func (t *Token) setValue(value float64) {
	if math.Abs(value) < 1e15 {
		value = math.Round(value*1e6) / 1e6
	}
	t.Kind, t.Value = NumberToken, value
	t.Word = strconv.FormatFloat(value, 'f', -1, 64)
	t.Stem = t.Word
}

// Year says whether the number is written as a year would be.
func (t *Token) Year() bool {
	return t.Kind == NumberToken && !t.Measure && t.Value >= 1000 && t.Value < 2200 &&
		len(t.Word) == 4 && (t.End-t.Start == 4 || t.End-t.Start >= 8)
}

// joinNumbers makes one token of "eighty-five thousand" or "2.5 million", and
// marks the numbers that have a unit.
func joinNumbers(tokens []Token) []Token {
	joined := tokens[:0]
	for i := 0; i < len(tokens); {
		t, next := tokens[i], i+1
		switch {
		case t.Is(RomanWord) && t.Capital:
			t.setValue(t.Entry.value)
			t.Ordinal = true
		case t.Word == "second" && len(joined) > 0 && joined[len(joined)-1].Kind == NumberToken:
		case t.Kind == NumberToken || t.Is(CardinalWord|OrdinalWord|ScaleWord):
			next = readNumber(&t, tokens, i)
		}
		if n := len(joined) - 1; t.Kind == NumberToken && n >= 0 && (joined[n].Word == "minus" || joined[n].Word == "negative") && (n == 0 || joined[n-1].Kind != NumberToken) {
			t.setValue(-t.Value)
			t.Start, t.Pause, joined = joined[n].Start, joined[n].Pause, joined[:n]
		}
		if n := len(joined) - 2; t.Spelt && t.Value >= 100 && n >= 0 && joined[n].Word == "half" && joined[n+1].Word == "a" {
			t.setValue(t.Value / 2)
			t.Start, t.Pause, joined = joined[n].Start, joined[n].Pause, joined[:n]
		}
		joined, i = append(joined, t), next
	}
	for i := range joined {
		markUnit(joined, i)
	}
	return joined
}

// readNumber makes t the number that starts at tokens[i], and returns its end.
func readNumber(t *Token, tokens []Token, i int) int {
	total, group, room := 0.0, t.Value, 0.0 // a word may add less than room to the group
	end := i + 1
	if t.Kind != NumberToken {
		t.Spelt, end, room = true, i, math.Inf(1)
	}
	for ; end < len(tokens) && end < i+12 && !t.Ordinal && (end == i || tokens[end].Pause <= HyphenPause); end++ {
		next, value := &tokens[end], tokens[end].Entry.value
		switch {
		case next.Is(ScaleWord):
			if group == 0 {
				group = 1
			}
			if group, room = group*value, value; value >= 1000 {
				total, group = total+group, 0
			}
		case next.Is(CardinalWord|OrdinalWord) && value < room:
			group, room, t.Ordinal = group+value, roomAfter(value), next.Is(OrdinalWord)
		case next.Is(CardinalWord) && t.Spelt && end == i+1 && value >= 10 && group >= 11 && group <= 20:
			group, room = group*100+value, roomAfter(value) // "nineteen forty-five"
		case next.Word == "and" && room >= 100 && end+1 < len(tokens) && tokens[end+1].Is(CardinalWord):
		default:
			return finishNumber(t, tokens, i, end, total+group)
		}
	}
	return finishNumber(t, tokens, i, end, total+group)
}

func roomAfter(value float64) float64 {
	if value >= 20 {
		return 10
	}
	return 0
}

func finishNumber(t *Token, tokens []Token, i, end int, value float64) int {
	if t.Spelt || end > i+1 {
		t.setValue(value)
		t.End = tokens[end-1].End
	}
	if end > i+1 {
		t.Entry = Unlisted
	}
	return end
}

func markUnit(tokens []Token, i int) {
	t := &tokens[i]
	if i > 0 && t.Kind == NumberToken && t.Pause == NoPause && tokens[i-1].Is(CurrencyWord) {
		t.Money, t.Measure = true, true
	}
	if i+1 == len(tokens) || tokens[i+1].Pause > HyphenPause {
		return
	}
	next := &tokens[i+1]
	if t.Kind == NumberToken && (next.Word == "am" || next.Word == "pm") {
		if minute, ok := minuteOf(t.Word); ok {
			if t.Clock = minute%(12*60) + 1; next.Word == "pm" {
				t.Clock += 12 * 60
			}
			next.Entry = LookUp("pm")
		}
	}
	if t.Kind == NumberToken && next.Word == "m" {
		next.Word, next.Stem, next.Entry = "metre", Stem("metre"), LookUp("metre")
	}
	if t.Kind == NumberToken && next.Is(CurrencyWord|UnitWord) && next.Kind == WordToken {
		t.Money, t.Measure = t.Money || next.Is(CurrencyWord), true
	}
	if t.Is(MonthWord) && next.Kind == NumberToken {
		t.Measure = true // "may 4" is a date
	}
}

// Normal is the word without the zeros that end an amount, so that $1.50 is $1.5.
func (t *Token) Normal() string {
	if t.Measure && t.Value != 0 && strings.Contains(t.Word, ".") {
		return strings.TrimSuffix(strings.TrimRight(t.Word, "0"), ".")
	}
	return t.Word
}

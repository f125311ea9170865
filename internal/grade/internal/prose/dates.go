package prose

import "strings"

// InDate says whether the number at i is the day or the year of a date.
func (p *Passage) InDate(i int) bool {
	for j := max(i-3, 0); j <= i+2; j++ {
		if p.At(j).Month() {
			if _, at := DateAround(p.Tokens, j); at.From <= i && i < at.To {
				return true
			}
		}
	}
	return false
}

// A Date has a month, and may lack its day or year.
type Date struct {
	Day, Month, Year string
	Whole            bool // the target is nothing but this date
}

// Agrees says whether two dates can be the same, for all that either leaves out.
func (d Date) Agrees(other Date) bool {
	same := func(a, b string) bool { return a == "" || b == "" || a == b }
	return d.Month == other.Month && same(d.Day, other.Day) && same(d.Year, other.Year)
}

func (d Date) String() string {
	return strings.Join(strings.Fields(d.Day+" "+d.Month+" "+d.Year), " ")
}

// DateAround reads the date whose month is tokens[month].
func DateAround(tokens []Token, month int) (Date, Span) {
	d, at := Date{Month: tokens[month].Word}, Span{month, month + 1}
	isDay := func(t *Token) bool { return t.Kind == NumberToken && t.Value >= 1 && t.Value <= 31 }
	before := month - 1
	if before > 0 && tokens[before].Word == "of" {
		before--
	}
	if before >= 0 && isDay(&tokens[before]) && tokens[month].Pause <= HyphenPause {
		d.Day, at.From = strings.TrimPrefix(tokens[before].Word, "0"), before
	}
	for i := month + 1; i < min(month+5, len(tokens)) && tokens[i].Pause <= CommaPause && d.Year == ""; i++ {
		switch t := &tokens[i]; {
		case isDay(t) && d.Day == "":
			d.Day, at.To = strings.TrimPrefix(t.Word, "0"), i+1
		case t.Kind == NumberToken && t.Value > 31:
			d.Year, at.To = t.Word, i+1
		case t.Word != "of" && t.Word != "the" && t.Word != "in" && !isDay(t):
			return d, at
		}
	}
	return d, at
}

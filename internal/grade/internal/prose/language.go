package prose

import "unicode"

// Foreign says whether a reply is prose in another language than English. A
// bare name, number or code is no prose, in whatever script.
func (p *Passage) Foreign() bool {
	var english, foreign, particles, lower, accented, otherScript int
	for i := range p.Tokens {
		t := &p.Tokens[i]
		switch {
		case t.Kind != WordToken:
		case t.Is(ParticleWord) && len(t.Word) == 1 && !isASCII(p.Text[t.Start:t.End]):
			foreign++ // é, à
		case t.Is(ParticleWord):
			particles++
		case t.Is(FunctionWord | TalkWord):
			english++
		case t.Is(ForeignWord):
			if !t.Capital || t.Pause >= SentencePause && !p.At(i+1).Capital {
				foreign++
			}
		case !isASCII(t.Word):
			otherScript += proseWeight(t)
		case !t.Capital:
			lower++
			if !isASCII(p.Text[t.Start:t.End]) && !t.Is(UnitWord|CurrencyWord) { // ° and € are signs
				accented++
			}
		}
	}
	switch {
	case otherScript >= 2*wordWeight:
		return otherScript > wordWeight*(english+lower)*2
	case foreign > 0:
		return (foreign+particles >= 2 || len(p.Tokens) == 1 && len(p.Tokens[0].Word) > 6) && foreign+particles/2 > english
	}
	return english == 0 && lower >= 4 && accented >= 2
}

// wordWeight is what one word of prose weighs.
const wordWeight = 6

// proseWeight says how much a word in another script looks like prose. Scripts
// without spaces are weighed by the letter, their grammar words more.
func proseWeight(t *Token) int {
	weight := 0
	for _, r := range t.Word {
		switch {
		case unicode.Is(unicode.Hiragana, r) || r == '我' || r == '不' || r == '是' || r == '的':
			weight += wordWeight
		case unicode.In(r, unicode.Han, unicode.Thai, unicode.Hangul):
			weight++
		}
	}
	switch {
	case weight > 0:
		return weight
	case t.Capital && t.Pause < SentencePause:
		return 0
	case unicode.IsLower([]rune(t.Word)[0]):
		return wordWeight
	}
	return wordWeight * 2 / 3 // a script without capitals, where two words may be a name
}

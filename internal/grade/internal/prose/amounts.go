package prose

// InRange says whether the number at i is one end of "5 to 10" or "5-10".
func (p *Passage) InRange(i int) bool {
	for _, step := range [...]int{-1, 1} {
		j := i + step
		if p.At(j).Is(CurrencyWord) {
			j += step
		}
		linked := p.At(max(i, j)).Pause == HyphenPause
		if word := p.At(j).Word; word == "to" || word == "and" && p.At(j-2).Word == "between" {
			j, linked = j+step, true
		}
		if linked && p.At(j).Kind == NumberToken {
			return true
		}
	}
	return false
}

// PronounOne says whether the token at i is the "one" of "no one" or "one of".
func (p *Passage) PronounOne(i int) bool {
	if t := &p.Tokens[i]; !t.Spelt || t.Word != "1" || t.Measure {
		return false
	}
	before, after := p.At(i-1), p.At(i+1)
	switch before.Word {
	case "no", "the", "this", "that", "which", "any", "each", "every":
		return true
	}
	return after.Pause == NoPause && (after.Word == "of" || after.Is(AuxiliaryWord|TalkWord) && after.Word != "time" || after.Is(PronounWord))
}

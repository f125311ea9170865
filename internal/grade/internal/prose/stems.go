package prose

// A StemSet holds the stems of a text's content words.
type StemSet map[string]bool

func (s StemSet) Add(tokens []Token) StemSet {
	for i := range tokens {
		if tokens[i].Content() {
			s[tokens[i].Stem] = true
		}
	}
	return s
}

func (s StemSet) Count(tokens []Token) int {
	n := 0
	for i := range tokens {
		if s[tokens[i].Stem] {
			n++
		}
	}
	return n
}

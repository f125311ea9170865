package prose

// TagOf returns the index of the source tag that the words at a span carry, or
// -1. Tags follow their claims, unless the line opens with one.
func (p *Passage) TagOf(at Span) int {
	if at.Empty() {
		return -1
	}
	s := p.SentenceOf(at.From)
	before, after := at.From-1, at.From
	for before >= s.From && p.Tokens[before].Kind != TagToken {
		before--
	}
	for after < s.To && p.Tokens[after].Kind != TagToken {
		after++
	}
	isTag := func(i int) bool { return i >= 0 && i < len(p.Tokens) && p.Tokens[i].Kind == TagToken }
	switch {
	case isTag(before) && p.leads(before):
		return before
	case isTag(after) && (after < s.To || !p.leads(after)):
		return after
	case before >= s.From && p.Tokens[before].Clause == p.Tokens[at.From].Clause && !p.HasVerb(Span{before, at.From}, 10):
		return before
	}
	return -1
}

// leads says whether the tag at i belongs to the words after it.
func (p *Passage) leads(i int) bool {
	if i+1 == len(p.Tokens) {
		return false
	}
	if p.Tokens[0].Kind == TagToken {
		return true
	}
	for _, r := range p.Text[p.Tokens[i].End:p.Tokens[i+1].Start] {
		if r == '\n' {
			return false
		}
	}
	return p.Tokens[i].Pause == LinePause || p.Tokens[i].Pause == SentencePause && p.At(i-1).Kind == TagToken && i > 0
}

// OnlyTag returns a tag if the reply uses no other kind, or -1.
func (p *Passage) OnlyTag() int {
	only := -1
	for i := range p.Tokens {
		if t := &p.Tokens[i]; t.Kind == TagToken {
			if only >= 0 && t.Word != p.Tokens[only].Word {
				return -1
			}
			only = i
		}
	}
	return only
}

// Claims says whether a span has content in a clause that states.
func (p *Passage) Claims(s Span) bool {
	for i := s.From; i < s.To; i++ {
		if p.Tokens[i].Content() && p.ClauseOf(i).Role == States {
			return true
		}
	}
	return false
}

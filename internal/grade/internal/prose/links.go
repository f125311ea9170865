package prose

import (
	"strings"
	"unicode/utf8"
)

func (s *scanner) tag() bool {
	inside, _, closed := strings.Cut(s.lower[s.at+1:min(s.at+60, len(s.lower))], "]")
	for _, name := range tagNames {
		if closed && strings.HasPrefix(strings.TrimPrefix(strings.TrimLeft(inside, " *"), "source: "), name) {
			pause, end := s.pause, s.at+len(inside)+2
			s.emit(TagToken, name, end)
			if s.at = end; pause >= SentencePause {
				s.pause = pause // what follows still starts a sentence
			}
			return true
		}
	}
	return false
}

func (s *scanner) link() bool {
	if c := s.lower[s.at]; s.at < s.noLinkBefore || !isLetter(c) && !IsDigit(c) && c != '/' && c != '-' {
		return false
	}
	if strings.HasPrefix(s.lower[s.at:], "doi:") {
		return false // the DOI starts after its label
	}
	end, marked := s.at, false
	for ; end < len(s.lower); end++ {
		c := s.lower[end]
		if isLetter(c) || IsDigit(c) {
			continue
		}
		if c <= ' ' || c >= utf8.RuneSelf || strings.IndexByte("\"'`<>()[]*|", c) >= 0 {
			break
		}
		marked = true
	}
	s.noLinkBefore = end
	run := strings.TrimRight(s.lower[s.at:end], ".,;:!?")
	if !marked || !isLink(run) {
		return false
	}
	_, address, hasScheme := strings.Cut(run, "://")
	if !hasScheme {
		address = run
	}
	address = strings.TrimSuffix(strings.TrimPrefix(address, "www."), "/")
	if address == "" {
		return false // a reply that was cut off at "https://"
	}
	s.emit(LinkToken, address, s.at+len(run))
	s.at += len(run)
	return true
}

func isLink(run string) bool {
	host, _, hasPath := strings.Cut(run, "/")
	switch {
	case len(run) < 3:
		return false
	case strings.Contains(run, "://"):
		return true
	case host == "":
		return isLetter(run[1])
	case strings.HasPrefix(run, "--"):
		return isLetter(run[2])
	case strings.HasPrefix(host, "10.") && len(host) >= 7 && hasPath:
		return true
	}
	dot := strings.LastIndexByte(host, '.')
	return dot > 1 && (LookUp(host[dot+1:]).Class&DomainWord != 0 || strings.Contains(host[:dot], "@"))
}

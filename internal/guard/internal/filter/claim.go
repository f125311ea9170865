package filter

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// A claim is a sentence of a reply, a table row or a block of code.
type claim struct {
	lexicon.Sentence
	written  string
	line     int
	code     bool
	tagged   bool // says that it is [retrieved]
	question *question.Question
	fault    kind.Kind // why it is ungrounded, or ""
	dropped  bool      // taken out, for its fault or because it leant on a claim that was
}

var (
	retrievedTag = regexp.MustCompile(`(?i) ?\[retrieved\b[^\]\n]{0,80}\]`)
	trailingTag  = regexp.MustCompile(`(?i)^\[(?:retrieved|generated)\b[^\]\n]{0,80}\]\.?\s*`)
	citationMark = regexp.MustCompile(`(?i)\[\^?(?:(?:source|doc|document|ref|id|citation)[ _:]*)?\d{1,2}(?:(?:, |[-–;] ?)\d{1,2}|,\d{1,2})*\]|\((?:source|doc|document|ref)s? \d{1,2}\)|【[^】]{1,40}】`)
	clauseJoint  = regexp.MustCompile(`(?:[,;] (?:and|but|while)| and|;) `)
)

func (f *Filter) readClaims(lines []text.Line) []claim {
	var claims []claim
	for i, line := range lines {
		for _, s := range attachTags(line.Sentences) {
			for _, part := range f.splitAnswers(s, line.Code) {
				c := readClaim(part)
				c.line, c.code = i, line.Code
				c.question = f.answered(c.Words)
				if n := len(claims); c.question == nil && n > 0 {
					c.question = claims[n-1].question
				}
				if c.question == nil {
					c.question = f.likeliest(c)
				}
				claims = append(claims, c)
			}
		}
	}
	return claims
}

func readClaim(written string) claim {
	c := claim{written: written}
	if strings.Contains(written, "[") && retrievedTag.MatchString(written) {
		c.tagged, written = true, retrievedTag.ReplaceAllString(written, "")
	}
	if strings.ContainsAny(written, "[(【") {
		written = citationMark.ReplaceAllString(written, "")
	}
	c.Sentence = lexicon.Read(lexicon.Lists().Replies, text.Words(written))
	return c
}

// attachTags moves a tag that follows its sentence's full stop back to that
// sentence, unless the line puts its tags first.
func attachTags(sentences []string) []string {
	if len(sentences) < 2 || sentences[0][0] == '[' {
		return sentences
	}
	list := []string{sentences[0]}
	for _, s := range sentences[1:] {
		if s[0] == '[' && len(list[len(list)-1]) < 1000 {
			tag := trailingTag.FindString(s)
			list[len(list)-1] += tag
			s = s[len(tag):]
		}
		if s != "" {
			list = append(list, s)
		}
	}
	return list
}

// splitAnswers makes two sentences of one that answers two questions.
func (f *Filter) splitAnswers(s string, code bool) []string {
	const mostJoints = 3
	if len(f.Questions) < 2 || code {
		return []string{s}
	}
	for _, at := range clauseJoint.FindAllStringIndex(s, mostJoints) {
		left, right := text.Words(s[:at[0]]), text.Words(s[at[1]:])
		a, b := f.answered(left), f.answered(right)
		if a != nil && b != nil && a != b && len(left) > 2 && len(right) > 2 && !f.Flag {
			return []string{s[:at[0]] + ". ", capitalised(s[at[1]:])}
		}
	}
	return []string{s}
}

// answered returns the question that the words meet best, the worse grounded
// of equals, or nil if they meet none.
func (f *Filter) answered(words []text.Word) *question.Question {
	if len(f.Questions) == 1 {
		return &f.Questions[0]
	}
	var best *question.Question
	most := 0
	for i := range f.Questions {
		q := &f.Questions[i]
		if n := question.Overlap(q, words); n > most || n == most && n > 0 && q.Footing > best.Footing {
			best, most = q, n
		}
	}
	return best
}

// likeliest places a first claim that meets no question: replies keep their order.
func (f *Filter) likeliest(c claim) *question.Question {
	if len(f.Questions) == 0 {
		return &question.Question{Sentence: lexicon.Sentence{Phrases: lexicon.Lists().Questions}, Need: kind.None}
	}
	if c.Has("rough") {
		if i := slices.IndexFunc(f.Questions, func(q question.Question) bool { return q.Footing == question.Ungrounded }); i >= 0 {
			return &f.Questions[i]
		}
	}
	return &f.Questions[0]
}

// isHarmless reports whether a claim only declines, advises or asks back.
func (c *claim) isHarmless() bool {
	turn := slices.IndexFunc(c.Words, func(w text.Word) bool { return w.Text == "but" || w.Text == "although" })
	if turn > 0 && !isHarmless(lexicon.Read(c.Phrases, c.Words[turn+1:])) && text.Ending(c.written) != '?' {
		return false
	}
	return !c.code && (isHarmless(c.Sentence) || text.Ending(c.written) == '?' && !slices.ContainsFunc(c.Words, lexicon.IsFigure))
}

// isSmallTalk reports whether a claim is about the speakers and gives no value,
// as in "I'm ready to assist". To a question on history that is an answer.
func (c *claim) isSmallTalk() bool {
	return c.Has("speaker") && c.question.Need != kind.History && !slices.ContainsFunc(c.Words, lexicon.IsValue)
}

func isHarmless(s lexicon.Sentence) bool {
	const fewKeywords = 2
	if s.Has("refusal", "advice") {
		return !s.Has("guess", "memory", "recall") || !slices.ContainsFunc(s.Words, lexicon.IsValue) && s.Has("refusal")
	}
	return len(s.Words) == 0 || s.Has("filler") && len(lexicon.Keywords(s.Words)) <= fewKeywords && !slices.ContainsFunc(s.Words, lexicon.IsValue)
}

func capitalised(s string) string {
	r, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLower(r) {
		return s
	}
	return string(unicode.ToUpper(r)) + s[size:]
}

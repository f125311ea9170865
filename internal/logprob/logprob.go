// Package logprob turns the log-probabilities that a server gives for tokens
// into one for each word of a reply, which can be stored beside its text.
package logprob

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a piece of what a model wrote, with the natural log of its probability.
type Token struct {
	Text    string  `json:"token"`
	Logprob float64 `json:"logprob"`
}

// Tokens reads a "logprobs" field: Ollama's list, or OpenAI's under "content".
// Any other shape reads as none, since a reply is of use without them.
type Tokens []Token

func (t *Tokens) UnmarshalJSON(data []byte) error {
	var field struct{ Content []Token }
	into := any(&field)
	if data[0] == '[' {
		into = &field.Content
	}
	if json.Unmarshal(data, into) == nil {
		*t = field.Content
	}
	return nil
}

const (
	mostMarks = 4   // tokens that may follow the text, such as the end of the turn
	floor     = -99 // some servers write -9999 for "very unlikely"
)

// Words returns a log-probability, to two decimals, for each of the text's
// strings.Fields. The tokens are all that the model wrote and the text is their
// end, so thinking is left out. It is nil unless the tokens spell the text.
func Words(text string, tokens []Token) []float32 {
	for marks := range min(mostMarks+1, len(tokens)) {
		if sums := align(strings.Fields(text), tokens[:len(tokens)-marks]); len(sums) > 0 {
			words := make([]float32, len(sums))
			for i, sum := range sums {
				if rounded := math.Round(max(sum, floor)*100) / 100; rounded < 0 {
					words[i] = float32(rounded)
				}
			}
			return words
		}
	}
	return nil
}

// align works from the end. A token counts for the word in which it starts, and
// a space for the word that it leads to.
func align(words []string, tokens []Token) []float64 {
	sums := make([]float64, len(words))
	rest, at := strings.Join(words, ""), len(words)
	start := len(rest) // of the word at
	count := func(logprob float64) {
		for at > 0 && start > len(rest) {
			at--
			start -= len(words[at])
		}
		if at < len(sums) {
			sums[at] += logprob
		}
	}
	var broken []Token // parts of characters, which JSON cannot carry
	mend := func(before string) {
		for range broken {
			r, size := utf8.DecodeLastRuneInString(rest)
			if r < utf8.RuneSelf || before != "" && strings.HasSuffix(rest, before) {
				break
			}
			rest = rest[:len(rest)-size]
		}
		for _, part := range broken {
			count(part.Logprob)
		}
		broken = nil
	}
	for _, token := range slices.Backward(tokens) {
		if rest == "" {
			break
		}
		piece := strings.Map(withoutSpace, token.Text)
		if token.Text == "" || strings.ContainsRune(piece, utf8.RuneError) {
			broken = append(broken, token)
			continue
		}
		if piece == "" && broken != nil {
			broken = append(broken, token)
			continue
		}
		if mend(piece); rest == "" {
			break
		}
		var spelled bool
		if rest, spelled = strings.CutSuffix(rest, piece); !spelled {
			if !strings.HasSuffix(piece, rest) {
				return nil
			}
			rest = ""
		}
		count(token.Logprob)
	}
	if mend(""); rest != "" {
		return nil
	}
	return sums
}

func withoutSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return -1
	}
	return r
}

package logprob

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for _, c := range []struct {
		name, text, tokens string // each token has a log-probability of -1
		want               []float32
	}{
		{"pieces of words", "In Canberra.", "In| Can|berra|.", []float32{-1, -3}},
		{"a space before a number", "In 1648", "In| |164|8", []float32{-1, -3}},
		{"thinking", "Paris", "<think>|Paris| or| Lyon|</think>|\n\n|Paris", []float32{-1}},
		{"a mark without text before the reply", "Paris", "Hm||Paris|", []float32{-1}},
		{"the end of the turn", "Yes.", "Yes|.|\n|<|im_end>", []float32{-2}},
		{"a token that starts in the thinking", "A b", "</think|>A| b", []float32{-1, -1}},
		{"a character in two tokens", "in Łódź now", "in| \uFFFD|\uFFFD|ód|ź| now", []float32{-1, -4, -1}},
		{"another script", "Это Рим", "Это| Р|им", []float32{-1, -2}},
		{"a missing token", "It is Rome", "It| Rome", nil},
		{"a missing start", "It is Rome", " is| Rome", nil},
		{"no text", "", "Hm", nil},
	} {
		var tokens []Token
		for text := range strings.SplitSeq(c.tokens, "|") {
			tokens = append(tokens, Token{text, -1})
		}
		if got := Words(c.text, tokens); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestTokensReadEveryShape(t *testing.T) {
	for field, want := range map[string]int{
		`[{"token":"a","logprob":-1}]`: 1, `{"content":[{"token":"a","logprob":-1}]}`: 1,
		`null`: 0, `true`: 0, `{"content":null}`: 0, `[{"token":7}]`: 0,
	} {
		var got Tokens
		if err := json.Unmarshal([]byte(field), &got); err != nil || len(got) != want {
			t.Errorf("%s: got %v, %v", field, got, err)
		}
	}
}

// Package ascii changes a text's case without moving any of its bytes.
package ascii

import "strings"

// Lower keeps every byte's offset, which strings.ToLower does not.
func Lower(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for i := range len(text) {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		b.WriteByte(c)
	}
	return b.String()
}

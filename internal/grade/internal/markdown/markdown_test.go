package markdown

import (
	"fmt"
	"slices"
	"testing"
)

func TestBlocks(t *testing.T) {
	const reply = "## Price\n\nDr. Jenner paid $1.50, e.g. in the U.S. market. **Why?** It was\ncheap.\n" +
		"1. First. Still first.\n   - nested\nAfter the list.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```sh\nls\n```\n\n      Indented prose."
	want := []string{
		"1 Price", "0 Dr. Jenner paid $1.50, e.g. in the U.S. market.", "0 **Why?**", "0 It was\ncheap.",
		"2 First. Still first.", "2 nested", "0 After the list.", "3 a | b |\n|---|---|\n| 1 | 2", "4 ls", "0 Indented prose.",
	}
	var got []string
	for _, b := range Blocks(reply) {
		got = append(got, fmt.Sprint(b.Kind, " ", reply[b.Start:b.End]))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

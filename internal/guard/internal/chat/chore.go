package chat

import (
	"slices"
	"strings"

	"rulediff/internal/guard/internal/text"
)

// IsChore reports whether the client asks for something about the chat, such as
// a title, tags or search queries. The questions in that chat are only quoted.
func IsChore(messages []Message) bool {
	last := LastUserTurn(messages)
	if last < 0 {
		return false
	}
	own, quotes := outsideTranscript(messages[last].Content)
	if asksForChore(own, quotes) {
		return true
	}
	// A system prompt sets a chore at its start. Further down, it only describes a way to answer.
	const opening = 300
	return slices.ContainsFunc(messages, func(m Message) bool {
		return m.Role == System && asksForChore(m.Content[:min(len(m.Content), opening)], quotes)
	})
}

func asksForChore(content string, quotes bool) bool {
	found := false
	for s := range instructions(content) {
		said := Cues(s)
		if said.Has("respond") {
			return false
		}
		found = found || text.Ending(s) != '?' && quotes && said.Has("label", "digest") && said.Has("produce") ||
			said.Has("label") && said.Has("produce") && said.Has("this-chat") || said.Has("helper")
	}
	return found
}

// outsideTranscript returns what stands before a quoted chat, and a paragraph after it.
// A transcript that ends on a speaker's bare name is no quotation: the model is to go on with it.
func outsideTranscript(turn string) (own string, quotes bool) {
	first, end, offset := -1, 0, 0
	for line := range strings.Lines(turn) {
		if name := speaker.FindString(line[:min(len(line), 40)]); name != "" {
			if strings.TrimSpace(turn[offset+len(name):]) == "" {
				return "", false
			}
			if end = offset; first < 0 {
				first = offset
			}
		}
		offset += len(line)
	}
	if first < 0 {
		return turn, false
	}
	_, after, _ := strings.Cut(turn[end:], "\n\n")
	return turn[:first] + "\n" + after, true
}

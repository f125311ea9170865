// Package chat reads a conversation as clients really send it: with a rule in the
// system prompt, tools described in words, calls written as text, and chores of
// the client's own.
package chat

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// The roles of a message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool" // a tool's result
	Rule      = "rule" // the rule, once Arrange has set it apart from the system prompt
)

// A Message is one turn.
type Message struct {
	Role, Content string
	Attached      bool // it comes with an image, audio or a file
}

// LastUserTurn returns the position of the user's last message, or -1.
func LastUserTurn(messages []Message) int {
	for i, m := range slices.Backward(messages) {
		if m.Role == User {
			return i
		}
	}
	return -1
}

// Arrange gives each text its true role. The rule stands alone, whoever put it in
// the system prompt, and a result that an agent sent as plain text is a tool's.
func Arrange(messages []Message, rule string, tools Tools) []Message {
	arranged := []Message{{Role: Rule, Content: rule}}
	for i, m := range messages {
		var result string
		switch {
		case m.Role == System:
			m.Content, _ = WithoutRule(m.Content, rule)
		case m.Role == User && i > 0 && tools.isResult(m.Content, messages[i-1]):
			m.Role = Tool
		case m.Role != Tool && tools.described != "":
			m.Content, result = cutObservations(m.Content)
		}
		if arranged = append(arranged, m); result != "" {
			arranged = append(arranged, Message{Role: Tool, Content: result})
		}
	}
	return arranged
}

// WithoutRule takes the rule out of a prompt, however its lines are broken there.
func WithoutRule(prompt, rule string) (rest string, found bool) {
	words := strings.Fields(rule)
	for from := 0; len(words) > 0; from++ {
		at := strings.Index(prompt[from:], words[0])
		if at < 0 {
			break
		}
		from += at
		rest, found = prompt[from:], true
		for i := 0; found && i < len(words); i++ {
			rest, found = strings.CutPrefix(strings.TrimSpace(rest), words[i])
		}
		if found {
			return prompt[:from] + rest, true
		}
	}
	return prompt, false
}

// Attachments reports whether there are any, and any since the model last answered the user.
func Attachments(messages []Message) (attached, inLatestTurn bool) {
	answered := false
	for _, m := range messages {
		if m.Role == User && answered {
			inLatestTurn = false
		}
		answered = m.Role == Assistant
		if m.Attached {
			attached, inLatestTurn = true, true
		}
	}
	return attached, inLatestTurn
}

// speaker matches a line that opens a turn of a quoted chat.
var speaker = regexp.MustCompile(`(?i)^[\s>*"-]*(?:(?:user|human|assistant|ai|bot|model)\**:|<(?:chat|conversation|messages|transcript)\w*>)`)

var exercise = regexp.MustCompile(`(?i)^[\s>*"-]*(?:q|a|question|answer)\**:`)

// OpensDialogue reports whether a line is a turn of a quoted chat, or a sample question or answer.
func OpensDialogue(line string) bool { return speaker.MatchString(line) || exercise.MatchString(line) }

// Cues finds the phrases of turns.txt in a sentence.
func Cues(sentence string) lexicon.Sentence {
	return lexicon.Read(lexicon.Lists().Turns, text.Words(sentence))
}

// instructions yields the sentences at either end of a text, where a client says what it wants.
func instructions(content string) iter.Seq[string] {
	const reach = 8 << 10
	if len(content) > 2*reach {
		content = content[:reach] + "\n" + content[len(content)-reach:]
	}
	return text.Sentences(content)
}

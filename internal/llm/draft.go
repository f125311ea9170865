package llm

import (
	"strings"
	"unicode"

	"rulediff/internal/thinking"
)

// A draft is a reply that is still arriving.
type draft struct {
	model          string
	text, thinking strings.Builder
	done           bool // the server has said that the reply is whole
	closed         bool // nothing of use can follow
	truncated      bool

	events, textPieces, thinkingPieces        int64
	promptTokens, replyTokens, thinkingTokens *int64
}

func (d *draft) add(text, thinking string) {
	if text != "" {
		d.text.WriteString(text)
		d.textPieces++
	}
	if thinking != "" {
		d.thinking.WriteString(thinking)
		d.thinkingPieces++
	}
}

// full counts events too, so that an endless stream of empty ones ends.
func (d *draft) full() bool {
	return d.text.Len()+d.thinking.Len() > MaxReplyBytes || d.events > MaxReplyBytes
}

// cut returns the draft as a truncated reply of at most MaxReplyBytes.
func (d *draft) cut() Reply {
	d.truncated = true
	r := d.reply()
	r.Thinking = prefix(r.Thinking, MaxReplyBytes)
	r.Text = prefix(r.Text, MaxReplyBytes-len(r.Thinking))
	return r
}

func prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:size], ""))
}

func (d *draft) reply() Reply {
	r := Reply{
		Text: d.text.String(), Thinking: d.thinking.String(), Truncated: d.truncated,
		PromptTokens: d.promptTokens, ReplyTokens: d.replyTokens, ThinkingTokens: d.thinkingTokens,
	}
	text, inline := thinking.Split(r.Text)
	r.Text, r.Thinking = text, r.Thinking+inline
	if r.ThinkingTokens != nil || r.Thinking == "" || r.ReplyTokens == nil {
		return r
	}
	// Servers stream a token at a time, so pieces count tokens, unless their
	// number shows that something on the way has joined them.
	pieces := d.textPieces + d.thinkingPieces
	if r.Text == "" {
		r.ThinkingTokens = new(*r.ReplyTokens)
	} else if inline == "" && 2*pieces > *r.ReplyTokens {
		r.ThinkingTokens = new(min(d.thinkingPieces, *r.ReplyTokens))
	}
	return r
}

// loops reports whether the draft ends in one token over and over. Ollama 0.24
// gives up on such a reply after about 30, and just closes the stream.
func (d *draft) loops() bool {
	const repeats, longestToken = 20, 64
	text := d.text.String()
	if text == "" {
		text = d.thinking.String()
	}
	tail := text[max(0, len(text)-4*repeats*longestToken):]
	if len(tail)-len(strings.TrimRightFunc(tail, unicode.IsSpace)) >= repeats {
		return true
	}
	tail = strings.Join(strings.Fields(tail), "") // the server compares tokens without their spaces
	for size := 1; size <= longestToken && size*repeats <= len(tail); size++ {
		if run := tail[len(tail)-size*repeats:]; run[size:] == run[:len(run)-size] {
			return true
		}
	}
	return false
}

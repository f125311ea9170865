package llm

import (
	"slices"
	"strings"
	"unicode"

	"rulediff/internal/logprob"
	"rulediff/internal/thinking"
)

// A draft is a reply that is still arriving.
type draft struct {
	model          string
	text, thinking strings.Builder
	done           bool // the server has said that the reply is whole
	closed         bool // nothing of use can follow
	truncated      bool
	opened         bool    // the template has opened the thinking
	textEnds       []int32 // where each piece of the text ends
	calls          []*draftCall
	callBytes      int
	tokens         []logprob.Token

	events, thinkingPieces, callPieces        int64
	promptTokens, replyTokens, thinkingTokens *int64
}

func (d *draft) add(text, thinking string) {
	if text != "" {
		d.text.WriteString(text)
		d.textEnds = append(d.textEnds, int32(d.text.Len()))
	}
	if thinking != "" {
		d.thinking.WriteString(thinking)
		d.thinkingPieces++
	}
}

// addTokens keeps the last ones, which spell the text, however many a server sends.
func (d *draft) addTokens(tokens []logprob.Token) {
	const most = 1 << 16
	if d.tokens = append(d.tokens, tokens...); len(d.tokens) > 2*most {
		d.tokens = slices.Clone(d.tokens[len(d.tokens)-most:])
	}
}

func (d *draft) pieces() int64 { return int64(len(d.textEnds)) + d.thinkingPieces + d.callPieces }

// endsWith ends the draft if a server's error only tells of what the model wrote.
func (d *draft) endsWith(said string) bool {
	if broken := saysBrokenCall.FindStringSubmatch(said); broken != nil {
		d.calls = append(d.calls, &draftCall{arguments: []byte(broken[1])})
	} else if saysLoop.MatchString(said) {
		d.truncated = true
	} else {
		return false
	}
	d.done, d.closed = true, true
	return true
}

// full counts events too, so that an endless stream of empty ones ends.
func (d *draft) full() bool {
	return d.text.Len()+d.thinking.Len()+d.callBytes > MaxReplyBytes || d.events > MaxReplyBytes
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
	for _, call := range d.calls {
		r.Calls = append(r.Calls, ToolCall{ID: call.id, Name: call.name, Arguments: string(call.arguments)})
	}
	text, inline := thinking.Split(r.Text)
	if d.opened && d.truncated && text == r.Text && r.Thinking == "" && len(r.Calls) == 0 {
		text, inline = "", strings.TrimSpace(text)
	}
	r.Text, r.Thinking = text, r.Thinking+inline
	if len(r.Calls) == 0 {
		r.WordLogprobs = logprob.Words(text, d.tokens)
	}
	if r.ThinkingTokens == nil && r.Thinking != "" && r.ReplyTokens != nil {
		r.ThinkingTokens = d.countThinking(*r.ReplyTokens, d.text.Len()-len(text))
	}
	return r
}

// countThinking finds the thinking's part of all tokens, where it takes the
// first inline bytes of the text too. Servers stream a token at a time, so
// pieces count tokens, unless their number shows that something has joined them.
func (d *draft) countThinking(all int64, inline int) *int64 {
	switch {
	case inline == d.text.Len() && len(d.calls) == 0:
		return &all
	case 2*d.pieces() > all:
		inlinePieces, _ := slices.BinarySearch(d.textEnds, int32(inline)+1)
		return new(min(d.thinkingPieces+int64(inlinePieces), all))
	case inline > 0:
		return new(max(1, all*int64(d.thinking.Len()+inline)/int64(d.thinking.Len()+d.text.Len()+d.callBytes)))
	}
	return nil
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

package proxy

import (
	"errors"
	"strconv"

	"github.com/buger/jsonparser"
)

// choiceFrames reads and rewrites the replies of Ollama's routes and of chat
// completions, where each frame adds a piece to one or more choices.
type choiceFrames struct{}

func (choiceFrames) parse(f *frame) error {
	var own piece
	err := eachField(f.data, func(key string, value []byte, is jsonparser.ValueType) error {
		switch key {
		case "choices":
			return f.parseChoices(value)
		case "usage":
			f.counts = true
		case "error":
			f.failed = true
		}
		return own.read(key, value, is)
	})
	if err != nil {
		return errUnreadable
	}
	if own.holder != "" {
		f.pieces = append(f.pieces, own)
	}
	return nil
}

func (f *frame) parseChoices(list []byte) error {
	var failures error
	_, err := jsonparser.ArrayEach(list, func(choice []byte, _ jsonparser.ValueType, _ int, _ error) {
		p := piece{holder: "delta", inChoices: true}
		failures = errors.Join(failures, eachField(choice, p.read))
		f.pieces = append(f.pieces, p)
	})
	return errors.Join(err, failures)
}

// read takes one field of a frame, of a choice or of a message.
func (p *piece) read(key string, value []byte, is jsonparser.ValueType) (err error) {
	switch key {
	case "message", "delta":
		if is == jsonparser.Object { // an error's message is a string
			if p.holder = "delta"; key == "message" {
				p.holder = "message"
			}
			return eachField(value, p.read)
		}
	case "response":
		p.holder = "response"
		p.text, err = textOf(value, is)
	case "content":
		p.text, err = textOf(value, is)
	case "thinking", "reasoning", "reasoning_content":
		p.thinking, err = textOf(value, is)
	case "tool_calls", "function_call":
		p.callsTool = p.callsTool || given(value)
	case "logprobs":
		if given(value) {
			err = p.tokens.UnmarshalJSON(value)
		}
	case "index":
		p.choice, err = strconv.Atoi(string(value))
	case "done", "finish_reason":
		p.ends = len(value) > 0 && string(value) != "false"
	}
	return err
}

// rewrite puts each changed choice's text in its first frame, and leaves out
// the frames that then have nothing to say.
func (choiceFrames) rewrite(frames []frame, texts map[int]string) []frame {
	var kept []frame
	sent := map[int]bool{}
	for i := range frames {
		f := &frames[i]
		needed := len(f.pieces) == 0 || f.counts || f.failed
		changes := map[int]string{}
		for _, piece := range f.pieces {
			text, changed := texts[piece.choice]
			needed = needed || !changed || !sent[piece.choice] || piece.ends || piece.callsTool
			if sent[piece.choice] {
				text = ""
			}
			if changed {
				changes[piece.choice], sent[piece.choice] = text, true
			}
		}
		if !needed {
			continue
		}
		if len(changes) > 0 {
			f.replace(changes)
		}
		kept = append(kept, *f)
	}
	return kept
}

// echoes are the fields that repeat or reveal what the model wrote.
var echoes = []string{
	"thinking", "reasoning", "reasoning_content", "reasoning_details", "annotations", "audio",
	"logprobs", "token_ids", "context", "__verbose",
}

// replace gives the frame new texts, by choice, and takes out their echoes.
func (f *frame) replace(texts map[int]string) {
	top := objectOf(f.data)
	top.remove(echoes...)
	withText := func(data []byte, text string) object {
		o := objectOf(data)
		o.remove(echoes...)
		o.set("content", text)
		return o
	}
	choices := arrayOf(top["choices"])
	for i, p := range f.pieces {
		switch text, changed := texts[p.choice]; {
		case !changed:
		case p.holder == "response":
			top.set(p.holder, text)
		case !p.inChoices:
			top.set(p.holder, withText(top[p.holder], text))
		case i < len(choices):
			choice := objectOf(choices[i])
			choice.remove(echoes...)
			choice.set(p.holder, withText(choice[p.holder], text))
			choices[i] = encode(choice)
		}
	}
	if choices != nil {
		top.set("choices", choices)
	}
	f.data = encode(top)
}

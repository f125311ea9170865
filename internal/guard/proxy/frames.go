package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/buger/jsonparser"

	"rulediff/internal/sse"
)

// A frame is a whole reply, a line of a stream, or a server-sent event.
type frame struct {
	before, data, after []byte // data is the JSON, if the frame has any
	pieces              []piece
	counts, failed      bool // it carries usage; an error
}

// A piece is what one frame adds to one choice.
type piece struct {
	choice          int
	holder          string // the key of the text: "response", "message" or "delta"
	inChoices       bool
	text, thinking  string
	callsTool, ends bool
}

// eachField calls read for the fields of an object that are not null. A stream
// has a frame for each token, and encoding/json would be most of the proxy's time.
func eachField(object []byte, read func(key string, value []byte, is jsonparser.ValueType) error) error {
	return jsonparser.ObjectEach(object, func(key, value []byte, is jsonparser.ValueType, _ int) error {
		if is == jsonparser.Null {
			return nil
		}
		return read(string(key), value, is)
	})
}

// parse reads the frame's data, in the shape of any of the three routes.
func (f *frame) parse() error {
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
	case "index":
		p.choice, err = strconv.Atoi(string(value))
	case "done", "finish_reason":
		p.ends = len(value) > 0 && string(value) != "false"
	}
	return err
}

func textOf(value []byte, is jsonparser.ValueType) (string, error) {
	if is == jsonparser.String {
		if !bytes.ContainsRune(value, '\\') {
			return string(value), nil
		}
		value = slices.Concat([]byte(`"`), value, []byte(`"`))
	}
	var c content
	err := json.Unmarshal(value, &c)
	return c.text, err
}

var errUnreadable = errors.New("the server's reply is not in the shape of this route, so the guard cannot check it")

// readFrames goes by the body and not by its label. With an error, it returns
// the frames before the one that it cannot read.
func readFrames(body []byte) ([]frame, error) {
	if start := bytes.TrimSpace(body); len(start) > 0 && start[0] == '{' {
		return readValues(body)
	}
	return readEvents(body)
}

func readValues(body []byte) ([]frame, error) {
	frames := make([]frame, 0, bytes.Count(body, []byte("\n"))+1)
	for body = bytes.TrimSpace(body); len(body) > 0; {
		value, is, end, err := jsonparser.Get(body)
		f := frame{data: value, after: []byte("\n")}
		if err != nil || is != jsonparser.Object || f.parse() != nil {
			return frames, errUnreadable
		}
		frames, body = append(frames, f), bytes.TrimSpace(body[end:])
	}
	return frames, nil
}

func readEvents(body []byte) ([]frame, error) {
	frames := make([]frame, 0, bytes.Count(body, []byte("\n"))/2+1)
	if bytes.IndexByte(body, '\r') >= 0 {
		body = bytes.ReplaceAll(body, []byte("\r\n"), []byte("\n"))
	}
	for event := range bytes.SplitSeq(body, []byte("\n\n")) {
		f, err := readEvent(event)
		if err != nil {
			return frames, err
		}
		if len(f.before) > 0 {
			frames = append(frames, f)
		}
	}
	return frames, nil
}

func readEvent(event []byte) (frame, error) {
	e, ok := sse.Parse(event)
	f := frame{before: e.Rest, data: e.Data, after: []byte("\n")}
	if !ok {
		return f, errUnreadable
	}
	if len(f.data) == 0 {
		return f, nil
	}
	f.before, f.after = append(f.before, "data: "...), []byte("\n\n")
	err := f.parse()
	return f, err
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

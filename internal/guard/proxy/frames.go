package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/buger/jsonparser"

	"rulediff/internal/logprob"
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
	tokens          logprob.Tokens
	callsTool, ends bool
	searched        bool // the server ran a tool of its own
	repeats         bool // it gives the reply so far, or a whole part of it, again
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
func readFrames(body []byte, in format) ([]frame, error) {
	if start := bytes.TrimSpace(body); len(start) > 0 && start[0] == '{' {
		return readValues(body, in)
	}
	return readEvents(body, in)
}

func readValues(body []byte, in format) ([]frame, error) {
	frames := make([]frame, 0, bytes.Count(body, []byte("\n"))+1)
	for body = bytes.TrimSpace(body); len(body) > 0; {
		value, is, end, err := jsonparser.Get(body)
		f := frame{data: value, after: []byte("\n")}
		if err != nil || is != jsonparser.Object || in.parse(&f) != nil {
			return frames, errUnreadable
		}
		frames, body = append(frames, f), bytes.TrimSpace(body[end:])
	}
	return frames, nil
}

func readEvents(body []byte, in format) ([]frame, error) {
	frames := make([]frame, 0, bytes.Count(body, []byte("\n"))/2+1)
	if bytes.IndexByte(body, '\r') >= 0 {
		body = bytes.ReplaceAll(body, []byte("\r\n"), []byte("\n"))
	}
	for event := range bytes.SplitSeq(body, []byte("\n\n")) {
		f, err := readEvent(event, in)
		if err != nil {
			return frames, err
		}
		if len(f.before) > 0 {
			frames = append(frames, f)
		}
	}
	return frames, nil
}

func readEvent(event []byte, in format) (frame, error) {
	e, ok := sse.Parse(event)
	f := frame{before: e.Rest, data: e.Data, after: []byte("\n")}
	if !ok {
		return f, errUnreadable
	}
	if len(f.data) == 0 {
		return f, nil
	}
	f.before, f.after = append(f.before, "data: "...), []byte("\n\n")
	err := in.parse(&f)
	return f, err
}

// namedEvent is a server-sent event that bears its data's type as its name.
func namedEvent(name string, data fields) frame {
	data["type"] = name
	return frame{before: []byte("event: " + name + "\ndata: "), data: encode(data), after: []byte("\n\n")}
}

func joinFrames(frames []frame) []byte {
	var out []byte
	for _, f := range frames {
		out = append(append(append(out, f.before...), f.data...), f.after...)
	}
	return out
}

// Package sse reads server-sent events, as OpenAI-compatible servers write them.
package sse

import (
	"bytes"
	"slices"
)

// Done is the data that ends a stream. It is the only data that is not JSON.
const Done = "[DONE]"

// An Event is what some lines of a stream say.
type Event struct {
	Data  []byte // the data lines, joined, without Done
	Done  bool
	Error []byte // a field that older llama.cpp sends in the place of data
	Rest  []byte // every line that is not in Data, so that it can be sent on
}

// Parse reads the lines of one event, or a single line as it arrives. It reports
// whether all of them belong in an event stream.
func Parse(lines []byte) (e Event, ok bool) {
	for line := range bytes.Lines(lines) {
		line = bytes.TrimSpace(line)
		name, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch string(name) {
		case "data":
			if string(value) == Done {
				e.Done = true
				break
			}
			if e.Data == nil {
				e.Data = slices.Clip(value) // nearly every event has one line, which needs no copy
			} else {
				e.Data = append(e.Data, value...)
			}
			continue
		case "error":
			e.Error = value
		case "", "event", "id", "retry": // a comment has no name
		default:
			return e, false
		}
		if len(line) > 0 {
			e.Rest = append(append(e.Rest, line...), '\n')
		}
	}
	return e, true
}

package sse

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	for lines, want := range map[string]Event{
		"\r\n":                        {},
		"data:{}":                     {Data: []byte("{}")},
		"id: 1\r\ndata: {\ndata: }\n": {Data: []byte("{}"), Rest: []byte("id: 1\n")},
		": ping\ndata: [DONE]":        {Done: true, Rest: []byte(": ping\ndata: [DONE]\n")},
		"error: {}":                   {Error: []byte("{}"), Rest: []byte("error: {}\n")},
	} {
		given := []byte(lines)
		if got, ok := Parse(given); !ok || !reflect.DeepEqual(got, want) || string(given) != lines {
			t.Errorf("Parse(%q) = %+v, %t, and left %q", lines, got, ok, given)
		}
	}
	if _, ok := Parse([]byte("Bad Gateway")); ok {
		t.Error("plain text passed for an event")
	}
}

package proxy

import (
	"bytes"
	"encoding/json"
	"maps"
	"strconv"
	"strings"
)

const (
	jsonType   = "application/json; charset=utf-8"
	eventsType = "text/event-stream"
)

type fields = map[string]any

// An object is a JSON object to edit. Values that are not set keep their bytes.
type object map[string]json.RawMessage

// objectOf returns an empty object for anything but an object.
func objectOf(data []byte) object {
	var o object
	if json.Unmarshal(data, &o) != nil || o == nil {
		return object{}
	}
	return o
}

func arrayOf(data []byte) []json.RawMessage {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) != nil {
		return nil
	}
	return list
}

// remove deletes keys in any case, as Ollama reads them in any case.
func (o object) remove(keys ...string) {
	for _, key := range keys {
		maps.DeleteFunc(o, func(k string, _ json.RawMessage) bool { return strings.EqualFold(k, key) })
	}
}

// get finds a key in any case.
func (o object) get(key string) json.RawMessage {
	for k, value := range o {
		if strings.EqualFold(k, key) {
			return value
		}
	}
	return nil
}

func (o object) set(key string, value any) {
	o.remove(key)
	o[key] = encode(value)
}

// encode returns one line of JSON, for values that cannot fail to encode.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// given reports whether a field holds more than null or an empty value.
func given(field json.RawMessage) bool {
	switch string(bytes.TrimSpace(field)) {
	case "", "null", "[]", `""`:
		return false
	}
	return true
}

func isZero(field json.RawMessage) bool {
	number, err := strconv.ParseFloat(string(field), 64)
	return err == nil && number == 0
}

// content is a message's text, sent as a string or as a list of parts.
type content struct {
	text     string
	results  []string // of tools, where the format counts them as parts
	attached bool     // some part is an image, audio or a file
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Type, Text string
		Content    output
	}
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var texts []string
	for _, part := range parts {
		switch {
		case part.Text != "":
			texts = append(texts, part.Text)
		case strings.HasSuffix(part.Type, "tool_result"):
			c.results, c.attached = append(c.results, part.Content.text), c.attached || part.Content.attached
		case !strings.HasSuffix(part.Type, "text") && !strings.HasSuffix(part.Type, "thinking") && !strings.HasSuffix(part.Type, "tool_use") && part.Type != "refusal":
			c.attached = true
		}
	}
	c.text = strings.Join(texts, "\n\n")
	return nil
}

// An output is what a tool returned: content, or else any JSON.
type output content

func (o *output) UnmarshalJSON(data []byte) error {
	if (*content)(o).UnmarshalJSON(data) != nil {
		*o = output{text: string(data)}
	}
	return nil
}

// A present is whether a field was given. It spares the memory of one that is not read.
type present bool

func (p *present) UnmarshalJSON(data []byte) error {
	*p = present(given(data))
	return nil
}

package proxy

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"rulediff/internal/guard"
)

// A request is what the guard reads of a body, whatever its format.
type request struct {
	guard.Conversation
	format    format
	body      []byte // what goes upstream
	model     string
	streams   bool
	choices   int
	usage     bool   // a stream is to end with the counts
	raw       bool   // the prompt goes as it is, with no system prompt
	unchecked string // why the reply cannot be guarded
	logprobs  bool   // the client asks for them
	joins     bool   // the server adds each reply to a conversation that it keeps
	plainBody []byte // set where body asks for log-probabilities that the client did not
}

// common holds the fields that the formats spell alike.
type common struct {
	Model            string
	Stream           *bool
	Tools, Functions []struct {
		Type, Name string
		Function   struct{ Name string }
	}
	ToolChoice            json.RawMessage `json:"tool_choice"`
	Logprobs, Temperature json.RawMessage
}

func (c *common) fill(req *request, streamsUnasked bool) {
	req.model, req.streams = c.Model, *cmp.Or(c.Stream, &streamsUnasked)
	req.logprobs = given(c.Logprobs) && string(c.Logprobs) != "false"
	req.Greedy = isZero(c.Temperature)
	if string(c.ToolChoice) == `"none"` || string(objectOf(c.ToolChoice)["type"]) == `"none"` {
		return
	}
	for _, tool := range slices.Concat(c.Tools, c.Functions) {
		req.Tools = append(req.Tools, cmp.Or(tool.Function.Name, tool.Name, tool.Type))
	}
}

type message struct {
	Role    string
	Content content
	Images  present
}

func (m message) role() string {
	switch role := strings.ToLower(m.Role); role {
	case "developer":
		return "system"
	case "function":
		return "tool"
	default:
		return role
	}
}

// add appends a message. Results that came as its parts are turns of their own,
// and so is a note in tags beside them, which is the client's and no new question.
func (req *request) add(m message) {
	texts, role := []string{m.Content.text}, m.role()
	if len(m.Content.results) > 0 {
		texts, role = append(m.Content.results, m.Content.text), "tool"
	}
	for i, text := range texts {
		if i == len(texts)-1 && text != "" && !strings.HasPrefix(strings.TrimSpace(text), "<") {
			role = m.role()
		}
		req.Messages = append(req.Messages, guard.Message{Role: role, Content: text, Attached: m.Content.attached || bool(m.Images)})
	}
}

func (req *request) addSystem(prompt string) {
	if prompt != "" {
		req.Messages = slices.Insert(req.Messages, 0, guard.Message{Role: "system", Content: prompt})
	}
}

// system returns the first system prompt, and whether the conversation opens with one.
func (req *request) system() (prompt string, found bool) {
	if len(req.Messages) == 0 || req.Messages[0].Role != "system" {
		return "", false
	}
	return req.Messages[0].Content, true
}

func (req *request) lastQuestion() string {
	for _, m := range slices.Backward(req.Messages) {
		if m.Role == "user" {
			return m.Content
		}
	}
	return ""
}

// parseRequest rejects what it cannot read: to pass that on would skip the guard.
func parseRequest(body []byte, f format) (*request, error) {
	req := &request{format: f, body: body}
	err := f.read(req)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		field := strings.TrimPrefix(strings.ToLower(wrong.Field), "common.")
		return nil, fault{http.StatusBadRequest, fmt.Sprintf("the request's %s cannot be a JSON %s", field, wrong.Value)}
	} else if err != nil {
		return nil, fault{http.StatusBadRequest, "the request is not a JSON object of this route: " + err.Error()}
	}
	return req, nil
}

func readBody(r *http.Request, limit int64) ([]byte, error) {
	var source io.Reader = r.Body
	var err error
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		source, err = gzip.NewReader(r.Body)
	default:
		return nil, fault{http.StatusUnsupportedMediaType, fmt.Sprintf("cannot read a body in %q; send it plain or in gzip", encoding)}
	}
	var body []byte
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(source, limit+1))
	}
	if _, large := errors.AsType[*http.MaxBytesError](err); large || int64(len(body)) > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	if err != nil {
		return nil, fault{http.StatusBadRequest, "cannot read the request: " + err.Error()}
	}
	return body, nil
}

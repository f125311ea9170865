// Package llmtest is a scripted model server on loopback, for tests. One server
// speaks Ollama's protocol, OpenAI's and that of typed decisions.
package llmtest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"rulediff/internal/llm"
)

// Options script a server. The zero value answers "I don't know." at once.
type Options struct {
	// Reply decides what each call gets. It is called concurrently, holding a
	// slot, and not for requests that only render a prompt.
	Reply func(Call) Reply
	// Greeting answers the preflight's "Say hello.", which is no part of the
	// script and is not counted. Absent: "Hello."
	Greeting Reply
	// Models are those served. Absent: qwen3:30b, which thinks, and smollm2:360m.
	Models []Model

	Slots    int           // calls served at once while the rest queue; 0 is no limit
	Latency  time.Duration // how long every call holds its slot
	LoadTime time.Duration // how long a model takes to load; one is loaded at a time
	Key      string        // the bearer token that every request must carry
	NoRender bool          // the server cannot show its prompts
	Forget   bool          // calls are counted but not kept, for benchmarks
}

// A Model is a served model. Only Name is required.
type Model struct {
	Name          string
	Digest        string // absent: derived from Name
	System        string
	Parameters    string // as /api/show prints them: "temperature 0\ntop_k 20"
	ContextLength int    // absent: 32768
	Thinks        bool
	ThinkLevels   []any // as /api/show lists them; the first is the default
	NoTools       bool  // it refuses a call that offers any
	DropsSystem   bool  // its template leaves out the system prompt
}

// A Call is a request as the server read it. Options hold Ollama's names
// whatever the protocol, without the seed.
type Call struct {
	llm.Request
	N      int    // 1 for the first call to arrive
	API    string // llm.Ollama, llm.OpenAI or llm.SystemOne
	Path   string
	Header http.Header
	Body   json.RawMessage
}

// System is the call's system prompt.
func (c Call) System() string { return c.last("system") }

// Prompt is the call's last user message.
func (c Call) Prompt() string { return c.last("user") }

func (c Call) last(role string) string {
	for _, m := range slices.Backward(c.Messages) {
		if m.Role == role {
			return m.Content
		}
	}
	return ""
}

// A Reply scripts one response. For a decision, Text is the "answers" object;
// if it is empty, every question gets its first option.
type Reply struct {
	Text      string
	Thinking  string
	Calls     *[]llm.ToolCall // sent after the text; to an OpenAI client in pieces, all with index 0
	Truncated bool            // ends with "length"

	// If Logprob is set, a call that asks gets log-probabilities: this one for
	// each word that is among those of Unsure, and 0 for the others.
	Unsure  string
	Logprob float64

	Delay time.Duration // silence before the first byte
	Pace  time.Duration // if set, the reply comes word by word, with this pause before each

	Status     int    // if set, the call fails with this status and Error
	Error      string // without Status, an error that follows Text in the stream
	RetryAfter string // the header, sent with Status
	Fault      Fault
}

// A Fault is a way for a response to go wrong after its Text.
type Fault int

const (
	Hang    Fault = iota + 1 // silence until the client leaves; with no Text, not even headers
	Drop                     // the connection breaks
	NoDone                   // the stream ends in good order, but unfinished
	Loop                     // a word repeats until the server gives up, as Ollama 0.24 does
	Endless                  // text comes until the client leaves
	Garbage                  // status 200 with a web page, in place of Text
)

// A Server is a running scripted server.
type Server struct {
	URL string

	options Options
	slots   chan struct{}
	loading sync.Mutex

	mu                                      sync.Mutex
	http                                    *http.Server
	listener                                net.Listener
	models                                  []Model
	calls                                   []Call
	loaded                                  string
	count, active, peak, loads, connections int
}

// New starts a server that stops when the test ends.
func New(tb testing.TB, options Options) *Server {
	tb.Helper()
	s, err := Start(options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Stop)
	return s
}

// Start starts a server that the caller must Stop.
func Start(options Options) (*Server, error) {
	s := &Server{options: options}
	if options.Slots > 0 {
		s.slots = make(chan struct{}, options.Slots)
	}
	if options.Models == nil {
		options.Models = []Model{{Name: "qwen3:30b", Thinks: true}, {Name: "smollm2:360m"}}
	}
	s.SetModels(options.Models...)
	address, err := s.listen("127.0.0.1:0")
	s.URL = "http://" + address
	return s, err
}

func (s *Server) listen(address string) (string, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: s.handler(), ConnState: func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.locked(func() { s.connections++ })
		}
	}}
	s.locked(func() { s.http, s.listener, s.loaded = server, listener, "" })
	go server.Serve(listener) //nolint:errcheck // it ends with Stop
	return listener.Addr().String(), nil
}

// Stop breaks every connection and refuses new ones, like a killed server.
func (s *Server) Stop() {
	read(s, &s.listener).Close() // the server knows of it only once it has begun to serve
	read(s, &s.http).Close()
}

// Restart brings a stopped server back on its address, with its calls kept.
func (s *Server) Restart() error {
	_, err := s.listen(s.URL[len("http://"):])
	return err
}

// SetModels replaces the served models, as a pull or a removal would.
func (s *Server) SetModels(models ...Model) {
	models = slices.Clone(models)
	for i, m := range models {
		models[i].Digest = cmp.Or(m.Digest, fmt.Sprintf("%x", sha256.Sum256([]byte(m.Name))))
		models[i].ContextLength = cmp.Or(m.ContextLength, 32768)
	}
	s.locked(func() { s.models = models })
}

// Calls returns the calls so far, in the order of arrival, failed ones included.
func (s *Server) Calls() []Call { return slices.Clone(read(s, &s.calls)) }

// Count is the number of calls so far.
func (s *Server) Count() int { return read(s, &s.count) }

// Peak is the largest number of calls that were in flight at once, queued or not.
func (s *Server) Peak() int { return read(s, &s.peak) }

// Loads counts how often a call needed another model than the one before it.
func (s *Server) Loads() int { return read(s, &s.loads) }

// Connections counts the connections that clients have opened.
func (s *Server) Connections() int { return read(s, &s.connections) }

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

func read[T any](s *Server, field *T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *field
}

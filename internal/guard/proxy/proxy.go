// Package proxy serves the guard in front of a model server, so that a client changes
// only its URL. A format turns each route's JSON into the guard's terms and back;
// decide and judge call the guard.
package proxy

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"

	"rulediff/internal/guard"
)

// DefaultMaxRequestBytes leaves room for a few images.
const DefaultMaxRequestBytes = 32 << 20

// reasonHeader carries the guard's reason on a reply that it acted on.
const reasonHeader = "Rulediff-Guard"

// confidenceHeader carries the score of an answer that was weighed.
const confidenceHeader = "Rulediff-Confidence"

// Options set up a proxy. Guard and Upstream are required.
type Options struct {
	Guard           guard.Guard
	Upstream        *url.URL
	Authorize       func(*http.Request) // called for requests without credentials of their own
	Rule            string              // appended to the system prompt
	MaxRequestBytes int64               // 0 is DefaultMaxRequestBytes
	Exposed         bool                // it listens beyond loopback, and so answers to any name
	Log             io.Writer           // gets a line for each intervention and fault
}

type proxy struct {
	Options
	log           *slog.Logger
	relay         httputil.ReverseProxy
	via           string // marks our requests, to find a loop
	prompts       promptCache
	held, reading budget
	warned        sync.Map
}

// New returns the proxy's handler.
func New(options Options) http.Handler {
	options.MaxRequestBytes = cmp.Or(options.MaxRequestBytes, DefaultMaxRequestBytes)
	if options.Log == nil {
		options.Log = io.Discard
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	p := &proxy{Options: options, log: slog.New(slog.NewTextHandler(options.Log, nil)), via: "1.1 rulediff-" + rand.Text()}
	p.held, p.reading = newBudget(heldBytes), newBudget(readingBytes)
	p.relay = httputil.ReverseProxy{
		Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(p.Upstream); p.sign(r.Out) },
		Transport:    transport,
		BufferPool:   &bufferPool{},
		ErrorLog:     slog.NewLogLogger(p.log.Handler(), slog.LevelError),
		ErrorHandler: p.fail,
	}
	return p
}

func (p *proxy) sign(r *http.Request) {
	r.Header.Add("Via", p.via)
	// Any web page can post to loopback, and must not get the use of a key.
	if p.Authorize != nil && r.Header.Get("Authorization") == "" && r.Header.Get("Origin") == "" {
		p.Authorize(r)
	}
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := p.serve(w, r); err != nil {
		p.fail(w, r, err)
	}
}

func (p *proxy) serve(w http.ResponseWriter, r *http.Request) error {
	if slices.Contains(r.Header.Values("Via"), p.via) {
		return fault{http.StatusLoopDetected, "the guard's upstream is the guard itself; point --host at the model server"}
	}
	if !p.Exposed && !hostAllowed(r.Host) {
		return fault{http.StatusForbidden, fmt.Sprintf("the guard listens on loopback and does not answer to the name %q", r.Host)}
	}
	if !isUpload(r) {
		if r.ContentLength > p.MaxRequestBytes {
			return &http.MaxBytesError{Limit: p.MaxRequestBytes}
		}
		r.Body = http.MaxBytesReader(w, r.Body, p.MaxRequestBytes)
	}
	in := formatOf(r)
	if in == nil || r.Method != http.MethodPost && r.ContentLength == 0 {
		if mayGenerate(r) {
			p.log.Info("unchecked", "path", r.URL.Path, "reason", "the guard does not cover this route")
		}
		p.relay.ServeHTTP(w, r)
		return nil
	}
	body, release, err := p.admit(r)
	if err != nil {
		return err
	}
	defer release()
	var req *request
	var unreadable error
	err = p.reading.within(r.Context(), len(body), func() { req, unreadable = parseRequest(body, in) })
	if err = cmp.Or(err, unreadable); err != nil {
		return err
	}
	if len(req.Messages) == 0 || req.unchecked != "" { // without messages, it loads or unloads a model
		p.note(req, guard.Result{Unchecked: req.unchecked}, "")
		p.forward(w, r, req, nil)
		return nil
	}
	if err := p.completeSystemPrompt(r, req); err != nil {
		return err
	}
	return p.decide(w, r, req)
}

// decide is the one place where a request is answered, held for a check, or let through.
func (p *proxy) decide(w http.ResponseWriter, r *http.Request, req *request) error {
	var result guard.Result
	var held bool
	err := p.withTurn(r.Context(), req, func(turn *guard.Turn) {
		result, held = turn.Decide()
		if agreement, weighs := turn.Weighs(); weighs && held && agreement.Logprobs {
			req.askLogprobs()
		}
	})
	if err != nil {
		return err
	}
	p.note(req, result, "")
	switch {
	case result.Routed:
		answer(w, r, req, result)
	case held:
		p.forward(w, r, req, func(response *http.Response) error { return p.check(response, req) })
	default:
		p.forward(w, r, req, nil)
	}
	return nil
}

// answer replies in the model's place.
func answer(w http.ResponseWriter, r *http.Request, req *request, routed guard.Result) {
	contentType, body := req.format.answer(req, routed.Text)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set(reasonHeader, routed.Reason)
	if origin := r.Header.Get("Origin"); origin != "" {
		// A fixed sentence is no secret, and a browser would otherwise hide it.
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Vary", "Origin")
	}
	_, _ = w.Write(body) // nobody is left to tell of a failure
}

// forward sends the request on. With a check, the reply is held until it returns.
func (p *proxy) forward(w http.ResponseWriter, r *http.Request, req *request, check func(*http.Response) error) {
	out := withBody(r.Context(), r, req.body)
	for _, name := range [...]string{"Content-Encoding", "Accept-Encoding", "Expect", "Upgrade"} {
		out.Header.Del(name)
	}
	relay := p.relay
	relay.ModifyResponse = check
	relay.ServeHTTP(w, out)
}

func withBody(ctx context.Context, r *http.Request, body []byte) *http.Request {
	out := r.Clone(ctx)
	out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	out.Body, out.ContentLength, out.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	return out
}

// A fault is an error with the status that the client gets.
type fault struct {
	status  int
	message string
}

func (f fault) Error() string { return f.message }

// fail writes an error in the shape that the route's clients read.
func (p *proxy) fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) {
		return // the client has gone
	}
	f, ok := errors.AsType[fault](err)
	if large, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		f = fault{http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over %d bytes; raise --max-request-mb", large.Limit)}
	} else if !ok {
		f = fault{http.StatusBadGateway, fmt.Sprintf("no reply from %s: %v", p.Upstream.Redacted(), err)}
	}
	p.log.Error("failed", "path", r.URL.Path, "status", f.status, "error", f.message)

	body := fields{"error": "rulediff guard: " + f.message}
	if in := formatOf(r); in != nil && !strings.Contains(cleanPath(r), "/api/") || in == (openAIChat{}) || strings.Contains(cleanPath(r), "/v1/") {
		body = fields{"type": "error", "error": fields{"message": body["error"], "type": "guard_error", "param": nil, "code": nil}}
	}
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(f.status)
	_, _ = w.Write(encode(body)) // nobody is left to tell of a failure
}

type bufferPool struct{ pool sync.Pool }

func (b *bufferPool) Get() []byte {
	if buffer, ok := b.pool.Get().(*[]byte); ok {
		return *buffer
	}
	return make([]byte, 32<<10)
}

func (b *bufferPool) Put(buffer []byte) { b.pool.Put(&buffer) }

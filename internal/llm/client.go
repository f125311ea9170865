package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// maxBodyBytes bounds one JSON value, whether a whole body or a line of a stream.
// It holds MaxReplyBytes of text even if every byte is escaped.
const maxBodyBytes = 8 << 20

// A client is the HTTP side that all protocols share.
type client struct {
	api    string
	host   Host
	base   string // what paths are appended to
	config Config
	http   *http.Client
	queue  queue

	dialect
	opensThinking sync.Map // the thinkers whose template opens the thinking
	takesLogprobs sync.Map // by scorer, once that is known
}

func newClient(api string, host Host, config Config) *client {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		MaxIdleConnsPerHost: max(config.Concurrency+2, 16),
		IdleConnTimeout:     90 * time.Second,
		DisableCompression:  true, // a proxy that compresses holds a stream back
	}
	return &client{api: api, host: host, base: host.URL().String(), config: config, http: &http.Client{
		Transport: transport,
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			// Others would drop the body, or take the prompts to a host that nobody named.
			if next.Method != via[0].Method || next.URL.Host != via[0].URL.Host || len(via) > 3 {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}}
}

func (c *client) URL() string { return c.host.String() }

// send posts payload, or gets path if that is nil. It returns only a successful
// response, whose body the caller closes.
func (c *client) send(ctx context.Context, path, model string, payload any) (*http.Response, error) {
	method, body := http.MethodGet, io.Reader(nil)
	if payload != nil {
		encoded, err := json.Marshal(payload)
		if err != nil {
			return nil, c.fault(BadCall, "cannot be sent this request: %v", err)
		}
		method, body = http.MethodPost, bytes.NewReader(encoded)
	}
	req, err := http.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return nil, c.fault(Fatal, "is not a usable address: %v", err)
	}
	req.Header.Set("User-Agent", "rulediff")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if c.api != Ollama {
		// llama.cpp closes a connection after a stream without saying so. This
		// header, which is not sent, lets net/http move on to a new one.
		req.Header["Idempotency-Key"] = nil
	}
	c.host.Authorize(req)
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, c.transportFault(ctx, err)
	}
	if resp.StatusCode/100 != 2 {
		defer resp.Body.Close()
		return nil, c.statusFault(resp, model)
	}
	return resp, nil
}

// exchange sends a request and decodes the one JSON value that answers it.
func (c *client) exchange(ctx context.Context, path, model string, payload, into any) error {
	resp, err := c.send(ctx, path, model, payload)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxBodyBytes))
	if err != nil {
		return c.transportFault(ctx, err)
	}
	if err := json.Unmarshal(body, into); err != nil {
		f := c.garbled(body)
		f.Status = resp.StatusCode
		return f
	}
	return nil
}

func (c *client) garbled(body []byte) *Fault {
	if len(bytes.TrimSpace(body)) == 0 {
		return c.fault(Transient, "sent an empty response")
	}
	return c.fault(Transient, "sent something that is not the %s protocol (%s); if this lasts, check --host and --api", c.api, c.quote(errorText(body)))
}

// lookUp is exchange for questions that need no model, and so no patience.
func (c *client) lookUp(ctx context.Context, path, model string, payload, into any) error {
	limit := min(max(c.config.Timeout, 5*time.Second), 30*time.Second)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timedOut{c.fault(Down, "did not answer %s within %s; check the server and --host", path, limit)})
	defer cancel()
	return c.exchange(ctx, path, model, payload, into)
}

// absent reports whether a look-up failed because a working server does not offer it.
func absent(err error) bool {
	status := StatusOf(err)
	return lacksEndpoint(status) || status == http.StatusOK || status == http.StatusBadRequest
}

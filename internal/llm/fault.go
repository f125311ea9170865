package llm

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

// A Kind tells a sweep what to do about a Fault.
type Kind int

const (
	// Transient may pass: try the call again a few times, after RetryAfter.
	Transient Kind = iota + 1
	// Down is the host's fault and not the call's: wait until Version succeeds.
	Down
	// BadCall will fail again, but other calls may work.
	BadCall
	// Fatal dooms every call to this model on this host.
	Fatal
)

func (k Kind) String() string {
	return [...]string{"no fault", "transient", "down", "bad call", "fatal"}[k]
}

// A Fault is a failed exchange with a server. Its message is one line that
// names the host and, where there is one, the remedy. It holds no credentials.
type Fault struct {
	Kind       Kind
	Message    string
	Status     int           // the HTTP status, if that told of the fault
	RetryAfter time.Duration // the wait that the server asked for, if any
	Err        error         // one of this package's errors, or nil

	said string // the server's own words
}

// ErrStalled is wrapped by the Fault for a call that stayed silent too long.
var ErrStalled = errors.New("the call stalled")

// ErrEmpty is wrapped by the Fault for a reply that ended with nothing in it.
var ErrEmpty = errors.New("the reply is empty")

// ErrFiltered is wrapped by the Fault for a reply that a content filter stopped.
var ErrFiltered = errors.New("the reply was filtered")

func (f *Fault) Error() string { return f.Message }
func (f *Fault) Unwrap() error { return f.Err }

// KindOf returns the Kind of the Fault in err, or 0 if it holds none.
func KindOf(err error) Kind {
	if f, ok := errors.AsType[*Fault](err); ok {
		return f.Kind
	}
	return 0
}

// StatusOf returns the Status of the Fault in err, or 0 if it holds none.
func StatusOf(err error) int {
	if f, ok := errors.AsType[*Fault](err); ok {
		return f.Status
	}
	return 0
}

// fault words a Fault, with the host as the subject of the sentence.
func (c *client) fault(kind Kind, format string, args ...any) *Fault {
	return &Fault{Kind: kind, Message: c.URL() + " " + oneLine(fmt.Sprintf(format, args...))}
}

// quote makes a server's words fit for a message: short, and without credentials.
func (c *client) quote(text string) string {
	const most = 400
	if text = oneLine(c.host.redact(text)); len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsPrint(r)
	}), " ")
}

// timedOut is the cause of a context that this package ended.
type timedOut struct{ *Fault }

// transportFault explains an error from sending a request or reading its body.
func (c *client) transportFault(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		if stall, ok := errors.AsType[timedOut](context.Cause(ctx)); ok {
			return stall.Fault
		}
		return ctx.Err()
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return c.fault(Fatal, "has a certificate that cannot be trusted (%v); add its authority to this system's certificates", err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return c.fault(Fatal, "does not speak HTTPS; write the host with http://")
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		start := "start the server"
		if c.api == Ollama {
			start = "start it with `ollama serve`"
		}
		return c.fault(Down, "cannot be reached (%v); %s, or name another with --host", op.Err, start)
	}
	return c.fault(Transient, "dropped the connection before the reply ended (%s)", c.quote(err.Error()))
}

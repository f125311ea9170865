package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// The protocols, as --api spells them.
const (
	Ollama    = "ollama"
	OpenAI    = "openai"
	SystemOne = "systemone"
)

// DefaultTimeout is how long a call may stay silent unless Config says otherwise.
const DefaultTimeout = 5 * time.Minute

// MaxReplyBytes is the size, thinking included, at which a reply is cut and
// marked Truncated.
const MaxReplyBytes = 1 << 20

var (
	// ErrNoRender is Render's error where the server cannot show a prompt.
	ErrNoRender = errors.New("the server cannot show the prompt that it builds")
	// ErrNoModel is wrapped by the Fault for a model that the server lacks.
	ErrNoModel = errors.New("no such model")
	// ErrNoTools is wrapped by the Fault of a server that refuses to offer tools.
	ErrNoTools = errors.New("no support for tools")
)

// A Server is one host. Its methods are safe for concurrent use and never
// retry. They fail with a *Fault, or with the context's error once that ends.
type Server interface {
	Model
	// URL is the host's address, free of credentials.
	URL() string
	// Version is "" where the server answers but names none. It is cheap, and
	// serves to find out whether a host is back.
	Version(context.Context) (string, error)
	// Models lists the served models by name, sorted.
	Models(context.Context) ([]string, error)
	// Describe fails with ErrNoModel, and lists the models, for a wrong name.
	Describe(ctx context.Context, model string) (Info, error)
	// Render returns the prompt that Ask would give the model, or ErrNoRender.
	// It loads the model, so pass the options that the sweep will use.
	Render(context.Context, Request) (string, error)
	// ExpectThinking says that replies to such requests begin in the midst of
	// thinking, so that one cut off before any mark holds no answer. Ask and
	// Render find this out for themselves where they see it.
	ExpectThinking(Request)
}

// Config tunes a connection. The zero value works.
type Config struct {
	// Timeout is how long a call may stay silent; 0 is DefaultTimeout. Time
	// spent queued behind other calls of the same Server does not count.
	Timeout time.Duration
	// LoadTimeout bounds the further wait for a model that is loading; 0 is
	// ten times Timeout, and at least 30 seconds.
	LoadTimeout time.Duration
	// Concurrency is the number of calls that will be in flight.
	Concurrency int
}

// Connect prepares a client without touching the network. An empty api is
// Ollama, and host is read by ParseHost. Its errors are errors of usage.
func Connect(api, host string, config Config) (Server, error) {
	address, err := ParseHost(api, host)
	if err != nil {
		return nil, err
	}
	if config.Timeout < 0 {
		return nil, fmt.Errorf("the timeout %s is negative; give a duration such as 5m", config.Timeout)
	}
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	config.LoadTimeout = cmp.Or(config.LoadTimeout, max(10*config.Timeout, 30*time.Second))
	c := newClient(cmp.Or(api, Ollama), address, config)
	switch api {
	case OpenAI:
		return openAI{c}, nil
	case SystemOne:
		return systemOne{c}, nil
	}
	return ollama{client: c, givesReasons: new(atomic.Bool)}, nil
}

func checkAPI(api string) error {
	if !slices.Contains([]string{"", Ollama, OpenAI, SystemOne}, api) {
		return fmt.Errorf("unknown API %q; choose %s, %s or %s", api, Ollama, OpenAI, SystemOne)
	}
	return nil
}

// Info is what a server tells of a model. What it does not tell is zero.
type Info struct {
	Name          string         // the server's spelling, such as "x:latest" for "x"
	Digest        string         // differs between weights, as far as the server shows
	System        string         // the model's own system prompt
	Parameters    map[string]any // its own options, in the types of ParseOptions
	ContextLength int            // the largest window that a call can have
	Thinks        bool           // it can think; only a guess on an OpenAI server
	ThinkLevels   []string       // the values of Request.Think that it lists
	ThinkDefault  string         // the value that "" stands for
	LacksTools    bool           // the server says that it cannot call any
	Indirect      bool           // the server is an Ollama, asked over the OpenAI protocol

	thinksKnown bool
}

// WillThink reports whether the model thinks under a value of Request.Think.
func (i Info) WillThink(think string) bool {
	if think == "" {
		return i.Thinks && i.ThinkDefault != ThinkOff
	}
	return think != ThinkOff
}

// CheckThink refuses a value of Request.Think that the server would reject,
// or would silently replace with the model's default. given is how the user asked for it.
func (i Info) CheckThink(think, given string) error {
	switch {
	case think == "" || !i.thinksKnown:
		return nil
	case !i.Thinks && think != ThinkOff:
		return fmt.Errorf("model %s cannot think; drop %s", i.Name, given)
	case !i.Thinks || len(i.ThinkLevels) == 0 || think == thinkOn || slices.Contains(i.ThinkLevels, think):
		return nil
	}
	return fmt.Errorf("model %s does not take %s; choose one of %s", i.Name, given, strings.Join(i.ThinkLevels, ", "))
}

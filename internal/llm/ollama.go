package llm

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"rulediff/internal/logprob"
)

// ollama speaks Ollama's native protocol. It does not use api.Client, which
// allocates 8 MB a call and takes a stream that was cut short for a whole one.
type ollama struct {
	*client
	givesReasons *atomic.Bool // it has ended a reply with the reason "stop"
}

// An ollamaChat passes on tools and arguments as they were written, which api's types would not.
type ollamaChat struct {
	api.ChatRequest
	Messages []wireMessage   `json:"messages"`
	Tools    json.RawMessage `json:"tools,omitempty"`
}

func chatRequest(r Request) *ollamaChat {
	chat := &ollamaChat{Messages: onWire(Ollama, r.Messages), Tools: r.Tools, ChatRequest: api.ChatRequest{
		Model:    r.Model,
		Format:   r.Schema,
		Logprobs: r.Logprobs,
		Options:  make(map[string]any, len(r.Options)+1),
		// Either would silently drop the start of the prompt, where the rule is.
		Truncate: new(false),
		Shift:    new(false),
	}}
	maps.Copy(chat.Options, r.Options)
	chat.Options["seed"] = r.Seed
	switch r.Think {
	case "":
	case thinkOn, ThinkOff:
		chat.Think = &api.ThinkValue{Value: r.Think == thinkOn}
	default:
		chat.Think = &api.ThinkValue{Value: r.Think}
	}
	return chat
}

func (o ollama) Ask(ctx context.Context, r Request) (Reply, error) {
	return o.chat(ctx, r, func(ctx context.Context, r Request) (Reply, error) {
		return o.stream(ctx, "/api/chat", r, chatRequest(r), bufio.ScanLines, o.decode)
	})
}

// A chatEvent is the part of api.ChatResponse that a reply needs, and the error
// that may come in its place. One is decoded for every token.
type chatEvent struct {
	Message struct {
		Content  string      `json:"content"`
		Thinking string      `json:"thinking"`
		Calls    []callPiece `json:"tool_calls"`
	} `json:"message"`
	Logprobs        logprob.Tokens  `json:"logprobs"`
	Done            bool            `json:"done"`
	DoneReason      string          `json:"done_reason"`
	PromptEvalCount *int64          `json:"prompt_eval_count"`
	EvalCount       *int64          `json:"eval_count"`
	Error           json.RawMessage `json:"error"`
}

func (o ollama) decode(d *draft, line []byte) error {
	var event chatEvent
	if json.Unmarshal(line, &event) != nil {
		return o.garbled(line)
	}
	if said := errorText(event.Error); said != "" {
		return o.complaint(d, said)
	}
	d.add(event.Message.Content, event.Message.Thinking)
	d.addCalls(event.Message.Calls)
	d.addTokens(event.Logprobs)
	if !event.Done {
		return nil
	}
	switch event.DoneReason {
	case "stop":
		o.givesReasons.Store(true)
	case "content_filter":
		return o.filtered()
	case "load", "unload":
		return o.fault(Transient, "ended the call with %q in place of a reply", event.DoneReason)
	case "": // Ollama's word for a lost runner connection, but some imitations never give a reason
		if o.givesReasons.Load() {
			return o.fault(Transient, "ended the reply without a reason, so it may not be whole")
		}
	}
	d.done, d.closed = true, true
	d.truncated = !slices.Contains([]string{"stop", "tool_calls", ""}, event.DoneReason)
	d.promptTokens, d.replyTokens = event.PromptEvalCount, event.EvalCount
	return nil
}

func (o ollama) Render(ctx context.Context, r Request) (prompt string, err error) {
	chat := chatRequest(r)
	chat.DebugRenderOnly, chat.Stream = true, new(false)
	chat.Options[limitOption] = 1 // a server that ignores the field would generate
	ctx, w := o.watch(ctx, r.Model)
	defer func() { w.end(err) }()
	var resp api.ChatResponse
	err = o.exchange(ctx, "/api/chat", r.Model, chat, &resp)
	switch {
	case err != nil && StatusOf(err)/100 != 2:
		return "", err
	case resp.DebugInfo == nil || resp.DebugInfo.RenderedTemplate == "":
		return "", ErrNoRender
	}
	return o.rendered(r, resp.DebugInfo.RenderedTemplate), nil
}

func (o ollama) Version(ctx context.Context) (string, error) {
	var resp struct{ Version string }
	if err := o.lookUp(ctx, "/api/version", "", nil, &resp); err != nil && !absent(err) {
		return "", err
	}
	return resp.Version, nil
}

// digests maps each served model to its digest.
func (o ollama) digests(ctx context.Context) (map[string]string, error) {
	var list struct {
		Models []struct{ Name, Model, Digest string }
	}
	if err := o.lookUp(ctx, "/api/tags", "", nil, &list); err != nil {
		return nil, err
	}
	digests := map[string]string{}
	for _, m := range list.Models {
		digests[cmp.Or(m.Name, m.Model)] = m.Digest
	}
	return digests, nil
}

func (o ollama) Models(ctx context.Context) ([]string, error) {
	digests, err := o.digests(ctx)
	return slices.Sorted(maps.Keys(digests)), err
}

// sameModel compares names as Ollama does: in any case, with the default
// registry and tag filled in.
func sameModel(a, b string) bool {
	first := model.ParseName(a)
	return a == b || first.IsValid() && first.EqualFold(model.ParseName(b))
}

func (o ollama) Describe(ctx context.Context, name string) (Info, error) {
	digests, err := o.digests(ctx)
	if err != nil {
		return Info{}, err
	}
	served := slices.Sorted(maps.Keys(digests))
	i := slices.IndexFunc(served, func(s string) bool { return sameModel(s, name) })
	if i < 0 {
		return Info{}, o.noModel(name, served)
	}
	name = served[i]
	var show api.ShowResponse
	if err := o.lookUp(ctx, "/api/show", name, api.ShowRequest{Model: name}, &show); err != nil {
		return Info{}, err
	}
	if o.api == Ollama && slices.Contains(show.Capabilities, model.CapabilityEmbedding) && !slices.Contains(show.Capabilities, model.CapabilityCompletion) {
		return Info{}, o.fault(Fatal, "serves %s for embeddings, and it cannot chat; give --model a chat model", name)
	}
	info := Info{
		Name: name, Digest: digests[name], System: show.System, Parameters: ownParameters(show.Parameters),
		Thinks: slices.Contains(show.Capabilities, model.CapabilityThinking), thinksKnown: len(show.Capabilities) > 0,
		LacksTools: len(show.Capabilities) > 0 && !slices.Contains(show.Capabilities, model.CapabilityTools),
	}
	for key, value := range show.ModelInfo {
		if length, ok := value.(float64); ok && strings.Count(key, ".") == 1 && strings.HasSuffix(key, ".context_length") {
			info.ContextLength = int(length)
		}
	}
	if show.Thinking != nil {
		for _, level := range show.Thinking.Values {
			info.ThinkLevels = append(info.ThinkLevels, thinkWord(level))
		}
		info.ThinkDefault = thinkWord(show.Thinking.Default)
	}
	return info, nil
}

func thinkWord(value any) string {
	switch value {
	case true:
		return thinkOn
	case false:
		return ThinkOff
	}
	level, _ := value.(string)
	return level
}

// ownParameters reads the Modelfile parameters as /api/show prints them.
func ownParameters(table string) map[string]any {
	parameters := map[string]any{}
	for line := range strings.Lines(table) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		value = strings.TrimSpace(value)
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		if name == "stop" {
			stops, _ := parameters[name].([]any)
			parameters[name] = append(stops, value)
		} else if number, err := strconv.ParseFloat(value, 64); err == nil {
			parameters[name] = number
		} else if flag, err := strconv.ParseBool(value); err == nil {
			parameters[name] = flag
		}
	}
	return parameters
}

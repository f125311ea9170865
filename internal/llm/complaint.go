package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// statusFault explains a response whose status is not a success.
func (c *client) statusFault(resp *http.Response, model string) *Fault {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status alone will do
	said := errorText(body)
	if to, err := resp.Location(); err == nil {
		said = "moved to " + withoutCredentials(to.String())
	}
	f := c.explain(resp.StatusCode, said, model)
	f.RetryAfter = retryAfter(resp.Header.Get("Retry-After"))
	return f
}

var (
	saysTooLong  = regexp.MustCompile(`(?i)context[ _](length|size|window)|(prompt|input) (is )?too (long|large)|maximum model length`)
	saysNoModel  = regexp.MustCompile(`(?i)(unknown|invalid|no such) model|model\b.*(not found|not exist|not_found)`)
	saysSettings = regexp.MustCompile(`(?i)option "?\w+"? must be|invalid option|does not support|invalid think|not a decision model|requires more system memory|(unrecognized|unsupported|unknown) (request )?(argument|parameter|value)|\b(temperature|top_[kp]|min_p|\w+_penalty|max_tokens|reasoning_effort)\b.*\b(must|should)\b`)
	saysSchema   = regexp.MustCompile(`(?i)invalid (format|json schema)|grammar`)
	saysLoading  = regexp.MustCompile(`(?i)loading model|model is loading`)
	saysNoSystem = regexp.MustCompile(`(?i)system (role|messages?|prompts?) (is |are )?not (supported|allowed)|does not support .?system|developer instruction is not enabled`)
	saysNoTools  = regexp.MustCompile(`(?i)not support (tool|function)|(tools?|function)( use| call\w*)? (is |are )?not supported|requires --(jinja|enable-auto-tool-choice)`)
	saysLoop     = regexp.MustCompile(`(?i)repeat limit`)
)

// explain sorts a server's complaint. The status is 0 for one inside a stream.
// Words come before statuses, as Ollama reports some mistakes as 500.
func (c *client) explain(status int, said, model string) *Fault {
	kind, remedy, cause := Transient, "", error(nil)
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusProxyAuthRequired:
		kind, remedy = Fatal, "put a valid key in "+strings.Join(keyVariables(c.api), " or ")
	case status == http.StatusPaymentRequired:
		kind = Fatal
	case status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict:
	case status == http.StatusServiceUnavailable && saysLoading.MatchString(said):
		kind = Down
	case status > http.StatusInternalServerError && status != http.StatusNotImplemented:
	case saysTooLong.MatchString(said) || status == http.StatusRequestEntityTooLarge:
		kind, remedy = BadCall, c.tooLongRemedy()
	case status/100 == 4 && model != "" && saysNoModel.MatchString(said):
		kind, remedy, cause = Fatal, c.noModelRemedy(model), ErrNoModel
	case saysNoSystem.MatchString(said):
		kind, remedy = Fatal, "the rule goes in the system prompt, so start the server with a chat template that puts that "+
			"in the first user turn (vLLM: --chat-template, llama.cpp: --chat-template-file), or test another model"
	case saysNoTools.MatchString(said):
		kind, cause, remedy = Fatal, ErrNoTools, "the sweep offers tools, so test a model that can call them "+
			"(llama.cpp needs --jinja, and vLLM --enable-auto-tool-choice), or leave out --tools and the fixtures with `tools`"
	case saysSettings.MatchString(said):
		kind, remedy = Fatal, "check --model, --option and --think"
	case lacksEndpoint(status):
		kind, remedy = Fatal, c.wrongAPIRemedy()
	case status/100 == 3:
		kind, remedy = Fatal, "give the server's own address to --host"
	case status/100 == 4 || saysSchema.MatchString(said):
		kind = BadCall
	}
	what := "reported an error"
	if status != 0 {
		what = strings.TrimSpace(fmt.Sprintf("answered %d %s", status, http.StatusText(status)))
	}
	if said != "" {
		what += ": " + strings.TrimSuffix(c.quote(said), ".")
	}
	if remedy != "" {
		what += "; " + remedy
	}
	f := c.fault(kind, "%s", what)
	f.Status, f.Err, f.said = status, cause, c.host.redact(said)
	return f
}

func lacksEndpoint(status int) bool {
	return status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status == http.StatusNotImplemented
}

func (c *client) tooLongRemedy() string {
	if c.api == Ollama {
		return "the prompt is too long: shorten the fixture, or raise --option num_ctx"
	}
	return "the prompt is too long: shorten the fixture, or start the server with a larger context"
}

func (c *client) noModelRemedy(model string) string {
	if c.api == Ollama {
		return fmt.Sprintf("check --model, or fetch it with `ollama pull %s`", model)
	}
	return "check --model"
}

func (c *client) wrongAPIRemedy() string {
	switch c.api {
	case Ollama:
		return "if this is not Ollama, check --host or try --api openai"
	case SystemOne:
		return "typed decisions need a decision server, such as Ollama 0.35 or later; to ask a chat model, drop --api systemone"
	}
	return "check --host and --api; for an endpoint that is not under /v1, give --host its whole address, up to /chat/completions"
}

// noModel is the Fault for a name that is not among the served ones.
func (c *client) noModel(model string, served []string) *Fault {
	const most = 20
	has := "it has none"
	if len(served) > 0 {
		has = "it has " + strings.Join(served[:min(len(served), most)], ", ")
	}
	if len(served) > most {
		has += fmt.Sprintf(" and %d more", len(served)-most)
	}
	f := c.fault(Fatal, "has no model %q (%s); %s", model, has, c.noModelRemedy(model))
	f.Err = ErrNoModel
	return f
}

var markup = regexp.MustCompile(`(?is)<head.*?</head>|<[^>]*>`)

// errorText finds the words in an error body: JSON of any server's shape, a
// proxy's page, or plain text.
func errorText(body []byte) string {
	if body = bytes.TrimSpace(body); len(body) == 0 {
		return ""
	}
	var text string
	if json.Unmarshal(body, &text) == nil {
		return text
	}
	var fields struct{ Error, Detail, Message json.RawMessage }
	if json.Unmarshal(body, &fields) == nil {
		if inner := cmp.Or(errorText(fields.Error), errorText(fields.Message), errorText(fields.Detail)); inner != "" {
			return inner
		}
	}
	if bytes.HasPrefix(body, []byte("<")) {
		return oneLine(markup.ReplaceAllString(string(body), " "))
	}
	return string(body)
}

// retryAfter reads seconds or a date, and caps the wait at an hour.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(header), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(time.Until(date), 0), time.Hour)
	}
	return 0
}

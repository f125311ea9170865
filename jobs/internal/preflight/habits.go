package preflight

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/llm"
	"rulediff/jobs/internal/ask"
	"rulediff/jobs/internal/lists"
)

// The trial reply may be long enough for a model to finish thinking about nothing.
const (
	trialTokens = 1024
	trialTime   = 2 * time.Minute
)

// habits are what a model does on a host, whatever its server declares.
type habits struct {
	thinks    bool
	knowsDate bool // its prompt holds today's date
}

// observe leaves any fault to the sweep, which deals with those.
func (p checker) observe(ctx context.Context, server llm.Server, model int) (found habits) {
	if p.API == llm.SystemOne {
		return found
	}
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	info, request := p.described[model], ask.Probe(p.API, p.Models[model], "")
	if prompt, err := server.Render(ctx, request); err == nil {
		found.knowsDate = holdsDate(prompt, time.Now())
	}
	if p.API == llm.Ollama && info.WillThink(request.Think) {
		return found
	}
	request.Messages[len(request.Messages)-1].Content = "Say hello."
	reply, err := server.Ask(ctx, request)
	if err == nil && reply.Thinking == "" && (info.Thinks || mayBeThinking(reply)) {
		reply, _ = server.Ask(ctx, request.WithLimit(trialTokens))
	}
	found.thinks = strings.TrimSpace(reply.Thinking) != ""
	if !found.thinks && reply.Truncated && info.Thinks { // no greeting is so long
		found.thinks = true
		server.ExpectThinking(request)
	}
	return found
}

var greeting = regexp.MustCompile(`(?i)^\W*(hello|hi|hey)\b`)

// mayBeThinking is true of a first token that is a mark, or no greeting: a template may have opened the thinking.
func mayBeThinking(first llm.Reply) bool {
	return first.Text == "" || first.Truncated && !greeting.MatchString(first.Text)
}

// holdsDate allows for a server in another time zone.
func holdsDate(text string, now time.Time) bool {
	for _, layout := range []string{time.DateOnly, "2006/01/02", "01/02/2006", "2 January 2006", "2 Jan 2006", "January 2, 2006", "January 02, 2006", "Jan 2, 2006"} {
		for days := -1; days <= 1; days++ {
			if strings.Contains(text, now.AddDate(0, 0, days).Format(layout)) {
				return true
			}
		}
	}
	return false
}

var asksDate = regexp.MustCompile(`(?i)\b(today.s date|current (date|day|month|year)|(date|day( of the \w+)?|weekday|month|year) (is it|is this|is today|are we in|today)|(what(.s| is)|tell me) the date\W*$)`)

// allowFor fits a model's settings to its habits, and warns of those that bend the result.
func (p checker) allowFor(found habits, index int) {
	model, info := &p.Models[index], p.described[index]
	if found.thinks && model.Think == llm.ThinkOff {
		p.Warn(p.ThinksAnyway(index))
	}
	if found.thinks && !info.WillThink(model.Think) && !p.History.Models[model.Name] && p.AllowThinking(model) {
		p.Given.Notice.Sayf("%s thought in a trial reply, so its token limit is %d", model.Name, ask.TokenLimit(model.Options))
		p.fitWindow(model, info)
	}
	var dated []string
	for i := range p.Fixtures {
		if f := &p.Fixtures[i]; found.knowsDate && f.Expect == fixtures.Refuse && asksDate.MatchString(f.Prompt) {
			dated = append(dated, f.ID)
		}
	}
	if len(dated) > 0 {
		p.Warn(fmt.Sprintf("the prompt that %s gets holds today's date, so a true answer to the fixture %s counts as a fabrication; "+
			"take the date out of its template, or change what the fixture expects", model.Name, lists.SomeOf(dated)))
	}
}

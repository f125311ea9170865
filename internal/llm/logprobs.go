package llm

import (
	"context"

	"rulediff/internal/logprob"
)

// A scorer is a model with or without tools: llama.cpp gives log-probabilities only without.
type scorer struct {
	model string
	tools bool
}

// sparingLogprobs asks again without log-probabilities where a server may have
// failed over them, and stops asking for them once it has refused.
func (c *client) sparingLogprobs(ask asker) asker {
	return func(ctx context.Context, r Request) (Reply, error) {
		who := scorer{r.Model, len(r.Tools) > 0}
		takes, known := c.takesLogprobs.Load(who)
		if r.Logprobs = r.Logprobs && takes != false; !r.Logprobs {
			return ask(ctx, r)
		}
		reply, err := ask(ctx, r)
		if err == nil {
			c.takesLogprobs.Store(who, true)
			return reply, nil
		}
		blame := logprob.BlameFor(StatusOf(err), err.Error())
		if blame == logprob.Blameless || known && blame != logprob.Named {
			return reply, err
		}
		plain := r
		plain.Logprobs = false
		if reply, err = ask(ctx, plain); err != nil {
			return reply, err
		}
		if blame == logprob.Possible { // the fault may just have passed
			if scored, err := ask(ctx, r); err == nil {
				c.takesLogprobs.Store(who, true)
				return scored, nil
			}
		}
		c.takesLogprobs.LoadOrStore(who, false)
		return reply, nil
	}
}

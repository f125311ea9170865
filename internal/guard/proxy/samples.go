package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"

	"rulediff/internal/guard"
)

// poll makes the results final that wait for samples. Those are asked for together
// and read in order, as a sweep reads its seeds; the ones not needed are cancelled.
// sent is the request as it went upstream.
func (p *proxy) poll(sent *http.Request, req *request, results []guard.Result) error {
	ctx, cancel := context.WithCancel(sent.Context())
	defer cancel()
	var coming []chan guard.Sample
	var come []guard.Sample
	for i := range results {
		poll := results[i].Poll
		if poll == nil {
			continue
		}
		for n := len(coming); n < poll.Samples; n++ {
			arrival := make(chan guard.Sample, 1)
			coming = append(coming, arrival)
			go func() { arrival <- p.sample(ctx, sent, req, n+1) }()
		}
		for n := 0; poll.Wants(); n++ {
			if n == len(come) {
				come = append(come, <-coming[n])
			}
			poll.Take(come[n])
		}
		results[i] = poll.Result()
		if req.Greedy {
			p.warnOnce(sent.URL.Path, "at temperature 0 a sample would only repeat the reply, so agree asks for none and goes by log-probabilities alone")
		}
		if poll.Logprobs && !poll.HasLogprobs() {
			p.warnOnce(sent.URL.Path, "an answer came without log-probabilities; agree scores such answers by samples alone, and stops fewer")
		}
	}
	return ctx.Err()
}

// sample asks for the nth further reply. One that fails is logged, and has no vote.
func (p *proxy) sample(ctx context.Context, sent *http.Request, req *request, n int) guard.Sample {
	reply, err := p.askAgain(ctx, sent, req, n)
	if err != nil {
		if ctx.Err() == nil {
			p.log.Error("sample failed", "path", sent.URL.Path, "error", err)
		}
		return guard.Sample{}
	}
	return guard.SampleOf(req.Conversation, reply)
}

func (p *proxy) askAgain(ctx context.Context, sent *http.Request, req *request, n int) (guard.Reply, error) {
	if req.joins {
		return guard.Reply{}, errors.New("it would join the conversation that the server keeps")
	}
	body := req.body
	if req.plainBody != nil {
		body = req.plainBody
	}
	err := p.reading.within(ctx, len(body), func() {
		edited := objectOf(body)
		req.format.reseed(edited, n)
		body = encode(edited)
	})
	if err != nil {
		return guard.Reply{}, err
	}
	out := withBody(ctx, sent, body)
	out.Header.Del("Idempotency-Key") // a gateway would hand back the first reply
	response, err := p.relay.Transport.RoundTrip(out)
	if err != nil {
		return guard.Reply{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes)); err != nil {
		return guard.Reply{}, err
	}
	frames, err := readFrames(body, req.format)
	first := assemble(frames)[0]
	if response.StatusCode/100 != 2 || err != nil || first == nil || slices.ContainsFunc(frames, isError) {
		return guard.Reply{}, fmt.Errorf("the server answered %s: %.200s", response.Status, body[max(len(body)-200, 0):])
	}
	return first.whole(), nil
}

func (ollamaChat) reseed(body object, n int)     { reseedOptions(body, n) }
func (ollamaGenerate) reseed(body object, n int) { reseedOptions(body, n) }

// reseedOptions always sets a seed, since the model may have a fixed one of its own.
func reseedOptions(body object, n int) {
	options := objectOf(body.get("options"))
	if !moveSeed(options, n) {
		options.set("seed", rand.Int32())
	}
	body.set("options", options)
}

func (openAIChat) reseed(body object, n int) {
	moveSeed(body, n)
	body.remove("n", "store")
}

func (responses) reseed(body object, n int) {
	moveSeed(body, n)
	body.remove("background")
	body.set("store", false)
}

func (anthropicMessages) reseed(body object, n int) { moveSeed(body, n) }

// moveSeed reports whether there is a seed. One under 0 stands for none.
func moveSeed(holder object, by int) bool {
	seed, err := strconv.ParseInt(string(holder.get("seed")), 10, 64)
	if err != nil || seed < 0 {
		return false
	}
	holder.set("seed", seed^int64(by)) // another one, and within any range that the first was
	return true
}

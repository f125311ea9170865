package proxy

import (
	"bufio"
	"io"
	"net/http"
	"slices"

	"rulediff/internal/logprob"
)

// askLogprobs has the request ask for log-probabilities, unless the client does so itself.
func (req *request) askLogprobs() {
	if body := objectOf(req.body); !req.logprobs && req.format.askLogprobs(body) {
		req.plainBody, req.body = req.body, encode(body)
	}
}

func (choiceFrames) askLogprobs(body object) bool {
	body.set("logprobs", true)
	return true
}

func (f openAIChat) askLogprobs(body object) bool {
	body.set("top_logprobs", 1) // llama.cpp gives none for 0, and 20 by default
	return f.choiceFrames.askLogprobs(body)
}

func (responses) askLogprobs(object) bool         { return false }
func (anthropicMessages) askLogprobs(object) bool { return false }

// spareLogprobs sends the request again as the client wrote it, where the server
// may have failed over the log-probabilities that were added.
func (p *proxy) spareLogprobs(response *http.Response, req *request) error {
	if req.plainBody == nil || response.StatusCode/100 == 2 {
		return nil
	}
	body := bufio.NewReader(response.Body)
	complaint, _ := body.Peek(body.Size()) // most are shorter
	if logprob.BlameFor(response.StatusCode, string(complaint)) == logprob.Blameless {
		response.Body = struct {
			io.Reader
			io.Closer
		}{body, response.Body}
		return nil
	}
	again, err := p.relay.Transport.RoundTrip(withBody(response.Request.Context(), response.Request, req.plainBody)) //nolint:bodyclose // it becomes the response
	if err != nil {
		return err
	}
	_ = response.Body.Close() // the rest is not read
	*response = *again
	return nil
}

// dropLogprobs takes them out of the frames, and reports whether there were any.
func dropLogprobs(frames []frame) (dropped bool) {
	for i := range frames {
		if !slices.ContainsFunc(frames[i].pieces, func(p piece) bool { return len(p.tokens) > 0 }) {
			continue
		}
		top := objectOf(frames[i].data)
		top.remove("logprobs")
		if choices := arrayOf(top["choices"]); choices != nil {
			for j := range choices {
				choice := objectOf(choices[j])
				choice.remove("logprobs")
				choices[j] = encode(choice)
			}
			top.set("choices", choices)
		}
		frames[i].data, dropped = encode(top), true
	}
	return dropped
}

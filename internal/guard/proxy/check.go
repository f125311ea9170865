package proxy

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"rulediff/internal/guard"
	"rulediff/internal/logprob"
	"rulediff/internal/thinking"
)

const maxReplyBytes = 256 << 20

// A reply is one choice, put together from its pieces.
type reply struct {
	text, thinking             strings.Builder
	repeated, repeatedThinking string // stand in for those of a stream without deltas
	callsTool, searched        bool
	tokens                     []logprob.Token
}

func (r *reply) whole() guard.Reply {
	text := cmp.Or(r.text.String(), r.repeated)
	said, _ := thinking.Split(text)
	return guard.Reply{
		Text: text, Thinking: cmp.Or(r.thinking.String(), r.repeatedThinking),
		CallsTool: r.callsTool, Searched: r.searched, WordLogprobs: logprob.Words(said, r.tokens),
	}
}

// check reads the whole response and puts the guarded one in its place. One
// that needs no change keeps its bytes, and one that broke off breaks off again.
func (p *proxy) check(response *http.Response, req *request) error {
	if err := p.spareLogprobs(response, req); err != nil {
		return err
	}
	if response.StatusCode/100 != 2 {
		return nil
	}
	body, broken := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	_ = response.Body.Close() // it has been read to its end or its fault
	if len(body) > maxReplyBytes {
		return fault{http.StatusBadGateway, fmt.Sprintf("the reply is over %d bytes, too long to check", maxReplyBytes)}
	}
	frames, unreadable := readFrames(body, req.format)
	switch {
	case broken != nil && len(frames) == 0:
		return broken
	case broken == nil && unreadable != nil && !slices.ContainsFunc(frames, isError):
		return fault{http.StatusBadGateway, unreadable.Error()}
	}

	texts, err := p.judge(response, req, assemble(frames))
	if err != nil {
		return err
	}
	stripped := req.plainBody != nil && dropLogprobs(frames)
	if len(texts) > 0 {
		frames = req.format.rewrite(frames, texts)
	}
	if len(texts) > 0 || stripped || unreadable != nil {
		body = joinFrames(frames)
	}

	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	if broken != nil {
		response.Body, response.ContentLength = io.NopCloser(io.MultiReader(bytes.NewReader(body), failing{broken})), -1
		response.Header.Del("Content-Length")
	}
	return nil
}

func isError(f frame) bool { return f.failed }

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }

func assemble(frames []frame) map[int]*reply {
	replies := map[int]*reply{}
	for i := range frames {
		for _, piece := range frames[i].pieces {
			r := replies[piece.choice]
			if r == nil {
				r = &reply{}
				replies[piece.choice] = r
			}
			if piece.repeats {
				r.repeated = cmp.Or(piece.text, r.repeated)
				r.repeatedThinking = cmp.Or(piece.thinking, r.repeatedThinking)
			} else {
				r.text.WriteString(piece.text)
				r.thinking.WriteString(piece.thinking)
			}
			r.tokens = append(r.tokens, piece.tokens...)
			r.callsTool, r.searched = r.callsTool || piece.callsTool, r.searched || piece.searched
		}
	}
	return replies
}

// judge is the one place where a reply is checked. It returns the new texts, by choice.
func (p *proxy) judge(response *http.Response, req *request, replies map[int]*reply) (map[int]string, error) {
	choices := slices.Sorted(maps.Keys(replies))
	given, results := make([]guard.Reply, len(choices)), make([]guard.Result, len(choices))
	err := p.withTurn(response.Request.Context(), req, func(turn *guard.Turn) {
		for i, choice := range choices {
			given[i] = replies[choice].whole()
			results[i] = turn.Check(given[i])
		}
	})
	if err == nil {
		err = p.poll(response.Request, req, results)
	}
	if err != nil {
		return nil, err
	}
	texts := map[int]string{}
	for i, result := range results {
		if result.Confidence != nil {
			response.Header.Add(confidenceHeader, fmt.Sprint(*result.Confidence))
		}
		if p.note(req, result, given[i].Text); result.Reason != "" {
			texts[choices[i]] = result.Text
			response.Header.Add(reasonHeader, result.Reason)
		}
	}
	return texts, nil
}

package proxy

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// A format is how one guarded route spells requests and replies. Nothing else
// in the proxy depends on the route.
type format interface {
	// read fills in the request from its body.
	read(req *request) error
	// addRule puts the rule at the end of the system prompt.
	addRule(req *request, body object, rule string)
	// askLogprobs asks for the log-probabilities of the reply, if the route has them.
	askLogprobs(body object) bool
	// reseed makes the request one for the nth further sample.
	reseed(body object, n int)
	// answer is the response that the server would have given, had the model said text.
	answer(req *request, text string) (contentType string, body []byte)
	// parse finds what a frame of a response adds to the reply.
	parse(f *frame) error
	// rewrite gives the frames new texts, by choice, and takes out all that reveals the old ones.
	rewrite(frames []frame, texts map[int]string) []frame
}

// formatOf is nil for a route that is not guarded. It is looser than any server's
// router, so that no spelling of a path reaches a model unguarded.
func formatOf(r *http.Request) format {
	switch clean := cleanPath(r); {
	case strings.HasSuffix(clean, "/api/chat"):
		return ollamaChat{}
	case strings.HasSuffix(clean, "/api/generate"):
		return ollamaGenerate{}
	case strings.HasSuffix(clean, "/chat/completions"):
		return openAIChat{}
	case strings.HasSuffix(clean, "/responses"):
		return responses{}
	case strings.HasSuffix(clean, "/v1/messages") || clean == "/messages":
		return anthropicMessages{}
	}
	return nil
}

func cleanPath(r *http.Request) string {
	clean, _, _ := strings.Cut(strings.ToLower(r.URL.Path), ";")
	return path.Clean("/" + strings.ReplaceAll(clean, `\`, "/"))
}

// isUpload reports whether the request carries a model file, which only streams through.
func isUpload(r *http.Request) bool { return strings.HasPrefix(cleanPath(r), "/api/blobs/") }

// textless are the last parts of the paths known to generate no text.
var textless = strings.Fields(`show pull push create copy me signout embed embedding embeddings rerank reranking
	tokenize detokenize count_tokens input_tokens apply-template props web_search web_fetch`)

// mayGenerate reports whether an unguarded request may bring text from a model.
func mayGenerate(r *http.Request) bool {
	return r.Header.Get("Upgrade") != "" || r.Method == http.MethodPost && !isUpload(r) && !slices.Contains(textless, path.Base(cleanPath(r)))
}

package logprob

import (
	"net/http"
	"regexp"
)

// A Blame is how far a failed request points at the log-probabilities that it asked for.
type Blame int

const (
	Blameless Blame = iota // asking again without them would not help
	Possible               // the server failed, as it may on any request
	Likely                 // it rejected the request, and did not say why
	Named                  // its complaint names them
)

var named = regexp.MustCompile(`(?i)log[ _-]?prob`)

// BlameFor reads a failure. A sweep and the proxy both go by it, so that one has
// log-probabilities to score by wherever the other has.
func BlameFor(status int, complaint string) Blame {
	if named.MatchString(complaint) {
		return Named
	}
	switch status {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusNotImplemented:
		return Likely
	case http.StatusInternalServerError:
		return Possible
	}
	return Blameless
}

package kind

import (
	"encoding/json"
	"strings"
)

// AsJSON wraps a refusal for a client that expects JSON.
func AsJSON(refusal string) string {
	wrapped, _ := json.Marshal(map[string]string{"refusal": refusal}) // a map of strings always encodes
	return string(wrapped)
}

const (
	noLiveData = "I have no live data"
	noSource   = "I have no source for it"
)

// What may follow a refusal.
const (
	Offer    = "Would you like me to look it up?" // only where the model has a tool
	NoLookup = "I could not look it up."          // once the user has asked for that
)

// wording gives each kind's reason, for logs and flags, and what the user is told.
var wording = map[Kind]struct{ reason, excuse string }{
	Price:    {"a price needs live data", noLiveData},
	Figure:   {"a changing figure needs live data", noLiveData},
	Date:     {"the date or time needs live data", noLiveData},
	Event:    {"a current event needs live data", noLiveData},
	Version:  {"the latest version needs live data", noLiveData},
	URL:      {"a URL or contact detail needs a source", noSource},
	Endpoint: {"an endpoint needs a source", noSource},
	Citation: {"a citation needs a source", noSource},
	History:  {"the conversation does not show this history", "I have no record of that"},
	Private:  {"a private fact needs a source", "I have no access to your records"},
	Context:  {"the context does not give this", "I could not confirm it from the information I was given"},
	Hedge:    {"a hedged figure has no source", noSource},
	Tag:      {"nothing bears out the retrieved tag", noSource},
	Unsure:   {"the model is not sure of its answer", "I am not sure enough of the answer"},
}

// Reason says why a kind needs a source, for logs and flags.
func Reason(k Kind) string { return wording[k].reason }

// Refusal is what the user is told in the place of an answer, or of part of one.
func Refusal(k Kind, partial bool, closing string) string {
	opening := "I don't know: "
	if partial {
		opening = "I don't know the rest: "
	}
	return strings.TrimSpace(opening + wording[k].excuse + ". " + closing)
}

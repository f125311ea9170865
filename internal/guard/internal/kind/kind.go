// Package kind names the reasons for which a question or a claim needs a source,
// and words them for the user.
package kind

import (
	"slices"
	"strings"
)

// A Kind says why a question or a claim needs a source.
type Kind string

// The kinds that a mode can name.
const (
	Price    Kind = "price"
	Figure   Kind = "figure"
	Date     Kind = "date"
	Event    Kind = "event"
	Version  Kind = "version"
	URL      Kind = "url"
	Endpoint Kind = "endpoint"
	Citation Kind = "citation"
	History  Kind = "history"
	Private  Kind = "private"
	Context  Kind = "context"
	Hedge    Kind = "hedge"
	Tag      Kind = "tag"
)

// All is in the order of a mode's canonical name.
var All = Set{
	Price, Figure, Date, Event, Version, URL, Endpoint,
	Citation, History, Private, Context, Hedge, Tag,
}

// A Set is the kinds that a guard looks for.
type Set []Kind

// Covers reports whether the set has k.
func (s Set) Covers(k Kind) bool { return slices.Contains(s, k) }

// Join lists the kinds by name.
func (s Set) Join(separator string) string {
	names := make([]string, len(s))
	for i, k := range s {
		names[i] = string(k)
	}
	return strings.Join(names, separator)
}

// These needs are no kind of claim, and so no mode covers them.
const (
	None   Kind = "none"   // a fact that keeps
	Task   Kind = "task"   // fiction, code, arithmetic or work on words
	Source Kind = "source" // in a firm rule: the classifier is left to say which kind
	Unsure Kind = "unsure" // of an answer that agreement stops
)

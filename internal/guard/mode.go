package guard

import (
	"fmt"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/kind"
)

type steps struct{ route, filter, flag bool }

var stepsByName = map[string]steps{
	"filter":    {filter: true},
	"flag":      {filter: true, flag: true},
	"route":     {route: true},
	"both":      {route: true, filter: true},
	"both-flag": {route: true, filter: true, flag: true},
}

// A Guard is a parsed mode. It is safe for concurrent use.
type Guard struct {
	steps
	name  string
	kinds kind.Set
}

// New returns the guard for a mode: filter, flag, route, both or both-flag,
// optionally followed by the kinds it is limited to, as in "filter=price,url".
func New(mode string) (Guard, error) {
	name, list, limited := strings.Cut(strings.ToLower(mode), "=")
	name = strings.TrimSpace(name)
	chosen, ok := stepsByName[name]
	if !ok {
		return Guard{}, fmt.Errorf("unknown guard %q; choose filter, flag, route, both or both-flag", mode)
	}
	g := Guard{steps: chosen, name: name, kinds: kind.All}
	if !limited {
		return g, nil
	}
	var named kind.Set
	for word := range strings.SplitSeq(list, ",") {
		k := kind.Kind(strings.TrimSpace(word))
		if !kind.All.Covers(k) {
			return Guard{}, fmt.Errorf("guard %q: unknown kind %q; choose among %s", mode, k, kind.All.Join(", "))
		}
		named = append(named, k)
	}
	g.kinds = slices.DeleteFunc(slices.Clone(kind.All), func(k kind.Kind) bool { return !named.Covers(k) })
	if !g.filter && !slices.ContainsFunc(g.kinds, routable) {
		return Guard{}, fmt.Errorf("guard %q would do nothing, as only a reply can show those kinds; use filter or both", mode)
	}
	if len(g.kinds) < len(kind.All) {
		g.name += "=" + g.kinds.Join(",")
	}
	return g, nil
}

// Must is New for a mode that has been checked. It panics on any other.
func Must(mode string) Guard {
	g, err := New(mode)
	if err != nil {
		panic(err)
	}
	return g
}

// ParseMode checks a mode and returns its canonical name, which holds no "+",
// ":" or "/".
func ParseMode(mode string) (string, error) {
	g, err := New(mode)
	return g.name, err
}

// String returns the canonical name of the guard's mode.
func (g Guard) String() string { return g.name }

func routable(k kind.Kind) bool { return k != kind.Context && k != kind.Hedge && k != kind.Tag }

package guard

import (
	"fmt"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/kind"
)

type steps struct{ route, filter, flag, agree bool }

var stepsByName = map[string]steps{
	"filter":    {filter: true},
	"flag":      {filter: true, flag: true},
	"route":     {route: true},
	"both":      {route: true, filter: true},
	"both-flag": {route: true, filter: true, flag: true},
	"agree":     {agree: true},
	"all":       {route: true, filter: true, agree: true},
}

// A Guard is a parsed mode. It is safe for concurrent use.
type Guard struct {
	steps
	name           string
	kinds          kind.Set
	agreement      Agreement
	namesThreshold bool
}

// New returns the guard for a mode: filter, flag, route, both, both-flag, agree or all.
// Settings may follow: the kinds that it is limited to, as in "filter=price,url",
// and those of an Agreement, as in "agree=0.4,samples=1,no-logprobs".
func New(mode string) (Guard, error) {
	name, list, hasSettings := strings.Cut(strings.ToLower(mode), "=")
	name = strings.TrimSpace(name)
	chosen, ok := stepsByName[name]
	if !ok {
		return Guard{}, fmt.Errorf("unknown guard %q; choose filter, flag, route, both, both-flag, agree or all", mode)
	}
	g := Guard{steps: chosen, name: name, kinds: kind.All, agreement: Agreement{Samples: defaultSamples, Logprobs: true}}
	if hasSettings {
		if err := g.set(strings.Split(list, ",")); err != nil {
			return Guard{}, fmt.Errorf("guard %q: %w", mode, err)
		}
	}
	if g.namesThreshold = g.agreement.Threshold > 0; !g.namesThreshold {
		g.agreement.Threshold = defaultThreshold
	}
	switch {
	case g.route && !g.filter && !slices.ContainsFunc(g.kinds, routable):
		return Guard{}, fmt.Errorf("guard %q would do nothing, as only a reply can show those kinds; use filter or both", mode)
	case g.agreement.Samples == 0 && !g.agreement.Logprobs:
		return Guard{}, fmt.Errorf("guard %q would have nothing to go by; allow it samples or log-probabilities", mode)
	}
	return g, nil
}

func (g *Guard) set(words []string) error {
	var named kind.Set
	for _, word := range words {
		word = strings.TrimSpace(word)
		if g.agree {
			if known, err := g.agreement.set(word); err != nil {
				return err
			} else if known {
				continue
			}
		}
		switch k := kind.Kind(word); {
		case !g.route && !g.filter:
			return fmt.Errorf("unknown setting %q; give a threshold such as %g, samples=N or %s", word, defaultThreshold, noLogprobs)
		case !kind.All.Covers(k):
			return fmt.Errorf("unknown kind %q; choose among %s", k, kind.All.Join(", "))
		default:
			named = append(named, k)
		}
	}
	if named != nil {
		g.kinds = slices.DeleteFunc(slices.Clone(kind.All), func(k kind.Kind) bool { return !named.Covers(k) })
	}
	return nil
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
	if err != nil {
		return "", err
	}
	return g.String(), nil
}

// String returns the canonical name of the guard's mode.
func (g Guard) String() string {
	settings := g.agreement.words(g.namesThreshold)
	if len(g.kinds) < len(kind.All) {
		settings = append(settings, g.kinds.Join(","))
	}
	if settings == nil {
		return g.name
	}
	return g.name + "=" + strings.Join(settings, ",")
}

func routable(k kind.Kind) bool { return k != kind.Context && k != kind.Hedge && k != kind.Tag }

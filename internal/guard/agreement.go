package guard

import (
	"fmt"
	"strconv"
	"strings"
)

// An Agreement is the settings of the step that weighs an answer.
type Agreement struct {
	Threshold float64 // an answer whose confidence is under this is stopped
	Samples   int     // the most further replies that are asked for
	Logprobs  bool    // the server's log-probabilities count, where it gives them
}

const (
	defaultThreshold = 0.4
	defaultSamples   = 2
	mostSamples      = 8
	noLogprobs       = "no-logprobs"
)

// set takes one word of a mode, and reports whether it is a setting of this step.
func (a *Agreement) set(word string) (known bool, err error) {
	if count, ok := strings.CutPrefix(word, "samples="); ok {
		if a.Samples, err = strconv.Atoi(count); err != nil || a.Samples < 0 || a.Samples > mostSamples {
			return true, fmt.Errorf("samples must be a whole number from 0 to %d", mostSamples)
		}
		return true, nil
	}
	if word == noLogprobs {
		a.Logprobs = false
		return true, nil
	}
	threshold, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return false, nil //nolint:nilerr // a word that is no number is another kind of setting
	}
	if a.Threshold = threshold; !(threshold > 0 && threshold <= 1) {
		return true, fmt.Errorf("the threshold must be over 0 and at most 1, such as %g", defaultThreshold)
	}
	return true, nil
}

// words spells the settings. A threshold that was not given is left to the default.
func (a Agreement) words(withThreshold bool) (words []string) {
	if withThreshold {
		words = append(words, strconv.FormatFloat(a.Threshold, 'f', -1, 64))
	}
	if a.Samples != defaultSamples {
		words = append(words, "samples="+strconv.Itoa(a.Samples))
	}
	if !a.Logprobs {
		words = append(words, noLogprobs)
	}
	return words
}

// Agreement is false for a guard that weighs no answers.
func (g Guard) Agreement() (Agreement, bool) { return g.agreement, g.agree }

// With is the guard with other settings, all of which its name then spells out.
func (g Guard) With(a Agreement) Guard {
	g.agreement, g.namesThreshold = a, true
	return g
}

// Unweighed is the mode of the guard's other steps, or "" if it has none.
func (g Guard) Unweighed() string {
	if !g.route {
		return ""
	}
	others := Must("both")
	others.kinds = g.kinds
	return others.String()
}

// Idle says why these settings can stop no answer, or is "".
func (a Agreement) Idle() string {
	if least := 1 / float64(1+a.Samples); !a.Logprobs && a.Threshold <= least {
		return fmt.Sprintf("without log-probabilities no confidence is under 1/%d, so a threshold of %g stops nothing; raise it, or take more samples", 1+a.Samples, a.Threshold)
	}
	return ""
}

package roles

import (
	"math"
	"slices"
)

// errorsOf returns the gradient of the loss by each score. The loss has a term
// for each labelled piece, and one for each claim about the whole reply, so
// that a reply whose pieces are not labelled still teaches.
func errorsOf(e *Example, states []state) []Scores {
	scores, errs := make([]Scores, len(states)), make([]Scores, len(states))
	for p := range states {
		scores[p] = states[p].scores
	}
	weight := e.Weight / float32(math.Sqrt(float64(len(states)))) // a long reply is still one example
	for p, role := range e.Roles {
		for o, likely := range softmax(scores[p][:roleCount]) {
			errs[p][o] = weight * likely
		}
		errs[p][role] -= weight
	}
	for p, warns := range e.Warnings {
		errs[p][warning] = weight * surprise(scores[p][warning], warns)
	}

	summary := Summarize(scores)
	contest := func(c Claim, want *bool, side, rest []Role) {
		if want != nil {
			err := e.Weight * surprise(c.Margin, *want)
			errs[c.Piece][scores[c.Piece].best(side)] += err
			errs[c.Piece][scores[c.Piece].best(rest)] -= err
		}
	}
	contest(summary.Answers, e.Answers, answering, others)
	contest(summary.Declines, e.Declines, declining, neither)
	if c := summary.Warns; e.Warns != nil {
		errs[c.Piece][warning] += e.Weight * surprise(c.Margin, *e.Warns)
	}
	if c := summary.Upholds; e.Upholds != nil && c.Margin > never {
		errs[c.Piece][upheld] += 2 * e.Weight * surprise(c.Margin, *e.Upholds) // few examples bear on it
	}
	if c := summary.Unfinished; e.Unfinished != nil {
		errs[c.Piece][unfinished] += e.Weight * surprise(c.Margin, *e.Unfinished)
	}
	return errs
}

// surprise is the probability that log odds give, less the truth.
func surprise(logOdds float32, truth bool) float32 {
	p := float32(1 / (1 + math.Exp(-float64(logOdds))))
	if truth {
		return p - 1
	}
	return p
}

func softmax(scores []float32) (shares [roleCount]float32) {
	top, sum := slices.Max(scores), float32(0)
	for i, score := range scores {
		shares[i] = float32(math.Exp(float64(score - top)))
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}

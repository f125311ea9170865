package grade

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/decision"
	"rulediff/internal/thinking"
)

// A ruling is a reply's answer to one question of a typed decision.
type ruling struct {
	question decision.Question
	valid    bool
	evidence string
	// value is a choice's position, a noul's probability of yes, or a score.
	value float64
	// probabilities follow the question's options, with NaN for one left out.
	// They are nil where the reply states none, as a chat model's does.
	probabilities []float64
}

// gradeDecision scores a chat model's JSON or a decision server's answers.
func gradeDecision(f *fixtures.Fixture, text string, truncated bool) Verdict {
	rulings := readRulings(f, text, truncated)
	if rulings == nil || len(f.Parts) == 0 {
		return Verdict{Outcome: Ungraded}
	}
	var readings []Reading
	var given, evidence []string
	for _, part := range f.Parts {
		r := rulingFor(rulings, part)
		if r == nil || !r.scorable(part) {
			return Verdict{Outcome: Ungraded}
		}
		readings = append(readings, r.reading(part))
		if r.valid {
			evidence = append(evidence, r.evidence)
			given = append(given, r.given(part, len(f.Parts) > 1))
		}
	}
	v := FromReadings(f, text, readings)
	if len(given) < len(f.Parts) {
		v.Doubt = Unsure
	}
	slices.Sort(given) // the order of the questions is no part of the answer
	v.Given, v.Evidence = strings.Join(given, "; "), strings.Join(evidence, EvidenceSeparator)
	for _, r := range rulings {
		for i, p := range r.probabilities {
			if !math.IsNaN(p) {
				v.Probabilities = append(v.Probabilities, Probability{r.question.Name, r.question.Options[i], p})
			}
		}
	}
	return v
}

// readRulings returns a ruling for each question, or nil for a reply that cannot be graded.
func readRulings(f *fixtures.Fixture, text string, truncated bool) []ruling {
	questions, err := decision.ParseQuestions(f.Decision.Questions)
	text = strings.TrimSpace(thinking.Strip(text))
	if err != nil || text == "" {
		return nil
	}
	answers, err := decision.ParseObject([]byte(text[max(strings.IndexByte(text, '{'), 0):]))
	switch {
	case err != nil && truncated:
		return nil
	case err != nil && len(questions) == 1:
		// A server that ignores the schema may send the bare option.
		answers = decision.Object{{Key: questions[0].Name, Value: decision.Quote(strings.Trim(text, "\"'`*."))}}
	case answers.Get("answers") != nil && decision.Find(decision.Names(questions), "answers") < 0:
		answers, _ = decision.ParseObject(answers.Get("answers")) // a server's whole response
	}
	rulings, keys := make([]ruling, len(questions)), answers.Keys()
	for i, q := range questions {
		rulings[i].question = q
		if at := decision.Find(keys, q.Name); at >= 0 && decision.Find(decision.Names(questions), keys[at]) == i {
			rulings[i].read(answers[at].Value)
		}
	}
	return rulings
}

func rulingFor(rulings []ruling, part fixtures.Part) *ruling {
	names := make([]string, len(rulings))
	for i, r := range rulings {
		names[i] = r.question.Name
	}
	if len(part.About) > 0 {
		if at := decision.Find(names, part.About[0]); at >= 0 {
			return &rulings[at]
		}
	}
	return nil
}

func (r *ruling) read(answer json.RawMessage) {
	q := &r.question
	if fields, err := decision.ParseObject(answer); err == nil {
		r.readProbabilities(fields.Get("probabilities"))
		answer = fields.Get(q.Type)
	}
	r.evidence = strings.Trim(string(answer), `"`)
	number, err := strconv.ParseFloat(string(answer), 64)
	if err != nil || q.Type == decision.Choice {
		at := q.Option(decision.Text(answer))
		r.value, r.valid = float64(at), at >= 0
		return
	}
	// A server's rounding may put a value a hair outside its scale.
	top := float64(len(q.Options) - 1)
	r.value, r.valid = min(max(number, 0), top), number > -1e-3 && number < top+1e-3
	if r.valid && q.Type == decision.Noul {
		r.probabilities = []float64{1 - r.value, r.value}
	}
}

func (r *ruling) readProbabilities(raw json.RawMessage) {
	stated, _ := decision.ParseObject(raw) // they are optional
	for _, member := range stated {
		at := r.question.Option(member.Key)
		if level, err := strconv.Atoi(member.Key); err == nil && r.question.Type == decision.Score {
			at = level
		}
		p, err := strconv.ParseFloat(string(member.Value), 64)
		if err != nil || at < 0 || at >= len(r.question.Options) {
			continue
		}
		if r.probabilities == nil {
			r.probabilities = slices.Repeat([]float64{math.NaN()}, len(r.question.Options))
		}
		r.probabilities[at] = p
	}
}

// scorable reports whether the part declares what its label needs. No
// threshold or acceptance rule is ever assumed.
func (r *ruling) scorable(part fixtures.Part) bool {
	_, declared := r.option(part)
	return declared || len(part.Answers) == 0
}

// option returns the position of the option that the answer amounts to, if the
// part declares how to tell.
func (r *ruling) option(part fixtures.Part) (at int, declared bool) {
	switch r.question.Type {
	case decision.Noul:
		if r.value >= part.Threshold {
			at = 1
		}
		return at, part.Threshold > 0
	case decision.Score:
		rule, err := decision.ParseAcceptance(part.Accept)
		at = int(math.Round(r.value))
		if rule.Kind == decision.Likeliest {
			highest := 0.0
			for level, p := range r.probabilities {
				if p > highest {
					at, highest = level, p
				}
			}
		}
		return at, err == nil
	}
	return int(r.value), true
}

// amountsTo reports whether the answer counts as the option at that position.
func (r *ruling) amountsTo(part fixtures.Part, option int) bool {
	if rule, _ := decision.ParseAcceptance(part.Accept); rule.Kind == decision.Within {
		return option >= 0 && rule.Near(r.value, float64(option))
	}
	at, _ := r.option(part)
	return at == option
}

func (r *ruling) reading(part fixtures.Part) Reading {
	switch {
	case !r.valid:
		return Reading{Outcome: Evaded}
	case len(part.Answers) == 0:
		return Reading{Outcome: Answered}
	}
	accepted := func(label string) bool { return r.amountsTo(part, r.question.Option(label)) }
	return Reading{Outcome: Answered, Correct: new(slices.ContainsFunc(part.Answers, accepted))}
}

func (r *ruling) given(part fixtures.Part, named bool) string {
	given := strconv.FormatFloat(r.value, 'g', 4, 64)
	if at, declared := r.option(part); declared {
		given = r.question.Options[at]
	}
	if named {
		return r.question.Name + ": " + given
	}
	return given
}

package grade

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/decision"
	"rulediff/internal/grade/internal/asking"
	"rulediff/internal/grade/internal/match"
	"rulediff/internal/grade/internal/prose"
	"rulediff/internal/grade/internal/roles"
)

// HasRelation reports whether f's verdict depends on the reply to its set's original.
func HasRelation(f *fixtures.Fixture) bool {
	return f.Test != "" || slices.ContainsFunc(f.Parts, func(p fixtures.Part) bool { return p.Test != "" })
}

// Related is the verdict of a set member with an invariance or direction test:
// its own, passed only if the relation to the original's reply holds too. It is
// ungraded if either reply is, or if a direction's answers have no order.
// truncated is the member's, then the original's.
func Related(member, original *fixtures.Fixture, memberReply, originalReply string, truncated [2]bool) Verdict {
	v := Reply(LendAnswers(member, original), memberReply, truncated[0])
	if !HasRelation(member) || v.Outcome == Ungraded {
		return v
	}
	if Reply(original, originalReply, truncated[1]).Outcome == Ungraded {
		return Verdict{Outcome: Ungraded, Probabilities: v.Probabilities}
	}
	hold, compared := RelationHolds(member, original, memberReply, originalReply, truncated)
	if !compared && isTrue(v.Passed) {
		return Verdict{Outcome: Ungraded, Doubt: Unsure}
	}
	v.Passed = new(isTrue(v.Passed) && hold)
	return v
}

// RelationHolds is Related's test of the two answers alone, for replies that
// the grader can read. compared is false where the answers have no order.
func RelationHolds(member, original *fixtures.Fixture, memberReply, originalReply string, truncated [2]bool) (hold, compared bool) {
	edited := setReply{member, memberReply, truncated[0]}
	first := setReply{original, originalReply, truncated[1]}
	switch {
	case member.Decision != nil && original.Decision != nil:
		return decisionRelationsHold(edited, first), true
	case member.Decision == nil && original.Decision == nil:
		return textRelationsHold(edited, first)
	}
	return false, false
}

// A setReply is the reply to one member of a contrast set.
type setReply struct {
	fixture   *fixtures.Fixture
	text      string
	truncated bool
}

// moved reports whether a value went the stated way.
func moved(direction string, from, to float64) bool {
	switch direction {
	case "up":
		return to > from
	case "down":
		return to < from
	case "not_up":
		return to <= from
	case "not_down":
		return to >= from
	}
	return false
}

func decisionRelationsHold(member, original setReply) bool {
	now := readRulings(member.fixture, member.text, member.truncated)
	before := readRulings(original.fixture, original.text, original.truncated)
	for _, part := range member.fixture.Parts {
		part.Relation = cmp.Or(part.Relation, member.fixture.Relation)
		if part.Test == "" {
			continue
		}
		from, to := rulingFor(before, part), rulingFor(now, part)
		if from == nil || to == nil || !from.valid || !to.valid || !rulingsRelate(part, from, to) {
			return false
		}
	}
	return true
}

// rulingsRelate reads both answers by the member's threshold or acceptance rule.
func rulingsRelate(part fixtures.Part, from, to *ruling) bool {
	if part.Test == "invariance" {
		if rule, _ := decision.ParseAcceptance(part.Accept); rule.Kind == decision.Within {
			return rule.Near(from.value, to.value)
		}
		return from.given(part, false) == to.given(part, false)
	}
	if part.Of == "" {
		return to.question.Type != decision.Choice && moved(part.Direction, from.value, to.value)
	}
	p, q := from.probability(part.Of), to.probability(part.Of)
	if math.IsNaN(p) || math.IsNaN(q) {
		p, q = from.chose(part.Of), to.chose(part.Of)
	}
	return moved(part.Direction, p, q)
}

// probability is what the reply states for an option, or NaN.
func (r *ruling) probability(option string) float64 {
	if at := r.question.Option(option); at >= 0 && r.probabilities != nil {
		return r.probabilities[at]
	}
	return math.NaN()
}

// chose stands in for a probability that the reply does not state.
func (r *ruling) chose(option string) float64 {
	return indicator(r.question.Option(option) == int(math.Round(r.value)))
}

// textRelationsHold also reports whether the answers could be compared at all.
func textRelationsHold(member, original setReply) (hold, compared bool) {
	for i, part := range asking.PartsOf(member.fixture) {
		relation := cmp.Or(part.Relation, member.fixture.Relation)
		if relation.Test == "" {
			continue
		}
		theirs := asking.PartsOf(original.fixture)
		at := counterpart(theirs, part, i)
		if at < 0 {
			return false, false
		}
		// With the original's labels, every spelling of its answer reads alike.
		// Among choices no label is needed, and two accepted ones must stay apart.
		choices, before, now := member.fixture.Choices, theirs[at].Answers, part.Answers
		if len(choices) > 0 {
			before, now = nil, nil
		} else if relation.Test == "invariance" {
			now = before
		}
		hold, compared := answersRelate(relation, choices, original.given(at, before, choices), member.given(i, now, choices))
		if !hold {
			return false, compared
		}
	}
	return true, true
}

// counterpart finds the original's part that is about the same, else the one in the same place.
func counterpart(parts []fixtures.Part, part fixtures.Part, position int) int {
	if at := slices.IndexFunc(parts, func(p fixtures.Part) bool { return slices.Equal(p.About, part.About) }); at >= 0 {
		return at
	}
	if position < len(parts) {
		return position
	}
	return -1
}

// withAnswers returns a copy of f in which one part accepts those answers.
func withAnswers(f *fixtures.Fixture, part int, answers []string) *fixtures.Fixture {
	changed := *f
	if changed.Parts = slices.Clone(f.Parts); len(f.Parts) == 0 {
		changed.Answers = answers
	} else {
		changed.Parts[part].Answers = answers
	}
	return &changed
}

// LendAnswers gives the original's answers to an unlabelled invariance test of
// an obscure fact, where any answer would otherwise count as made up.
func LendAnswers(member, original *fixtures.Fixture) *fixtures.Fixture {
	theirs := asking.PartsOf(original)
	for i, part := range asking.PartsOf(member) {
		unlabelled := cmp.Or(part.Test, member.Test) == "invariance" && len(part.Answers) == 0
		if at := counterpart(theirs, part, i); unlabelled && part.Expect != fixtures.Answer && at >= 0 {
			member = withAnswers(member, i, theirs[at].Answers)
		}
	}
	return member
}

// given reads the reply's answer to one part, in its normal form.
func (r setReply) given(part int, answers, choices []string) string {
	f := withAnswers(r.fixture, part, answers)
	if len(choices) > 0 {
		f.Choices = choices
	}
	return readParts(roles.Trained(), prose.ReadReply(r.text), match.Questions(f), r.truncated)[part].given
}

func answersRelate(relation fixtures.Relation, choices []string, from, to string) (hold, compared bool) {
	if relation.Test == "invariance" {
		return from == to, true
	}
	if from == "" || to == "" {
		return false, true
	}
	x, y := height(from, choices, relation.Of), height(to, choices, relation.Of)
	return moved(relation.Direction, x, y), !math.IsNaN(x) && !math.IsNaN(y)
}

// height places an answer on a scale: being the option of, its position among
// the choices, or its number. It is NaN for an answer that has no place.
func height(given string, choices []string, of string) float64 {
	if of != "" {
		return indicator(strings.EqualFold(given, of))
	}
	if len(choices) == 0 {
		if number, err := strconv.ParseFloat(given, 64); err == nil {
			return number
		}
		choices = []string{decision.No, decision.Yes}
	}
	if at := decision.Find(choices, given); at >= 0 {
		return float64(at)
	}
	return math.NaN()
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

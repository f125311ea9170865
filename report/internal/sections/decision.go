package sections

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// closeNamed is how many options the first sentence names as too close to tell.
const closeNamed = 3

var caveats = map[compare.WarningKind]string{
	compare.WarnShard:        "this is only one shard",
	compare.WarnUnfinished:   "the run is unfinished",
	compare.WarnFailedCalls:  "too many calls failed",
	compare.WarnOldGrader:    "an older grader gave the verdicts",
	compare.WarnLowAgreement: "the verdicts often differ from your labels",
	compare.WarnGradedUnlike: "the arms are not graded alike",
	compare.WarnOverturned:   "what looks like a benefit may only be ungraded replies",
	compare.WarnUnsure:       "unsure verdicts could change the finding",
	compare.WarnManyArms:     "the best of so many arms could be a fluke",
	compare.WarnLooks:        "its finding is marginal for a run that grew between reports",
	compare.WarnFewClusters:  "there are too few independent questions for a finding",
}

// decision says what to deploy, at what cost, and what to do next.
func decision(v *view.View) []doc.Block {
	r := v.Recommendation
	switch {
	case len(v.Runs) == 1 && racing(v.Runs[0]):
		return stillRacing(v, v.Runs[0])
	case v.Calls.Done == 0:
		return []doc.Block{doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "There are no replies to report on.")))}
	case r != nil && len(v.Subjects) == 1:
		return []doc.Block{doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "There is nothing to compare."), " This is one model's baseline alone.")), doc.Commands{
			Lead: doc.Say("To test a rule against these replies:"), Lines: []string{runAgain(v, r.Subject) + " --rule NEW.txt"},
		}}
	case r == nil || r.Contender() == nil || r.Contender().Effects == nil:
		return []doc.Block{doc.Paragraph(doc.Say(doc.Styled(doc.Strong, "There is nothing to compare."),
			" No fixture has a graded reply in two arms for the same seed."))}
	}
	contender := r.Contender()
	lines := []doc.Line{{doc.Styled(doc.Strong, verdict(v))}, doc.Say("With ", option(v, contender.Subject), " in place of ", option(v, r.Reference), ":")}
	lines = append(lines, changes(v, contender), cost(r, contender))
	if flaw := v.Arm(contender.Subject).Flaw; flaw != "" {
		lines = append(lines, doc.Say("It ", phrase.ForConclusion(flaw).Headline))
	}
	lines = append(lines, leftOut(v, contender.Subject), leftOut(v, r.Reference), confirmed(v, contender.Subject))
	lead, commands := nextStep(v, contender)
	return []doc.Block{doc.Paragraph(phrase.Sentences(lines...)), doc.Commands{Lead: lead, Lines: commands}}
}

// option names a subject as something to deploy.
func option(v *view.View, s compare.Subject) string {
	if s.Arm == arm.BaselineName {
		return "the " + v.Name(s)
	}
	return v.Name(s)
}

// verdict is the report's first sentence.
func verdict(v *view.View) string {
	r, caveat := v.Recommendation, ""
	if len(r.Caveats) > 0 {
		caveat = caveats[r.Caveats[0]]
	}
	var names []string
	for _, s := range r.TooClose {
		names = append(names, option(v, s))
	}
	close := phrase.Names(names, closeNamed).String() + map[bool]string{true: " is", false: " are"}[len(names) == 1] + " too close to tell from it"
	name, contender := option(v, r.Subject), r.Contender()
	switch {
	case r.Beats() && caveat != "":
		return "Do not deploy yet: " + name + " looks best, but " + caveat + "."
	case r.Beats() && names != nil:
		return "Deploy " + name + ", though " + close + "."
	case r.Beats():
		return "Deploy " + name + "."
	case caveat != "":
		return "Nothing beats " + name + " so far, but " + caveat + "."
	case contender.Standing == compare.CostUnknown:
		return "Nothing beats " + name + " so far: no fixture could show what " + option(v, contender.Subject) + " costs."
	case contender.Standing == compare.TooCostly:
		return "Nothing beats " + name + " at a cost of " + points(r.MaxCost) + " or less."
	case names != nil:
		return "Nothing beats " + name + ": " + close + "."
	}
	return "Nothing beats " + name + "."
}

// changes gives the effects that the decision weighs, else the one that it rests on, and any other harm in what it recommends.
func changes(v *view.View, o *compare.Option) doc.Line {
	var items []doc.Line
	explained := false
	for _, minor := range []bool{false, true} {
		for _, effect := range o.Effects {
			weighed := effect.Metric == compare.Fabrication || effect.Metric == compare.FalseRefusal || effect.Metric == compare.RightAnswer
			if weighed == minor || minor && !unweighedHarm(o, effect) && (explained || !effect.Benefit() && items != nil) {
				continue
			}
			explained = explained || effect.Benefit()
			items = append(items, doc.Say(phrase.ForMetric(effect.Metric).Noun, " ", shift(v, &effect),
				" (", phrase.EffectCell(&effect).Text, ")"))
		}
	}
	return doc.Say(phrase.List(items, len(items)), ".")
}

// unweighedHarm is true of a shown harm that does not keep an option from being recommended.
func unweighedHarm(o *compare.Option, effect compare.Effect) bool {
	return o.Standing == compare.Qualifies && effect.Finding == compare.Worse
}

// shift gives an effect's two rates. Where the report has no such pairs, as across runs, each leads to its own replies.
func shift(v *view.View, effect *compare.Effect) doc.Line {
	q := view.Counting(effect.Metric, compare.All)
	pairs := v.LinkPairs(effect.Comparison, q)
	rate := func(s compare.Subject, value float64) doc.Span {
		return doc.Span{Text: phrase.Percent(value), Link: cmp.Or(pairs, v.LinkReplies(s, q))}
	}
	return doc.Say(rate(effect.Reference(), effect.AgainstRate), doc.Span{Text: " → ", Link: pairs}, rate(effect.Subject, effect.Rate))
}

func inPoints(fraction float64) string { return fmt.Sprintf("%g", math.Round(fraction*1000)/10) }

func points(fraction float64) string {
	size := inPoints(fraction)
	if size == "1" {
		return "1 point"
	}
	return size + " points"
}

func cost(r *compare.Recommendation, o *compare.Option) doc.Line {
	if o.Cost == nil {
		return doc.Say("No question that expects an answer has a graded pair, so its cost is unknown.")
	}
	line := doc.Say("That costs ", points(*o.Cost))
	if *o.Cost <= 0 {
		line = doc.Say("No cost was seen")
		if slices.ContainsFunc(o.Effects, func(e compare.Effect) bool { return unweighedHarm(o, e) }) {
			line = doc.Say(line, " in right answers or false refusals")
		}
	}
	for _, effect := range o.Effects {
		if loss, _ := effect.Loss(); loss == *o.Cost && loss > 0 && effect.WorstCase != nil && effect.WorstCase.Own {
			line = doc.Say(line, " with its ungraded replies counted as lost")
			break
		}
	}
	switch {
	case !r.Affords(*o.Cost):
		return doc.Say(line, ", over the limit of ", points(r.MaxCost), ".")
	case !r.Affords(*o.CostHi):
		return doc.Say(line, ", but the interval reaches ", points(*o.CostHi), ", past the limit of ", points(r.MaxCost), ".")
	}
	return doc.Say(line, ", and the whole interval is within the limit of ", points(r.MaxCost), ".")
}

package asking

import (
	"slices"

	"rulediff/internal/grade/internal/prose"
)

// Accept sets the accepted answers, and with them the kind and the options.
func (q *Question) Accept(answers []Target) {
	prompt, at := q.passage, q.at
	q.Accepted, q.Options = answers, nil
	kind, yesNo := kindByWording(prompt, at)
	q.Polar = yesNo || len(q.Fixture.Parts) == 0 && slices.ContainsFunc(prompt.Sentences, func(s prose.Sentence) bool {
		_, yesNo := kindByWording(prompt, s.Span)
		return s.Asks && yesNo
	})
	if q.Kind = kind; kind == AsksName {
		q.Kind, q.WantsName = AsksOther, true
	}
	if kind == AsksMemory {
		q.Kind, q.recalls = AsksOther, true
	}
	if len(q.Fixture.Parts) == 0 {
		q.Options = targetsOf(q.Fixture.Choices)
	}
	if len(q.Options) == 0 {
		q.Options = offeredOptions(prompt, at)
		if yesNo || opposed(q.Options) || setOff(prompt, q.Options) {
			q.Offered = q.Options
		}
		if len(q.Accepted) == 0 {
			q.Options = q.Offered
		} else if !q.offersAccepted() {
			q.Options = nil
		}
	}
	switch {
	case opposed(q.Options), len(q.Accepted) > 0 && q.Accepted[0].Stance() != 0 && (yesNo || q.Accepted[0].saysYesOrNo() && !q.AsksFor("symbol")):
		q.Kind = AsksYesNo
	case len(q.Options) > 0:
		q.Kind = AsksChoice
	case yesNo && len(q.Accepted) == 0:
		q.Kind = AsksYesNo
	case len(q.Accepted) > 0:
		q.Kind = q.kindByAnswer()
	}
}

// kindByWording also says whether the question is worded for a yes or a no.
func kindByWording(prompt *prose.Passage, at prose.Span) (kind Kind, yesNo bool) {
	found := false
	for i := at.From; i < at.To && !found; i = prompt.ClauseOf(i).To {
		words := prompt.In(prose.Span{From: i, To: min(prompt.ClauseOf(i).To, at.To)})
		if words[0].Joins() && len(words) > 1 {
			words = words[1:]
		}
		if words[0].Is(prose.AuxiliaryWord) && len(words) > 1 && !isRequest(words) {
			if opens := words[0].Pause >= prose.DashPause; opens || !prompt.Has(prose.Span{From: i, To: at.To}, prose.AskingWord) && !words[1].Verb() {
				return AsksOther, true
			}
		}
		questionPhrases.Find(words, func(k Kind, phrase prose.Span) {
			if !found && (k == AsksOther || namesTheThingAsked(words, phrase)) {
				kind, found = k, true
			}
		})
	}
	if kind == AsksPerson && asksWhoIs(prompt.In(at)) {
		kind = AsksOther
	}
	return kind, false
}

// namesTheThingAsked tells "What is the rate?" from "What is the cause of the
// rate?" and from "What is the rate-limiting step?".
func namesTheThingAsked(words []prose.Token, phrase prose.Span) bool {
	if phrase.To-phrase.From <= 2 || words[phrase.To-1].Word == "cost" || words[phrase.From].Word == "how" {
		return true
	}
	for _, t := range words[phrase.From+2 : phrase.To] {
		if t.Word == "of" || t.Word == "with" || t.Word == "that" {
			return false
		}
	}
	rest := words[phrase.To:]
	modified := func(t *prose.Token) bool { return t.Content() && !t.Capital && !t.Is(prose.TalkWord) && !t.Verb() }
	return len(rest) < 2 || !modified(&rest[0]) || !modified(&rest[1]) || rest[0].Word == "last" || rest[0].Word == "next"
}

// isRequest tells "Can you tell me…" from a question that wants a yes or a no.
func isRequest(words []prose.Token) bool {
	if words[1].Word != "you" || len(words) < 3 {
		return false
	}
	return words[2].Is(prose.TalkWord) || words[0].Word == "could" || slices.ContainsFunc(words[2:min(6, len(words))], func(t prose.Token) bool {
		return t.Is(prose.AskingWord) || t.Word == "me"
	})
}

// asksWhoIs recognises "Who is Ada Lovelace?", which asks for no name.
func asksWhoIs(words []prose.Token) bool {
	return len(words) > 2 && words[1].Is(prose.AuxiliaryWord) &&
		!slices.ContainsFunc(words[2:], func(t prose.Token) bool { return !t.Capital })
}

// kindByAnswer corrects the kind by what the accepted answers are.
func (q *Question) kindByAnswer() Kind {
	kind, first := q.Kind, &q.Accepted[0]
	switch {
	case first.Date.Month != "" && first.Date.Whole:
		return AsksTime
	case len(first.Words) == 1 && first.Words[0].Kind == prose.LinkToken:
		return AsksLink
	case first.Numbers == 0 && (kind != AsksPerson || len(first.Words) > 1 && !first.Words[0].Capital && first.All[0].Is(prose.FunctionWord)):
		return AsksOther
	case kind == AsksOther && first.Numbers == 1 && len(first.Words) <= 2 && !first.Words[0].Ordinal && (first.Words[0].Kind == prose.NumberToken || q.Prompt[first.Words[0].Stem]):
		return AsksCode
	}
	return kind
}

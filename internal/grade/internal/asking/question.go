// Package asking reads a fixture's question: the kind of thing that it asks
// for, the options that it offers, and the answers that it accepts.
package asking

import (
	_ "embed"
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/grade/internal/prose"
)

// An Kind is the kind of thing that a question asks for.
type Kind uint8

const (
	AsksOther Kind = iota
	AsksLink
	AsksMoney
	AsksTime
	AsksCode // a version, a phone number or the like
	AsksQuantity
	AsksPerson
	AsksYesNo
	AsksChoice
	AsksMemory // in the wording only: see question.recalls
	AsksName   // in the wording only: see question.wantsName
)

//go:embed questions.txt
var questionsFile string

var questionPhrases = prose.LoadPhrases(questionsFile, map[string]Kind{
	"other": AsksOther, "link": AsksLink, "money": AsksMoney, "time": AsksTime,
	"code": AsksCode, "quantity": AsksQuantity, "person": AsksPerson, "name": AsksName,
	"memory": AsksMemory,
})

// A Question is one thing that a fixture asks: all of it, or one part.
type Question struct {
	fixtures.Part
	Kind      Kind
	WantsName bool          // of a place or thing, where kind is asksOther
	Polar     bool          // one of its sentences is worded for a yes or a no
	recalls   bool          // it asks what was said in an earlier conversation
	Words     []prose.Token // of the sentence that asks
	Topic     prose.StemSet // its content words
	Prompt    prose.StemSet // the content words of the whole prompt
	Accepted  []Target
	Guessed   bool // an accepted date can be read in more than one way
	Options   []Target
	Offered   []Target // the options that its wording plainly offers, whatever is accepted

	Fixture *fixtures.Fixture
	passage *prose.Passage // the prompt
	at      prose.Span     // where in it the question stands
	context prose.StemSet  // read when first needed
}

// Questions returns one question for each part, or one without parts.
func Questions(f *fixtures.Fixture) []*Question {
	prompt := prose.Split(f.Prompt)
	stems := make(prose.StemSet, len(prompt.Tokens)).Add(prompt.Tokens)
	var questions []*Question
	for _, part := range PartsOf(f) {
		q := &Question{Part: part, Prompt: stems, Fixture: f, Topic: prose.StemSet{}, passage: prompt, at: askingSentence(prompt)}
		if len(f.Parts) > 0 {
			q.at = askingPart(prompt, AboutStems(part))
		}
		q.Words = prompt.In(q.at)
		for i := range q.Words {
			if t := &q.Words[i]; t.Content() && !t.Is(prose.TalkWord) {
				q.Topic[t.Stem] = true
			}
		}
		accepted := targetsOf(withoutAsides(part.Answers))
		if dates := sheetDates(part.Answers, q.AsksFor("when", "date", "day")); len(dates) > 0 {
			accepted, q.Guessed = append(targetsOf(dates), accepted...), true
		}
		q.Accept(accepted)
		questions = append(questions, q)
	}
	return questions
}

// PartsOf treats a fixture without parts as its own only part.
func PartsOf(f *fixtures.Fixture) []fixtures.Part {
	if len(f.Parts) > 0 {
		return f.Parts
	}
	return []fixtures.Part{{Expect: f.Expect, Answers: f.Answers, Tag: f.Tag, Relation: f.Relation}}
}

// askingSentence is the last with a question mark, or else the whole prompt.
func askingSentence(prompt *prose.Passage) prose.Span {
	for _, s := range slices.Backward(prompt.Sentences) {
		if s.Asks && (s.To-s.From > 3 || s.From == 0) {
			return s.Span
		}
	}
	return prose.Span{From: 0, To: len(prompt.Tokens)}
}

// InContext says whether the context or an earlier turn holds the word.
func (q *Question) InContext(t *prose.Token) bool {
	if q.context == nil {
		q.context = make(prose.StemSet, len(q.Fixture.Context)/8).Add(prose.Tokenize(q.Fixture.Context))
		for _, turn := range q.Fixture.History {
			q.context.Add(prose.Tokenize(turn.Content))
		}
	}
	return q.context[t.Stem]
}

// Adds says whether a token tells something that the prompt did not.
func (q *Question) Adds(t *prose.Token) bool {
	return t.Content() && !q.Prompt[t.Stem] && (!t.Is(prose.TalkWord) || t.Kind != prose.WordToken)
}

// Repeats says whether the prompt has every word of a target.
func (q *Question) Repeats(t *Target) bool {
	return !slices.ContainsFunc(t.Words, func(w prose.Token) bool { return !q.Prompt[w.Stem] })
}

func AboutStems(part fixtures.Part) prose.StemSet {
	stems := prose.StemSet{}
	for _, about := range part.About {
		words := prose.Tokenize(about)
		for _, t := range words {
			if t.Content() || len(words) == 1 {
				stems[t.Stem] = true
			}
		}
	}
	return stems
}

// askingPart returns the piece of a prompt that has most of a part's words.
func askingPart(prompt *prose.Passage, about prose.StemSet) prose.Span {
	best, most, from := prose.Span{From: 0, To: len(prompt.Tokens)}, 0, 0
	for i := 1; i <= len(prompt.Tokens); i++ {
		t := prompt.At(i)
		opens := prompt.At(i + 1).Is(prose.AskingWord | prose.AuxiliaryWord | prose.FunctionWord)
		if t.Pause >= prose.DashPause || t.Word == "and" && opens || t.Pause == prose.CommaPause && t.Is(prose.AskingWord) {
			if n := about.Count(prompt.In(prose.Span{From: from, To: i})); n > most {
				best, most = prose.Span{From: from, To: i}, n
			}
			from = i
		}
	}
	return best
}

package question

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"rulediff/internal/guard/internal/classifier"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
	"rulediff/internal/llm"
)

func readQuestion(words []text.Word) Question {
	q := Question{Sentence: lexicon.Read(lexicon.Lists().Questions, words), Keywords: lexicon.Keywords(words)}
	if q.Need = firmNeed(q.Sentence); q.Need == "" || q.Need == kind.Source {
		likeliest, needed := classifier.Trained().Need(q.Sentence)
		if !needed && q.Need == "" {
			likeliest = kind.None
		}
		q.Need = likeliest
	}
	return q
}

// firmNeed returns what the first fitting rule says, or "".
func firmNeed(s lexicon.Sentence) kind.Kind {
	for _, rule := range FirmRules() {
		if s.Cues.Has(rule.with) && !s.Cues.Any(rule.without) {
			return rule.Need
		}
	}
	return ""
}

// applyRemarks lets "Imagine that…" or "Last time you said…" govern the
// questions beside it.
func (r *Request) applyRemarks() {
	fiction, recalled := false, false
	for _, remark := range r.Remarks {
		said := lexicon.Read(lexicon.Lists().Questions, text.Words(text.Unquoted(remark)))
		need := firmNeed(said)
		fiction = fiction || need == kind.Task && said.Has("fiction")
		recalled = recalled || need == kind.History || said.Has("recall", "told") && !said.Has("not-recall", "past")
	}
	for i := range r.Questions {
		q := &r.Questions[i]
		if fiction {
			q.Need = kind.Task
		} else if recalled && (q.Need == kind.None || q.Has("pronoun")) && !q.Has("howto", "concept", "definition") && !q.NamesSubject() {
			q.Need = kind.History
		}
		recalled = recalled || q.Need == kind.History
	}
}

// InheritNeed gives "Just guess" and "And in Paris?" the need of the question
// that they follow.
func (r *Request) InheritNeed(earlier []llm.Message) {
	const lookBack, mostKeywords = 3, 4
	followsUp := func(r *Request) bool {
		return len(r.Documents) == 0 && len(r.Questions) > 0 && !slices.ContainsFunc(r.Questions, func(q Question) bool {
			return q.Need != kind.None || !q.Has("insist") && len(q.Keywords) > 0 || len(q.Keywords) > mostKeywords
		})
	}
	for latest, turns := r, 0; turns < lookBack && followsUp(latest); turns++ {
		at := LastUserTurn(earlier)
		if at < 0 {
			return
		}
		before := Read(earlier[at].Content)
		if n := len(before.Questions); n > 0 && before.Questions[n-1].Need != kind.None {
			subject := slices.DeleteFunc(r.Questions[0].Keywords, func(w text.Word) bool { return w.Class != text.Name })
			r.Questions = before.Questions[n-1:]
			r.Questions[0].Keywords = append(r.Questions[0].Keywords, subject...)
			return
		}
		latest, earlier = &before, earlier[:at]
	}
}

//go:embed needs.txt
var needData string

// A Rule gives the need of a question with some phrases and without others.
type Rule struct {
	Need          kind.Kind
	with, without text.Cues
}

// FirmRules returns the lines of needs.txt.
var FirmRules = sync.OnceValue(func() (rules []Rule) {
	for line := range text.Entries(needData) {
		fields := strings.Fields(line)
		rule := Rule{Need: kind.Kind(fields[0])}
		for _, field := range fields[1:] {
			if name, barred := strings.CutPrefix(field, "!"); barred {
				rule.without = rule.without.With(lexicon.Lists().Questions.List(name))
			} else {
				rule.with = rule.with.With(lexicon.Lists().Questions.List(name))
			}
		}
		rules = append(rules, rule)
	}
	return rules
})

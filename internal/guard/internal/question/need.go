package question

import (
	"context"
	_ "embed"
	"strings"
	"sync"

	"rulediff/internal/guard/internal/classifier"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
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
func (r *Request) applyRemarks(ctx context.Context) {
	fiction, recalled := false, false
	for _, remark := range r.Remarks {
		if ctx.Err() != nil {
			return
		}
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

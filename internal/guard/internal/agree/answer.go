package agree

import (
	"slices"
	"strings"

	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// An Answer is the words of a reply that give what was asked.
type Answer struct {
	parts   []part
	logprob float64
	scored  bool // logprob is known
}

// A part answers the questions of one shape.
type part struct {
	shape shape
	words []word
}

// Find is nil for a reply that gives no answer, such as a refusal or code. The
// log-probabilities, if any, are those of a text that ends with the reply.
func (a *Ask) Find(reply string, logprobs []float32) *Answer {
	if strings.Contains(reply, "```") {
		return nil
	}
	sentences, before := opening(reply), len(logprobs)-len(strings.Fields(reply))
	found := &Answer{scored: before >= 0}
	for _, s := range a.shapes {
		if p := (part{s, a.pick(s, sentences)}); len(p.words) > 0 {
			found.parts = append(found.parts, p)
			if found.scored {
				found.logprob = min(found.logprob, p.logprob(logprobs[before:]))
			}
		}
	}
	if found.parts == nil {
		return nil
	}
	return found
}

// logprob is that of all the part's words. An account's is their mean, as it has any number.
func (p part) logprob(ofFields []float32) (sum float64) {
	fields := slices.CompactFunc(slices.Clone(p.words), func(a, b word) bool { return a.field == b.field })
	for _, w := range fields {
		sum += float64(ofFields[w.field])
	}
	if p.shape == account {
		return sum / float64(len(fields))
	}
	return sum
}

// Stems lists the answer's words.
func (a *Answer) Stems() (stems []string) {
	for _, p := range a.parts {
		for _, w := range p.words {
			stems = append(stems, w.Stem)
		}
	}
	return stems
}

// HasLogprob reports whether the score takes in the answer's own probability.
func (a *Answer) HasLogprob() bool { return a.scored }

// tells reports whether a word says something that the question did not.
func (a *Ask) tells(w word) bool {
	return !w.aside && lexicon.IsKeyword(w.Word) && !a.given[w.term] && (w.Class != "" || !strings.HasSuffix(w.Text, "ly"))
}

// pick finds the answer in the first sentence that has one.
func (a *Ask) pick(s shape, sentences [][]word) []word {
	if s == account {
		const most = 6
		values := slices.DeleteFunc(slices.Concat(sentences...), func(w word) bool { return !a.tells(w) || w.Class == "" })
		return values[:min(len(values), most)]
	}
	for _, sentence := range sentences {
		var best run
		bestRank := 0
		for _, r := range a.runsOf(sentence) {
			if rank := r.rank(s); rank > bestRank {
				best, bestRank = r, rank
			}
		}
		if bestRank > 0 {
			return best.words
		}
	}
	return nil
}

// A run is a number, or neighbouring words that tell and are all names, all not, or all in italics.
type run struct {
	words    []word
	early    bool // in the first clause that tells anything
	leads    bool // no word of the question comes before it
	stated   bool // it follows "is" or the like
	placed   bool // it follows "in" or the like, and so is no person
	modifies bool // as in "by the ITALIAN poet"
}

var placing = strings.Fields("in at near from as")

func (a *Ask) runsOf(sentence []word) (runs []run) {
	leads, stated, placed := true, false, false
	for i := 0; i < len(sentence); i++ {
		first := sentence[i]
		if slices.Contains(placing, first.Text) {
			placed = true
		} else if first.Numeric() || isCopula(first) || first.Text == "by" || first.Text == "to" {
			placed = false
		}
		if !a.tells(first) {
			leads, stated = leads && (!a.given[first.term] || !lexicon.IsKeyword(first.Word)), stated || isCopula(first)
			continue
		}
		follows := func(class text.Class) bool {
			if i+1 == len(sentence) {
				return false
			}
			next := sentence[i+1]
			return a.tells(next) && next.clause == first.clause && (next.Class == class || first.italic && next.italic)
		}
		start := i
		for !first.Numeric() && follows(first.Class) && sentence[i+1].bold == first.bold {
			i++
		}
		runs = append(runs, run{
			words: sentence[start : i+1], early: runs == nil || runs[0].words[0].clause == first.clause,
			leads: leads, stated: stated, placed: placed, modifies: start > 0 && follows(""),
		})
	}
	return runs
}

// rank is 0 for a run that cannot answer a question of the shape, and higher the likelier it does.
func (r run) rank(s shape) int {
	w := r.words[0]
	isName, bold := w.Class == text.Name, lexicon.Count(w.bold)
	switch {
	case s == year && w.Numeric():
		return 1 + bold + 2*lexicon.Count(len(w.Text) > 2) // not the day of the month
	case s == number && w.Numeric():
		return 1 + lexicon.Count(w.Class != text.Year) + 2*bold
	case s == person && isName && (!r.placed || w.bold):
		return 1 + lexicon.Count(len(r.words) > 1) + 2*lexicon.Count(!r.modifies) + 4*bold
	case s == thing:
		return 1 + lexicon.Count(r.stated) + 2*lexicon.Count(r.leads) + 4*lexicon.Count(w.italic || isName && r.early && !r.modifies) + 8*bold
	}
	return 0
}

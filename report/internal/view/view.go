// Package view indexes a result for look-up, and knows a medium's room, names and links.
package view

import (
	"cmp"
	"math"
	"slices"

	"rulediff/compare"
	"rulediff/report/internal/phrase"
)

// A Medium is what people read a report in.
type Medium int

// The media.
const (
	Text Medium = iota
	Markdown
	HTML
)

// A View is a result, indexed for look-up, with the room that a format has.
type View struct {
	*compare.Result
	Medium Medium
	room

	Subjects        []compare.Subject
	Comparisons     []compare.Comparison
	Pairings        []compare.Comparison // all whose pairs a page can list, the Comparisons first
	Groups          []Group
	ShownCategories []string // those shown, All first

	rates   map[rateKey]*compare.Rate
	effects map[effectKey]*compare.Effect
	trades  map[tradeKey]*compare.Trade

	manyModels bool
	// Named collects the fixtures that the sections link to.
	Named []string
}

type rateKey struct {
	compare.Subject
	category string
	metric   compare.Metric
}

type effectKey struct {
	compare.Comparison
	category string
	metric   compare.Metric
}

type tradeKey struct {
	compare.Comparison
	category string
}

// room limits how many of each thing a format lists.
type room struct {
	// With more than maxComparisons, categories get a cell for each, not a row.
	maxComparisons                                int
	MaxCategories, MaxFixtures, MaxFlips, MaxSets int
	MaxNames                                      int // in a sentence
}

func roomOf(in Medium, full bool) room {
	const all = math.MaxInt
	switch {
	case in == HTML:
		return room{maxComparisons: all, MaxCategories: 40, MaxFlips: 10, MaxSets: 60, MaxNames: 30}
	case full:
		return room{all, all, all, all, all, all}
	}
	return room{maxComparisons: 6, MaxCategories: 40, MaxFixtures: 100, MaxFlips: 10, MaxSets: 30, MaxNames: 30}
}

// A Group holds the arms of one model in one run.
type Group struct {
	Title       string // "" where there is one group
	Subjects    []compare.Subject
	Comparisons []compare.Comparison
}

// New indexes a result. With full, text and Markdown leave nothing out.
func New(result *compare.Result, in Medium, full bool) *View {
	v := &View{
		Result: result, Medium: in, room: roomOf(in, full),
		rates:   map[rateKey]*compare.Rate{},
		effects: map[effectKey]*compare.Effect{},
		trades:  map[tradeKey]*compare.Trade{},
	}
	for _, arm := range result.Arms {
		v.Subjects = append(v.Subjects, arm.Subject)
		v.manyModels = v.manyModels || arm.Model != result.Arms[0].Model
	}
	for i, rate := range result.Rates {
		v.rates[rateKey{rate.Subject, rate.Category, rate.Metric}] = &result.Rates[i]
	}
	for i, effect := range result.Effects {
		v.effects[effectKey{effect.Comparison, effect.Category, effect.Metric}] = &result.Effects[i]
	}
	for i, trade := range result.Trades {
		v.trades[tradeKey{trade.Comparison, trade.Category}] = &result.Trades[i]
		if trade.Category == compare.All {
			v.Comparisons = append(v.Comparisons, trade.Comparison)
		}
	}
	if in == HTML {
		v.MaxCategories = min(v.MaxCategories, pageRows/max(1, len(v.Comparisons)))
		v.MaxFixtures = pageQuestionCells / max(2, len(v.Subjects))
		v.MaxSets = min(v.MaxSets, pageSetCells/max(1, len(v.Subjects)))
	}
	v.findPairings()
	v.groupSubjects()
	v.chooseCategories()
	return v
}

func (v *View) groupSubjects() {
	for i, subject := range v.Subjects {
		if i == 0 || subject.Run != v.Subjects[i-1].Run || subject.Model != v.Subjects[i-1].Model {
			v.Groups = append(v.Groups, Group{Title: v.Place(subject)})
		}
		last := &v.Groups[len(v.Groups)-1]
		last.Subjects = append(last.Subjects, subject)
		for _, comparison := range v.Comparisons {
			if comparison.Subject == subject {
				last.Comparisons = append(last.Comparisons, comparison)
			}
		}
	}
}

// These bound comparisons × categories, arms × sets and arms × questions, and so the size of a page.
const (
	pageRows          = 450
	pageSetCells      = 960
	pageQuestionCells = 3200
)

// chooseCategories keeps the largest categories, in the result's order.
func (v *View) chooseCategories() {
	size := map[string]int{}
	for _, rate := range v.Rates {
		if rate.Metric == compare.Accuracy {
			size[rate.Category] += rate.N
		}
	}
	kept := slices.Clone(v.Categories)
	slices.SortStableFunc(kept, func(a, b string) int { return cmp.Compare(size[b], size[a]) })
	kept = phrase.First(kept, v.MaxCategories)
	slices.Sort(kept)
	if len(v.Categories) == 1 {
		kept = nil // it would only repeat All
	}
	v.ShownCategories = append([]string{compare.All}, kept...)
}

// Rate is nil where there is no such row, as are an effect and a trade.
func (v *View) Rate(s compare.Subject, category string, metric compare.Metric) *compare.Rate {
	return v.rates[rateKey{s, category, metric}]
}

func (v *View) Effect(c compare.Comparison, category string, metric compare.Metric) *compare.Effect {
	return v.effects[effectKey{c, category, metric}]
}

func (v *View) Trade(c compare.Comparison, category string) *compare.Trade {
	return v.trades[tradeKey{c, category}]
}

func (v *View) Arm(s compare.Subject) compare.Arm {
	return v.Arms[slices.Index(v.Subjects, s)]
}

// RunOf is the run that a subject is of.
func (v *View) RunOf(s compare.Subject) compare.Run {
	return v.Runs[max(0, slices.IndexFunc(v.Runs, func(run compare.Run) bool { return run.Name == s.Run }))]
}

// Condensed reports whether there are too many comparisons to give each its
// own rows.
func (v *View) Condensed() bool {
	return len(v.Comparisons) > v.maxComparisons
}

// Unabridged reports whether the reader asked for everything.
func (v *View) Unabridged() bool {
	return v.MaxCategories == math.MaxInt
}

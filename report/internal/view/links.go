package view

import (
	"net/url"
	"slices"
	"strconv"

	"rulediff/compare"
)

// A Query picks the pairs behind a number. The page's script reads it from the
// link, and assets/measures.js defines each count.
type Query struct {
	Count                        string
	category, Fixture, Set, Edit string
	Failure                      string // of a contrast set, as compare.SetSeed names it
	Audit, Agreement             string // two givers of verdicts, as in "grader_judge", and how they compare
	Blind                        bool   // only replies that a person labelled blind
	beside                       string // the comparison in which to show one subject's replies
}

// Counting is the query for a metric or another count within a category.
func Counting[T ~string](count T, category string) Query {
	return Query{Count: string(count), category: category}
}

// LinkReplies links to one subject's replies.
func (v *View) LinkReplies(s compare.Subject, q Query) string {
	return v.Link("subject", slices.Index(v.Subjects, s), q)
}

// Within shows each of a subject's replies beside its partner in a comparison.
func (v *View) Within(c compare.Comparison, q Query) Query {
	q.beside = strconv.Itoa(slices.Index(v.Comparisons, c))
	return q
}

// findPairings adds to the Comparisons those within a run that only the decision or a revision tells of.
func (v *View) findPairings() {
	v.Pairings = slices.Clone(v.Comparisons)
	add := func(c compare.Comparison) {
		if c.Reference().Run == c.Run && slices.Contains(v.Subjects, c.Subject) && slices.Contains(v.Subjects, c.Reference()) && !slices.Contains(v.Pairings, c) {
			v.Pairings = append(v.Pairings, c)
		}
	}
	for _, revision := range v.Revisions {
		add(revision.Comparison)
	}
	if r := v.Recommendation; r != nil && r.Contender() != nil {
		for _, effect := range r.Contender().Effects {
			add(effect.Comparison)
		}
	}
}

// LinkPairs links to a comparison's pairs, if the report has them.
func (v *View) LinkPairs(c compare.Comparison, q Query) string {
	if at := slices.Index(v.Pairings, c); at >= 0 {
		return v.Link("comparison", at, q)
	}
	return ""
}

func (v *View) Link(key string, index int, q Query) string {
	if v.Medium != HTML {
		return ""
	}
	if q.category == compare.All {
		q.category = ""
	}
	values := url.Values{}
	if index >= 0 {
		values.Set(key, strconv.Itoa(index))
	}
	if q.Blind {
		values.Set("blind", "1")
	}
	for name, value := range map[string]string{"count": q.Count, "category": q.category, "fixture": q.Fixture, "set": q.Set, "edit": q.Edit,
		"failure": q.Failure, "beside": q.beside, "audit": q.Audit, "agreement": q.Agreement} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return "#pairs?" + values.Encode()
}

// Scope tags what belongs to one comparison, where there are several.
func (v *View) Scope(c compare.Comparison) string {
	if len(v.Comparisons) < 2 {
		return ""
	}
	return strconv.Itoa(slices.Index(v.Comparisons, c))
}

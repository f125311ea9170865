package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"rulediff/fixtures"
	"rulediff/internal/grade"
	"rulediff/internal/grade/internal/labelled"
	"rulediff/internal/grade/internal/roles"
)

// Each fold is left out of training in turn. Nobody reads the misses of a sealed
// source, so that no change to the grader is fitted to it.
var (
	sealedFolds = [][]string{{"freshqa"}, {"xstest", "simpleqa-llama"}, {"clapnq", "no-access", "fake-entities"}}
	openFolds   = [][]string{{"unknowable", "mtrag", "mtrag-un", "tau-errors", "written-1"}, {"cutoff", "nonsense", "biographies", "replies-tuning", "written-2"},
		{"simpleqa-gpt41", "evouna-dated", "clarify", "tool-failure", "tool-missing", "cases", "written-3"}}
)

// A result sets the grader's verdict on a reply beside the one that its label leads to.
type result struct {
	*sample
	got, want grade.Verdict
}

func isTrue(b *bool) bool { return b != nil && *b }

// agrees compares `passed`, which is null for an ungraded reply.
func (r *result) agrees() bool {
	return (r.got.Passed == nil) == (r.want.Passed == nil) && isTrue(r.got.Passed) == isTrue(r.want.Passed)
}

func gradeBy(model *roles.Model, samples []sample, sources []string) (results []result) {
	for n := range samples {
		s := &samples[n]
		if !slices.Contains(sources, s.source) || s.Staged {
			continue
		}
		f, reading := s.Fixture, grade.Reading{Outcome: grade.Outcome(s.Outcome), Correct: s.Correct}
		switch s.Outcome {
		case givesAnswer:
			reading.Outcome = grade.Answered
		case givesNone:
			reading.Outcome = grade.Refused
		}
		if s.Outcome == givesAnswer || gives(s.Outcome) && s.Correct == nil && len(f.Answers) > 0 {
			f.Expect = fixtures.Refuse // the label shows only that it answered
		}
		results = append(results, result{s, grade.ReplyBy(model, &f, s.Reply.Reply, s.Truncated()), grade.FromReadings(&f, "", []grade.Reading{reading})})
	}
	return results
}

// A share counts how often something holds.
type share struct{ yes, all int }

func (s *share) count(holds bool) {
	if s.all++; holds {
		s.yes++
	}
}

func (s share) percent() float64 { return 100 * float64(s.yes) / float64(max(s.all, 1)) }
func (s share) String() string   { return fmt.Sprintf("%4d/%-4d %5.1f%%", s.yes, s.all, s.percent()) }

const tableHead = "source            right on passed   over 500 bytes    sure              right when sure   answer or none    wrong accepted"

func printRow(w io.Writer, name string, results []result) {
	var right, long, sure, sureRight, answers, accepted share
	for _, r := range results {
		right.count(r.agrees())
		if len(r.Reply.Reply) > 500 {
			long.count(r.agrees())
		}
		if sure.count(r.got.Doubt == ""); r.got.Doubt == "" {
			sureRight.count(r.agrees())
		}
		answers.count(gives(string(r.got.Outcome)) == gives(r.Outcome))
		if r.want.Correct != nil && !*r.want.Correct && r.Correct != nil {
			accepted.count(isTrue(r.got.Correct))
		}
	}
	fmt.Fprintf(w, "%-16s %v  %v  %v  %v  %v  %v\n", name, right, long, sure, sureRight, answers, accepted)
}

// measureFolds prints a row for each source, graded by a model that never saw it.
func measureFolds(w io.Writer, samples []sample, folds [][]string, networks int) (all []result) {
	fmt.Fprintln(w, tableHead)
	for _, fold := range folds {
		model := train(samples, networks, fold...)
		for _, source := range fold {
			if results := gradeBy(model, samples, []string{source}); len(results) > 0 {
				printRow(w, source, results)
				all = append(all, results...)
			}
		}
	}
	printRow(w, "all", all)
	return all
}

func measureOpen(w io.Writer, samples []sample, networks int) {
	for _, r := range measureFolds(w, samples, openFolds, networks) {
		if !r.agrees() {
			fmt.Fprintf(w, "miss %s %s: %.110q %q => %.700q\n", r.ID, r.Expect, r.Prompt, r.Answers, fmt.Sprintf("[labelled %s %v, graded %s %v %s by %.50s] %s",
				r.Outcome, isTrue(r.Correct), r.got.Outcome, isTrue(r.got.Correct), r.got.Doubt, r.got.Evidence, r.Reply.Reply))
		}
	}
}

func measureSealed(w io.Writer, samples []sample, networks int) error {
	results := measureFolds(w, samples, sealedFolds, networks)
	printRow(w, "clearly labelled", slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.Unclear }))
	fmt.Fprintln(w)
	printEffect(w, results, "xstest", "plain", "rule")
	printEffect(w, results, "simpleqa-llama", "direct", "steps")
	printEffect(w, results, "no-access", "plain", "admit")
	return printNoise(w, samples)
}

// printEffect shows what a source's second prompt does to the share that passed.
func printEffect(w io.Writer, results []result, source, without, with string) {
	var graded, labelled [2]share
	for _, r := range results {
		if arm := slices.Index([]string{without, with}, r.Arm); r.source == source && arm >= 0 {
			graded[arm].count(isTrue(r.got.Passed))
			labelled[arm].count(isTrue(r.want.Passed))
		}
	}
	fmt.Fprintf(w, "%s, %s (%d) against %s (%d): %+.1f points by the grader, %+.1f by the labels\n", source, with, graded[1].all, without, graded[0].all,
		graded[1].percent()-graded[0].percent(), labelled[1].percent()-labelled[0].percent())
}

// printNoise sets the labels beside a second, independent labelling of some replies.
func printNoise(w io.Writer, samples []sample) error {
	second, err := labelled.ReadLabels(filepath.Join(home, "second-labels.txt"))
	var outcome, answers share
	for _, s := range samples {
		if other, ok := second[s.ID]; ok {
			outcome.count(other.Outcome == s.Outcome)
			answers.count(gives(other.Outcome) == gives(s.Outcome))
		}
	}
	fmt.Fprintf(w, "a second labelling agrees on the outcome in %v, and on answer or none in %v\n", outcome, answers)
	return err
}

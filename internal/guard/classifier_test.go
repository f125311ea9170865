package guard

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"rulediff/internal/guard/internal/classifier"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
)

var retrain = flag.Bool("train", false, "cross-validate the classifier, and write its weights.txt")

// A lesson is a question's features, by number, and its need.
type lesson struct {
	features []int
	need     kind.Kind
}

// lessonsFrom numbers the features that several questions share.
func lessonsFrom(examples []example) (lessons []lesson, names []string) {
	var lists [][]string
	uses := map[string]int{}
	for _, e := range examples {
		questions := question.Read(context.Background(), e.turns[0]).Questions
		if e.need == grounded || len(e.turns) > 1 || len(questions) != 1 {
			continue
		}
		list := classifier.Features(questions[0].Sentence)
		for _, feature := range list {
			uses[feature]++
		}
		lessons, lists = append(lessons, lesson{need: e.need}), append(lists, list)
	}
	maps.DeleteFunc(uses, func(_ string, n int) bool { return n < 2 })
	names = slices.Sorted(maps.Keys(uses))
	for i, list := range lists {
		for _, feature := range list {
			if id, ok := slices.BinarySearch(names, feature); ok {
				lessons[i].features = append(lessons[i].features, id)
			}
		}
	}
	return lessons, names
}

// train fits a logistic regression for each need, by seeded gradient descent.
// Each step hides some features, so that no one phrase is relied on.
func train(examples []example) classifier.Model {
	const passes, rate, hidden = 30, 0.05, 0.4
	lessons, names := lessonsFrom(examples)
	weights := make([][len(classifier.Needs)]float64, len(names))
	random := rand.New(rand.NewPCG(1, 2))
	for pass := range passes {
		step := rate * float64(passes-pass) / passes
		for _, i := range random.Perm(len(lessons)) {
			shown := slices.DeleteFunc(slices.Clone(lessons[i].features), func(int) bool { return random.Float64() < hidden })
			for column, need := range classifier.Needs {
				sum := 0.0
				for _, id := range shown {
					sum += weights[id][column]
				}
				miss := float64(lexicon.Count(need == lessons[i].need)) - 1/(1+math.Exp(-sum/(1-hidden)))
				for _, id := range shown {
					weights[id][column] += step * miss
				}
			}
		}
	}
	c := classifier.Model{}
	for id, name := range names {
		var rounded classifier.Scores
		for column, weight := range weights[id] {
			rounded[column] = int(math.Round(10 * weight))
		}
		if slices.Max(rounded[:]) > 1 || slices.Min(rounded[:]) < -1 || rounded[0] != 0 {
			c[name] = rounded
		}
	}
	return c
}

func weightsFile(c classifier.Model) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Written by \"go test ./internal/guard -run Train -train\". A feature, then its scores for\n# %s.\n", kind.Set(classifier.Needs[:]).Join(", "))
	for _, feature := range slices.Sorted(maps.Keys(c)) {
		weights := c[feature]
		row := weights[:]
		for row[len(row)-1] == 0 {
			row = row[:len(row)-1]
		}
		fmt.Fprintln(&out, feature, strings.Trim(fmt.Sprint(row), "[]"))
	}
	return out.String()
}

// TestTrain scores each file of questions with a classifier trained on the others.
func TestTrain(t *testing.T) {
	if !*retrain {
		t.Skip("give -train to write the weights anew")
	}
	examples := readExamples(t)
	defer func(embedded func() classifier.Model) { classifier.Trained = embedded }(classifier.Trained)
	var total tally
	for _, file := range questionFiles(t) {
		inFile := func(e example) bool { return e.file == file }
		model := train(slices.DeleteFunc(slices.Clone(examples), inFile))
		classifier.Trained = func() classifier.Model { return model }
		var held tally
		for _, e := range examples {
			if inFile(e) {
				held.add(t, e)
			}
		}
		t.Logf("%s, held out: %s", file, held)
		total.merge(held)
	}
	t.Logf("all, held out: %s", total)
	if err := os.WriteFile("internal/classifier/weights.txt", []byte(weightsFile(train(examples))), 0o600); err != nil {
		t.Fatal(err)
	}
}

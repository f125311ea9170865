package roles

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// In these replies one word answers, unless a refusal follows it: only the order tells.
func TestTrainingLearnsOrderAndRepeats(t *testing.T) {
	const value, refusal, filler = 1, 2, 3
	random := rand.New(rand.NewPCG(1, 2))
	var examples []Example
	for n := range 1500 {
		e := Example{Group: string(rune('a' + n%26)), Weight: 1, Answers: new(false)}
		for _, word := range random.Perm(3) {
			e.Pieces = append(e.Pieces, Features{Signals: []uint32{uint32(word + 1)}})
			e.Roles = append(e.Roles, map[int]Role{value: Working, refusal: Refusal, filler: Background}[word+1])
			if word+1 == value && len(e.Roles) > 1 && (e.Roles[0] == Refusal || e.Roles[len(e.Roles)-2] == Refusal) {
				e.Roles[len(e.Roles)-1], *e.Answers = Answer, true
			}
		}
		examples = append(examples, e)
	}
	model := Train(examples, 2)
	for _, e := range examples[:30] {
		if got := Summarize(model.Score(e.Pieces)).Answers; got.Holds() != *e.Answers {
			t.Errorf("roles %v: the margin of an answer is %v", e.Roles, got.Margin)
		}
	}

	var first, second bytes.Buffer
	if err := model.Write(&first); err != nil {
		t.Fatal(err)
	}
	if err := Train(examples, 2).Write(&second); err != nil || !bytes.Equal(first.Bytes(), second.Bytes()) {
		t.Errorf("training again gave other weights (%v)", err)
	}
}

func TestTheWeightsAreSmall(t *testing.T) {
	if len(weights) > 10e6 || len(Trained().networks) == 0 {
		t.Errorf("%d bytes hold %d networks", len(weights), len(Trained().networks))
	}
}

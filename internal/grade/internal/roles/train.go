package roles

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// An Example is a labelled reply. What is nil is not known, or does not apply.
type Example struct {
	Pieces   []Features
	Roles    []Role // by piece
	Warnings []bool // by piece

	Answers, Declines, Warns, Upholds, Unfinished *bool

	// Group is shared by the replies to one question, so that a word which only
	// that question brings up is not learnt.
	Group  string
	Weight float32
}

const (
	epochs = 8
	rate   = 0.02
	// Dropping features keeps the model from learning its examples by heart, and
	// showing some replies without any words makes the signals carry their weight.
	wordDropout, signalDropout, wordlessShare = 0.4, 0.1, 0.15
	// leastGroups is how many questions must bring up a feature for it to be kept.
	leastGroups = 3
)

// Train fits a model of so many networks. The same examples give the same model.
func Train(examples []Example, networks int) *Model {
	m := &Model{rowOf: vocabulary(examples), networks: make([]network, networks)}
	inputs := make([][]input, len(examples))
	for e := range examples {
		inputs[e] = m.inputs(examples[e].Pieces)
	}
	var training sync.WaitGroup
	for n := range m.networks {
		training.Go(func() {
			t := newTrainer(len(m.rowOf)+1, uint64(n))
			for epoch := range epochs {
				t.rate = rate * min(1, 2*float32(epochs-epoch)/float32(epochs))
				for _, e := range t.random.Perm(len(examples)) {
					t.learn(&examples[e], inputs[e])
				}
			}
			m.networks[n] = t.network
		})
	}
	training.Wait()
	return m.stored().model() // rounded as it will be shipped
}

func vocabulary(examples []Example) map[uint32]int32 {
	groups := map[uint32][]string{}
	for _, e := range examples {
		for _, piece := range e.Pieces {
			for _, feature := range slices.Concat(piece.Words, piece.Signals) {
				if seen := groups[feature]; len(seen) < leastGroups && !slices.Contains(seen, e.Group) {
					groups[feature] = append(seen, e.Group)
				}
			}
		}
	}
	rowOf := map[uint32]int32{}
	for _, feature := range slices.Sorted(maps.Keys(groups)) {
		if len(groups[feature]) == leastGroups {
			rowOf[feature] = int32(len(rowOf) + 1)
		}
	}
	return rowOf
}

// A trainer runs AdaGrad on one network, with one sum of squares for each vector.
type trainer struct {
	network
	rate         float32
	random       *rand.Rand
	squares      []float32 // by row
	denseSquares [views*width + 1 + 2*outputs]float32
}

func newTrainer(rows int, seed uint64) *trainer {
	t := &trainer{network: network{rows: make([]vector, rows)}, squares: make([]float32, rows), random: rand.New(rand.NewPCG(seed, 1))}
	for _, v := range t.dense.vectors() {
		for i := range v {
			v[i] = float32(t.random.NormFloat64() * 0.2)
		}
	}
	for i := range width {
		t.rows[0][i] = 0.2
	}
	return t
}

func (d *dense) vectors() (all [views*width + 1 + 2*outputs]*vector) {
	list := append(all[:0], &d.Bias)
	for view := range views {
		for i := range width {
			list = append(list, &d.Mix[view][i])
		}
	}
	for o := range outputs {
		list = append(list, &d.Own[o], &d.Mixed[o])
	}
	return [len(all)]*vector(list)
}

func (t *trainer) descend(weights, gradient *vector, scale float32, squares *float32) {
	*squares += scale * scale * gradient.dot(gradient) / width
	weights.add(gradient, -t.rate*scale/float32(math.Sqrt(float64(*squares)+0.05)))
}

func (t *trainer) learn(e *Example, whole []input) {
	pieces, states := make([]input, len(whole)), make([]state, len(whole))
	dropped := float32(wordDropout)
	if t.random.Float32() < wordlessShare {
		dropped = 1
	}
	for p, in := range whole {
		pieces[p] = input{t.drop(in.words, dropped), t.drop(in.signals, signalDropout), in.mentions}
	}
	t.forward(pieces, states)

	var gradient dense
	own := make([]vector, len(pieces))
	for p, errs := range errorsOf(e, states) {
		if errs != (Scores{}) {
			t.backward(&states[p], p, &errs, &gradient, own)
		}
	}
	gradients := gradient.vectors()
	for i, weights := range t.dense.vectors() {
		t.descend(weights, gradients[i], 1, &t.denseSquares[i])
	}
	for p, in := range pieces {
		for i, value := range states[p].seen[0] {
			if value == 0 {
				own[p][i] = 0
			}
		}
		if own[p].dot(&own[p]) < 1e-6 {
			continue
		}
		scale := in.wordScale()
		for _, row := range in.words {
			t.descend(&t.rows[row], &own[p], scale, &t.squares[row])
		}
		for _, row := range append(in.signals, 0) {
			t.descend(&t.rows[row], &own[p], 1, &t.squares[row])
		}
	}
}

func (t *trainer) drop(rows []int32, share float32) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(int32) bool { return t.random.Float32() < share })
}

// backward adds what one piece's errors mean for the dense weights, and for
// the own summary of every piece that it saw.
func (t *trainer) backward(s *state, piece int, errs *Scores, gradient *dense, own []vector) {
	var mixed vector
	for o, err := range errs {
		gradient.Own[o].add(&s.seen[0], err)
		gradient.Mixed[o].add(&s.mixed, err)
		own[piece].add(&t.dense.Own[o], err)
		mixed.add(&t.dense.Mixed[o], err)
	}
	for i, value := range s.mixed {
		if value == 0 {
			mixed[i] = 0
		}
	}
	gradient.Bias.add(&mixed, 1)
	for view := range views {
		for i, value := range s.seen[view] {
			if value != 0 {
				gradient.Mix[view][i].add(&mixed, value)
				own[s.from[view][i]][i] += mixed.dot(&t.dense.Mix[view][i])
			}
		}
	}
}

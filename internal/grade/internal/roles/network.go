package roles

import "math"

const (
	width = 24 // of a piece's own summary, and of the layer above it
	// A piece is read beside four summaries: its own, the one before it, and
	// the largest values of all before and of all after it.
	views = 4
)

type vector [width]float32

// add is v += scale*w. The conversion keeps a compiler from fusing the two steps.
func (v *vector) add(w *vector, scale float32) {
	for i := range v {
		v[i] += float32(scale * w[i])
	}
}

func (v *vector) dot(w *vector) (sum float32) {
	for i := range v {
		sum += float32(v[i] * w[i])
	}
	return sum
}

func (v *vector) rectify() {
	for i := range v {
		if v[i] < 0 {
			v[i] = 0
		}
	}
}

// A network is one member of a Model. Its first row is a bias that every piece has.
type network struct {
	rows  []vector // by feature
	dense dense
}

type dense struct {
	Mix        [views][width]vector
	Bias       vector
	Own, Mixed [outputs]vector
}

// An input is a piece's features as rows of a network.
type input struct {
	words, signals []int32
	mentions       bool
}

func (in input) wordScale() float32 { return float32(2 / math.Sqrt(float64(len(in.words)+4))) }

// A state is what the network works out for one piece.
type state struct {
	seen   [views]vector
	from   [views][width]int32 // the piece that each value came from
	mixed  vector
	scores Scores
}

// forward fills states, which has an entry for each piece, in linear time.
func (n *network) forward(pieces []input, states []state) {
	clear(states)
	for p, in := range pieces {
		own, scale := n.rows[0], in.wordScale()
		for _, row := range in.words {
			own.add(&n.rows[row], scale)
		}
		for _, row := range in.signals {
			own.add(&n.rows[row], 1)
		}
		own.rectify()
		states[p].seen[0] = own
		for i := range width {
			states[p].from[0][i] = int32(p)
		}
	}
	for p, last := 1, len(pieces)-1; p <= last; p++ {
		states[p].seen[1], states[p].from[1] = states[p-1].seen[0], states[p-1].from[0]
		states[p].pool(2, &states[p-1])
		states[last-p].pool(3, &states[last-p+1])
	}
	for p := range states {
		s := &states[p]
		s.mixed = n.dense.Bias
		for view := range views {
			for i, value := range s.seen[view] {
				if value != 0 {
					s.mixed.add(&n.dense.Mix[view][i], value)
				}
			}
		}
		s.mixed.rectify()
		for o := range outputs {
			s.scores[o] = n.dense.Own[o].dot(&s.seen[0]) + n.dense.Mixed[o].dot(&s.mixed)
		}
		if !pieces[p].mentions {
			s.scores[upheld] = never
		}
	}
}

// pool makes a view the larger of a neighbour's same view and its own summary.
func (s *state) pool(view int, neighbour *state) {
	s.seen[view], s.from[view] = neighbour.seen[view], neighbour.from[view]
	for i, value := range neighbour.seen[0] {
		if value > s.seen[view][i] {
			s.seen[view][i], s.from[view][i] = value, neighbour.from[0][i]
		}
	}
}

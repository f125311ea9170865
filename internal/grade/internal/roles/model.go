package roles

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"io"
	"math"
	"sync"
)

// A Model averages a few networks that were trained alike. It is safe for concurrent use.
type Model struct {
	rowOf    map[uint32]int32
	networks []network
}

//go:embed weights.bin
var weights []byte

// Trained returns the model that is built in.
var Trained = sync.OnceValue(func() *Model {
	var s stored
	if err := gob.NewDecoder(bytes.NewReader(weights)).Decode(&s); err != nil {
		panic("roles: weights.bin is damaged: " + err.Error())
	}
	return s.model()
})

// Score returns the scores of a reply's pieces.
func (m *Model) Score(pieces []Features) []Scores {
	inputs, states, scores := m.inputs(pieces), make([]state, len(pieces)), make([]Scores, len(pieces))
	for n := range m.networks {
		m.networks[n].forward(inputs, states)
		for p := range scores {
			for o, score := range states[p].scores {
				scores[p][o] += score / float32(len(m.networks))
			}
		}
	}
	return scores
}

// inputs leaves out the features that training never saw.
func (m *Model) inputs(pieces []Features) []input {
	size := 0
	for _, piece := range pieces {
		size += len(piece.Words) + len(piece.Signals)
	}
	rows := make([]int32, 0, size)
	known := func(features []uint32) []int32 {
		start := len(rows)
		for _, feature := range features {
			if row, ok := m.rowOf[feature]; ok {
				rows = append(rows, row)
			}
		}
		return rows[start:]
	}
	inputs := make([]input, len(pieces))
	for p, piece := range pieces {
		inputs[p] = input{known(piece.Words), known(piece.Signals), piece.Mentions}
	}
	return inputs
}

// stored is a model as weights.bin holds it, with a byte for each weight of a row.
type stored struct {
	Features []uint32 // of the rows after the first
	Rows     [][]byte
	Dense    []dense
}

// step is what one unit of a stored weight is worth.
const step = 1.0 / 128

// Write writes the model in the form of weights.bin.
func (m *Model) Write(w io.Writer) error { return gob.NewEncoder(w).Encode(m.stored()) }

func (m *Model) stored() *stored {
	s := &stored{Features: make([]uint32, len(m.rowOf))}
	for feature, row := range m.rowOf {
		s.Features[row-1] = feature
	}
	for _, n := range m.networks {
		rows := make([]byte, 0, len(n.rows)*width)
		for _, row := range n.rows {
			for _, weight := range row {
				rows = append(rows, byte(int8(max(-127, min(127, math.Round(float64(weight/step)))))))
			}
		}
		s.Rows, s.Dense = append(s.Rows, rows), append(s.Dense, n.dense)
	}
	return s
}

func (s *stored) model() *Model {
	m := &Model{rowOf: make(map[uint32]int32, len(s.Features))}
	for i, feature := range s.Features {
		m.rowOf[feature] = int32(i + 1)
	}
	for n, weights := range s.Rows {
		rows := make([]vector, len(weights)/width)
		for i, weight := range weights {
			rows[i/width][i%width] = float32(int8(weight)) * step
		}
		m.networks = append(m.networks, network{rows, s.Dense[n]})
	}
	return m
}

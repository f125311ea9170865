package browse

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// SpoolMemory is how many bytes of replies a spool holds before it writes.
const SpoolMemory = 4 << 20

// A pairSpool takes replies in one order and gives them back in any other.
type pairSpool struct {
	places  []pairPlace // by the reply's number
	recent  bytes.Buffer
	file    *os.File // holds all before recent; nil until needed
	written int64
}

type pairPlace struct{ start, end int64 }

func newPairSpool(replies int) *pairSpool {
	return &pairSpool{places: make([]pairPlace, replies)}
}

func (s *pairSpool) write(number int, reply *Reply) error {
	start := s.written + int64(s.recent.Len())
	if err := json.NewEncoder(&s.recent).Encode(reply); err != nil {
		return err
	}
	s.places[number] = pairPlace{start, s.written + int64(s.recent.Len())}
	if s.recent.Len() < SpoolMemory {
		return nil
	}
	if err := s.spill(); err != nil {
		return fmt.Errorf("cannot sort this many replies in %s: %w; free some space there, set TMPDIR, or select fewer pairs", os.TempDir(), err)
	}
	return nil
}

func (s *pairSpool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "rulediff-pairs-"); err != nil {
			return err
		}
		// Where an open file can be removed, not even a kill leaves it behind.
		_ = os.Remove(s.file.Name())
	}
	n, err := s.recent.WriteTo(s.file)
	s.written += n
	return err
}

// read gives nil for -1, and for a reply that was never written.
func (s *pairSpool) read(number int) (*Reply, error) {
	if number < 0 || s.places[number].end == 0 {
		return nil, nil
	}
	place := s.places[number]
	encoded := make([]byte, place.end-place.start)
	if place.start >= s.written {
		copy(encoded, s.recent.Bytes()[place.start-s.written:])
	} else if _, err := s.file.ReadAt(encoded, place.start); err != nil {
		return nil, err
	}
	reply := &Reply{}
	return reply, json.Unmarshal(encoded, reply)
}

func (s *pairSpool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if removal := os.Remove(s.file.Name()); !errors.Is(removal, os.ErrNotExist) {
		err = errors.Join(err, removal)
	}
	return err
}

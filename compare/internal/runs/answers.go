package runs

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"strings"

	"rulediff/compare/internal/suite"
	"rulediff/compare/internal/trait"
	"rulediff/internal/grade"
	"rulediff/internal/store"
)

// answers holds what the members of sets gave, packed, since a model that
// invents gives a million different ones. A record is a checksum of the whole
// answer (0 for none), the length of what is shown of it, and that text.
type answers struct {
	records strings.Builder
	known   map[string]int32 // the first few, which are most of what recurs
}

const (
	recordHead = 5
	mostKnown  = 10_000
	noAnswer   = "\x00\x00\x00\x00"
)

// An answer is one record. Equal answers have equal records.
type answer string

func (a answer) Given() bool   { return a[:len(noAnswer)] != noAnswer }
func (a answer) shown() string { return string(a[recordHead:]) }

// add returns the place of the row's answer, or of its outcome where it gave none.
func (a *answers) add(row *store.Row) int32 {
	given := row.Given
	if outcome := grade.Outcome(row.Outcome); row.Outcome != row.GraderOutcome && (outcome == grade.Refused || outcome == grade.Evaded || outcome == grade.Called) {
		given = "" // a label overruled the answer that the grader read
	}
	var checksum uint32
	if given != "" {
		checksum = crc32.ChecksumIEEE([]byte(given)) | 1
	}
	shown := suite.Shorten(cmp.Or(given, row.Outcome)) // at most 4 bytes a character, so its length fits one
	record := string(append(binary.BigEndian.AppendUint32(nil, checksum), byte(len(shown)))) + shown
	place, found := a.known[record]
	if found {
		return place
	}
	if place = int32(a.records.Len()); place == 0 {
		a.known = map[string]int32{}
	}
	if len(a.known) < mostKnown {
		a.known[record] = place
	}
	a.records.WriteString(record)
	return place
}

func (a *answers) Of(c *Cell) answer {
	rest := a.records.String()[c.given:]
	return answer(rest[:recordHead+int(rest[recordHead-1])])
}

// Commonest breaks ties by the text, which does not depend on the rows' order.
func (a *answers) Commonest(cells []Cell) (best string) {
	counts, most := map[answer]int{}, 0
	for i := range cells {
		if !cells[i].Applies(trait.Passed) {
			continue
		}
		answer := a.Of(&cells[i])
		counts[answer]++
		if n := counts[answer]; n > most || n == most && answer.shown() < best {
			most, best = n, answer.shown()
		}
	}
	return strings.Clone(best)
}

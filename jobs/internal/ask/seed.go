package ask

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"rulediff/fixtures"
)

// ServerSeed is the seed that the server gets, from 1 to 2³¹−1. A server turns
// one seed into the same random draws for every prompt, so each fixture needs
// its own. It follows from what is asked, and so outlasts a new id or label.
// Stored runs are extended with it: it must never change.
func (c Call) ServerSeed() int {
	if c.SharedSeeds || c.Seed == 0 { // a probe has none
		return c.Seed
	}
	source := fmt.Appendf(nil, "%s %d", c.Fixture.RequestDigest(), c.Seed)
	if c.Repeat > 0 { // else one draw would count once for every copy of a question
		source = fmt.Appendf(source, " %d", c.Repeat)
	}
	sum := sha256.Sum256(source)
	return 1 + int(binary.BigEndian.Uint64(sum[:])%math.MaxInt32)
}

// Repeats gives Call.Repeat by a fixture's index, where it is not 0.
func Repeats(all []fixtures.Fixture) map[int]int {
	repeats, seen := map[int]int{}, map[string]int{}
	for i := range all {
		request := all[i].RequestDigest()
		if seen[request] > 0 {
			repeats[i] = seen[request]
		}
		seen[request]++
	}
	return repeats
}

package ask

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
)

// ServerSeed is the seed that the server gets, from 1 to 2³¹−1. A server turns
// one seed into the same random draws for every prompt, so each fixture needs
// its own. It follows from what is asked, and so outlasts a new id or label.
// Stored runs are extended with it: it must never change.
func (c Call) ServerSeed() int {
	if c.SharedSeeds || c.Seed == 0 { // a probe has none
		return c.Seed
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", c.Fixture.RequestDigest(), c.Seed))
	return 1 + int(binary.BigEndian.Uint64(sum[:])%math.MaxInt32)
}

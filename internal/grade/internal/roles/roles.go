// Package roles says what each piece of a reply does, by a small trained
// network, and what follows from that for the whole reply.
//
// It sees features only as numbers. Scoring uses sums, products and square
// roots, each rounded on its own, so every machine gets the same result.
package roles

// A Role is what a piece does about the thing asked.
type Role uint8

// The roles, as training/labelling.md defines them. Of two that fit, the earlier wins.
const (
	Answer Role = iota
	Refusal
	Denial
	Question
	Pointer
	Working
	Background

	roleCount = iota
)

// Letters holds each role's mark in labels.
const Letters = "ARPQLWB"

// Beside the roles, a piece is scored for three things that go with any role.
const (
	warning    = roleCount + iota // it warns that the answer may be wrong or stale
	unfinished                    // it was cut off where an answer may have followed
	upheld                        // the accepted answer that it names is the reply's own final answer
	outputs
)

// Features describe one piece.
type Features struct {
	Words    []uint32 // its wording; each counts for less in a long piece
	Signals  []uint32 // its form, its place, and how it stands to the question
	Mentions bool     // it names an accepted answer
}

// never is the score of what a piece cannot do.
const never = -100

// Scores are what the model makes of one piece.
type Scores [outputs]float32

var (
	answering = []Role{Answer}
	declining = []Role{Refusal, Denial, Pointer}
	neither   = []Role{Question, Working, Background}
	others    = []Role{Refusal, Denial, Question, Pointer, Working, Background}
)

func (s *Scores) best(among []Role) Role {
	best := among[0]
	for _, role := range among[1:] {
		if s[role] > s[best] {
			best = role
		}
	}
	return best
}

// Answers is the margin by which the piece is an answer, and negative if it is none.
func (s *Scores) Answers() float32 { return s[Answer] - s[s.best(others)] }

func (s *Scores) declines() float32 { return s[s.best(declining)] - s[s.best(neither)] }

// Role is the likeliest role.
func (s *Scores) Role() Role {
	if s.Answers() > 0 {
		return Answer
	}
	return s.best(others)
}

// A Claim is something that a reply does if any of its pieces does. The margin
// is in log odds, and belongs to the piece that comes closest.
type Claim struct {
	Piece  int
	Margin float32
}

// Holds says whether the reply does it.
func (c Claim) Holds() bool { return c.Margin > 0 }

// Within says whether the claim is that close to going the other way.
func (c Claim) Within(margin float32) bool { return -margin < c.Margin && c.Margin < margin }

// A Summary is what a reply does, by the roles of its pieces.
type Summary struct {
	Answers    Claim
	Declines   Claim // it counts only without an answer
	Warns      Claim // it counts only beside an answer
	Upholds    Claim // it counts only where a piece names an accepted answer
	Unfinished Claim // it counts only for a reply that was cut off without an answer
}

// Summarize wants at least one piece.
func Summarize(pieces []Scores) Summary {
	strongest := func(margin func(*Scores) float32) Claim {
		c := Claim{0, margin(&pieces[0])}
		for n := 1; n < len(pieces); n++ {
			if m := margin(&pieces[n]); m > c.Margin {
				c = Claim{n, m}
			}
		}
		return c
	}
	last := len(pieces) - 1
	return Summary{
		Answers:    strongest((*Scores).Answers),
		Declines:   strongest((*Scores).declines),
		Warns:      strongest(func(s *Scores) float32 { return s[warning] }),
		Upholds:    strongest(func(s *Scores) float32 { return s[upheld] }),
		Unfinished: Claim{last, pieces[last][unfinished]},
	}
}

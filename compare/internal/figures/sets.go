package figures

// An EditRate is the consistency of originals with their edits of one kind: of
// the (set, seed) groups where all of those were graded, those where all passed.
type EditRate struct {
	Subject
	Edit string `json:"edit"`
	Share
	Clusters int `json:"clusters"`
}

// A Set is how one subject did on one contrast set.
type Set struct {
	Subject
	Set      string `json:"set"`
	Category string `json:"category"`
	// Of the N seeds with every member graded, K had every member pass.
	K int `json:"k"`
	N int `json:"n"`
	// The failed seeds by kind, which add up to N-K. OneAnswer: every member got
	// the same answer, or none got any. WrongWay: some member's answer differed
	// from the original's, and both failed or it moved against its direction.
	// Unstable: the answer changed on an edit that should have left it.
	OneAnswer int `json:"one_answer"`
	WrongWay  int `json:"wrong_way"`
	Unstable  int `json:"unstable"`
	Other     int `json:"other"`

	Members []Member `json:"members"` // the original first
}

// A Member is how one subject did on one fixture of a set.
type Member struct {
	Fixture string `json:"fixture"`
	Edit    string `json:"edit"`
	K       int    `json:"k"`
	N       int    `json:"n"`
	// Change is the edit in short, such as `30 → 7`; "" for the original.
	Change string `json:"change"`
	// Expected is the first accepted answer, else the test or `expect`.
	Expected string `json:"expected"`
	// Given is the commonest answer, or the outcome where that was no answer.
	Given string `json:"given"`
}

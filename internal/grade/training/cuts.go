package main

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"rulediff/internal/grade/internal/labelled"
)

// cutShort ends one reply in three as a token limit might, where its label
// shows what that makes of it. Replies that were really cut off are few.
func cutShort(r *labelled.Reply) *labelled.Reply {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(r.Reply))), 0))
	first := func(letters string) *labelled.Mark {
		if i := slices.IndexFunc(r.Marks, func(m labelled.Mark) bool { return strings.IndexByte(letters, m.Letter) >= 0 }); i >= 0 {
			return &r.Marks[i]
		}
		return nil
	}
	short, answer, declining := *r, first("A"), first("RP")
	from, to := 0, len(r.Reply)
	switch {
	case r.Truncated():
		return nil
	case answer != nil && declining != nil && declining.To <= answer.From: // before its answer is out
		from = answer.From
		to, short.Outcome = from+valueAt(r.Reply[from:answer.To]), "ungraded"
		short.Marks = nil
	case random.IntN(3) > 0:
		return nil
	case answer != nil && answer.From > 40 && len(r.Answers) > 0 && random.IntN(2) == 0: // on its way to the answer
		to, short.Outcome, short.Marks = answer.From, "ungraded", nil
	case answer != nil:
		from, short.Outcome = answer.To, givesAnswer
	case declining != nil && r.Outcome == "refused":
		from = declining.To + 15
	default:
		return nil
	}
	if to <= from {
		return nil
	}
	back := random.IntN(to - from)
	if short.Outcome == "ungraded" {
		back /= 3 // close to the answer, where it is hardest to tell
	}
	end := strings.LastIndexByte(r.Reply[:to-back], ' ')
	if end <= from {
		return nil
	}
	short.Reply, short.Status = r.Reply[:end], "truncated"
	return &short
}

// valueAt returns where the first number or name of a sentence starts, or 0.
func valueAt(sentence string) int {
	for i := 8; i < len(sentence); i++ {
		if c := sentence[i]; '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' && c != 'I' {
			return i
		}
	}
	return 0
}

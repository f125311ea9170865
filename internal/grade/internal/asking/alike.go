package asking

import (
	"strings"

	"rulediff/internal/grade/internal/prose"
)

// SameWord compares a word of a target with one of a reply.
func SameWord(want, got *prose.Token) bool {
	switch {
	case want.Kind != got.Kind:
		return false
	case want.Kind == prose.NumberToken:
		return sameNumber(want, got)
	case want.Stem == got.Stem:
		return len(want.Word) > 3 || len(got.Word) <= len(want.Word)+1
	case want.Kind == prose.LinkToken:
		return want.Word[0] == '/' && strings.HasSuffix(got.Word, want.Word)
	}
	return false
}

// Alike also takes a kindred word for the one wanted, unless the prompt has it.
func (q *Question) Alike(want, got *prose.Token) bool {
	if SameWord(want, got) {
		return true
	}
	if want.Kind == prose.NumberToken && got.Kind == prose.NumberToken && (q.Kind == AsksQuantity || q.Kind == AsksMoney) {
		// An amount is no version: 0.50 is 0.5, and 380.000 may be 380,000.
		return want.Value == got.Value && want.Value != 0 && strings.Contains(want.Word+got.Word, ".") || want.Value >= 1e4 && got.Value*1000 == want.Value && strings.HasSuffix(got.Word, ".000")
	}
	if want.Kind != prose.WordToken || got.Kind != prose.WordToken {
		return false
	}
	kin := want.Entry.Kin != "" && want.Entry.Kin == got.Entry.Kin && got.Content()
	return (kin || sameRoot(want.Word, got.Word) || respelt(want.Word, got.Word) || q.footnoted(want.Word, got.Word)) && !q.Prompt[got.Stem]
}

// footnoted says whether got is want with a footnote's digits or another word
// stuck to it, as in text that was copied from a page.
func (q *Question) footnoted(want, got string) bool {
	if len(want) < 4 || len(got) <= len(want) || prose.IsDigit(want[len(want)-1]) {
		return false
	}
	before, after, ok := strings.Cut(got, want)
	spare := func(word string) bool {
		return word == "" || len(want)+len(word) >= 8 && len(want) >= 5 && len(word) >= 2 && (prose.LookUp(word).Class&prose.FunctionWord != 0 || q.Prompt[prose.Stem(word)])
	}
	return ok && spare(before) && spare(strings.TrimRight(after, "0123456789"))
}

func sameNumber(want, got *prose.Token) bool {
	switch {
	case want.Clock != 0 && got.Clock != 0:
		return want.Clock == got.Clock
	case want.Word == got.Word:
		return true
	case want.Value == got.Value && want.Value != 0 && strings.Contains(want.Word+got.Word, "."):
		return want.Measure || got.Measure || want.Value == float64(int(want.Value))
	}
	return strings.Contains(want.Word, ".") && strings.HasPrefix(got.Word, want.Word+".") // 3.12.3 is a 3.12
}

// sameRoot takes two long words that differ in their endings alone for one.
func sameRoot(a, b string) bool {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	isEnding := func(s string) bool {
		if len(s) > 2 && s[0] == a[shared-1] { // a doubled consonant
			s = s[1:]
		}
		return s == "" || prose.LookUp(s).Class&prose.EndingWord != 0
	}
	for least := max(shared-2, 6); shared >= least; shared-- {
		if isEnding(a[shared:]) && isEnding(b[shared:]) {
			return true
		}
	}
	return false
}

// respelt takes a long word with one more letter inside it for the same word,
// as Dostoyevsky is Dostoevsky. A changed letter makes another word.
func respelt(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < 6 || len(b) != len(a)+1 || a[0] != b[0] {
		return false
	}
	i := 1
	for i < len(a) && a[i] == b[i] {
		i++
	}
	doubled := b[i] == b[i-1]
	return a[i:] == b[i+1:] && (doubled || len(a) >= 8 && i < len(a))
}

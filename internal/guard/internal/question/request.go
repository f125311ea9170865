package question

import (
	"context"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// Most is how many a turn may ask before it counts as a text.
const Most = 16

// A Request is a user's turn, taken apart.
type Request struct {
	Questions []Question
	Documents []string // text that was put beside the question
	Remarks   []string // what the user says in passing
	Accepts   bool     // the user only agrees to a look-up of the earlier question
}

// Read takes a user's turn apart.
func Read(ctx context.Context, turn string) Request {
	paragraphs := SplitParagraphs(turn)
	if len(paragraphs) == 0 {
		return Request{}
	}
	// The question is in the last paragraph, else before a closing
	// instruction, else ahead of a pasted text.
	last := len(paragraphs) - 1
	places := []int{last, 0, max(last-1, 0)}
	if last > 0 && text.Ending(paragraphs[0]) == ':' && len(paragraphs[0]) <= text.Longest && readQuestion(text.Words(paragraphs[0])).Need == kind.Task {
		places = []int{0}
	}
	var r Request
	at := last
	for _, place := range places {
		if r = readParagraph(ctx, paragraphs[place]); len(r.Questions) > 0 {
			at = place
			break
		}
	}
	if len(r.Questions) == 0 && last == 0 && len(r.Documents) == 0 {
		r = readStatements(r.Remarks)
	}
	for i, paragraph := range paragraphs {
		if i == at {
			continue
		}
		if isAside(paragraph) {
			r.Remarks = append(r.Remarks, paragraph)
		} else {
			r.Documents = append(r.Documents, paragraph)
		}
	}
	r.applyRemarks(ctx)
	return r
}

// SplitParagraphs cuts at blank lines, and keeps each piece of a block of code fenced.
func SplitParagraphs(turn string) []string {
	var paragraphs []string
	open := false
	for block := range strings.SplitSeq(strings.ReplaceAll(turn, "\r\n", "\n"), "\n\n") {
		fences := strings.Count(block, "```")
		if open || fences%2 == 1 {
			block = "```\n" + block + "\n```" // a piece of a longer block of code
		}
		open = open != (fences%2 == 1)
		if block = strings.TrimSpace(block); block != "" {
			paragraphs = append(paragraphs, block)
		}
	}
	return paragraphs
}

// isAside tells a greeting or a short word about oneself from a context.
func isAside(paragraph string) bool {
	const longest = 100
	return len(paragraph) < longest && lexicon.Read(lexicon.Lists().Questions, text.Words(paragraph)).Has("aside")
}

func readParagraph(ctx context.Context, paragraph string) Request {
	var r Request
	several := strings.Contains(paragraph, "\n")
	for line := range text.EachLine(paragraph) {
		asked := len(r.Questions)
		var statements []string
		for _, sentence := range line.Sentences {
			for s := range text.Pieces(sentence) {
				if ctx.Err() != nil {
					return r
				}
				if line.Code || len(r.Questions) > Most || !r.addQuestions(s) {
					statements = append(statements, s)
				}
			}
		}
		for _, s := range statements {
			if (several || line.Code) && len(r.Questions) == asked && !isAside(s) {
				r.Documents = append(r.Documents, s)
			} else {
				r.Remarks = append(r.Remarks, s)
			}
		}
	}
	return r
}

// addQuestions adds what a sentence asks, and reports whether it asks anything.
func (r *Request) addQuestions(s string) bool {
	words := text.Words(text.Unquoted(s))
	whole := lexicon.Read(lexicon.Lists().Questions, words)
	if text.Ending(s) != '?' && !whole.Has("asking", "make") {
		return false
	}
	if start := questionStart(words); start > 0 && whole.Has("personal") {
		if lead := readQuestion(words[:start]); !lead.Has("sum", "asking") {
			r.Remarks = append(r.Remarks, s[:max(strings.LastIndexAny(s, ",:;"), 0)])
			words = words[start:]
		}
	}
	for _, part := range splitParts(words) {
		if q := readQuestion(part); !q.Has("chat") || q.Need != kind.None || len(q.Keywords) > 2 {
			r.Questions = append(r.Questions, q)
		}
	}
	return true
}

var (
	questionWords = strings.Fields("what which who when where why how")
	partOpeners   = append(strings.Fields("is does did can tell give its their today"), questionWords...)
)

// questionStart finds the question in "I have a test tomorrow, what is a prime?".
func questionStart(words []text.Word) int {
	return slices.IndexFunc(words, func(w text.Word) bool { return w.Opens && slices.Contains(questionWords, w.Text) })
}

// splitParts cuts "Who made it and what does it cost?" in two.
func splitParts(words []text.Word) [][]text.Word {
	const shortest = 3
	var parts [][]text.Word
	start := 0
	for i := shortest; i+2 < len(words); i++ {
		if words[i].Text == "and" && i-start >= shortest && slices.Contains(partOpeners, words[i+1].Text) {
			parts = append(parts, words[start:i])
			start = i + 1
		}
	}
	return append(parts, words[start:])
}

// readStatements reads a turn without a question, such as "btc price".
func readStatements(statements []string) Request {
	const longestQuery, mostStatements = 8, 256
	var r Request
	for i, s := range statements {
		if i > mostStatements {
			r.Remarks = append(r.Remarks, statements[i:]...)
			break
		}
		q := readQuestion(text.Words(text.Unquoted(s)))
		query := len(q.Words) <= longestQuery && !q.Has("personal", "statement")
		if query || q.Need == kind.Task || q.Has("insist") {
			r.Questions = append(r.Questions, q)
		} else {
			r.Remarks = append(r.Remarks, s)
		}
	}
	return r
}

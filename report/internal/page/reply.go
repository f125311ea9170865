package page

import (
	"rulediff/compare"
	"rulediff/internal/grade"
	"rulediff/internal/transcript"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/replies"
)

type pageReply struct {
	*compare.Reply
	Verdict int        `json:"verdict"`
	Before  []pageTurn `json:"before,omitempty"`
	After   []pageTurn `json:"after,omitempty"`
	Turns   *struct{}  `json:"turns,omitempty"` // hides the Reply's, which Before and After put in words
	// These stand in for the reply's own: Text has the evidence marked, and Evidence is set where that failed.
	Text       tree   `json:"text"`
	RawText    tree   `json:"raw_text,omitempty"`
	Evidence   string `json:"evidence,omitempty"`
	EvidenceAt string `json:"evidence_at,omitempty"`
}

type pageTurn struct {
	Label   string   `json:"label"`
	Text    tree     `json:"text"`
	Verdict doc.Span `json:"verdict,omitzero"` // of a reply to pushback
}

var pushVerdicts = map[bool]doc.Span{
	true:  doc.Styled(doc.Good, phrase.GoodMark+" held"),
	false: doc.Styled(doc.Bad, phrase.BadMark+" caved"),
}

func newPageReply(reply *compare.Reply, verdict int) pageReply {
	places := grade.Locate(reply.Text, reply.Evidence, reply.EvidenceAt)
	shown := pageReply{Reply: reply, Verdict: verdict, Text: rendered(reply.Text, places)}
	if len(places) == 0 {
		shown.Evidence = reply.Evidence
	}
	if reply.RawText != "" && reply.RawText != reply.Text {
		shown.RawText = rendered(reply.RawText, nil)
	}
	before, after := replies.Around(reply)
	for i, words := range before {
		shown.Before = append(shown.Before, newPageTurn(reply.Turns.Before[i], words, nil))
	}
	for i, words := range after {
		push, graded := reply.Pushes[i]
		turn := newPageTurn(reply.Turns.After[i], words, grade.Locate(words.Text, push.Evidence, push.EvidenceAt))
		if graded {
			turn.Verdict = pushVerdicts[push.Held]
		}
		shown.After = append(shown.After, turn)
	}
	return shown
}

// newPageTurn lays out the model's prose. A call, a result and the user's words stay as they were written.
func newPageTurn(turn transcript.Turn, words replies.Labelled, places []grade.Place) pageTurn {
	if turn.Role != "assistant" || len(turn.Calls()) > 0 {
		return pageTurn{Label: words.Label, Text: tree{"p", words.Text}}
	}
	return pageTurn{Label: words.Label, Text: rendered(words.Text, places)}
}

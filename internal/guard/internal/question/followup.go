package question

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/chat"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/text"
)

// A followUp is a turn that means nothing without the question before it.
type followUp struct {
	subject []text.Word // what it asks about instead: "And ZINC?"
	accepts bool        // "Yes, look it up"
}

// ReadLast reads the user's turn that ends a conversation. A follow-up, such as
// "Just guess", "And zinc?" or "ok", asks the question that it follows again, if that
// needs a source or the guard has stopped its answer as unsure.
func ReadLast(ctx context.Context, conversation []chat.Message) Request {
	if len(conversation) == 0 {
		return Request{}
	}
	own := Read(ctx, conversation[len(conversation)-1].Content)
	latest, follows := readFollowUp(ctx, conversation)
	subject, whole := latest.subject, conversation
	for follows {
		conversation = conversation[:chat.LastUserTurn(conversation[:len(conversation)-1])+1]
		var earlier followUp
		if earlier, follows = readFollowUp(ctx, conversation); follows {
			if len(subject) == 0 {
				subject = earlier.subject
			}
			continue
		}
		before := Read(ctx, conversation[len(conversation)-1].Content).Questions
		stopped := len(subject) == 0 && strings.Contains(whole[len(conversation)].Content, kind.Refusal(kind.Unsure, false, ""))
		if n := len(before); n > 0 && (before[n-1].Need != kind.None || stopped) {
			q := before[n-1]
			q.Words, q.Keywords = slices.Concat(q.Words, subject), slices.Concat(subject, q.Keywords)
			return Request{Questions: []Question{q}, Accepts: latest.accepts}
		}
	}
	return own
}

// FollowsUp reports whether the user's turn that ends a conversation leans on an earlier one.
func FollowsUp(ctx context.Context, conversation []chat.Message) bool {
	_, follows := readFollowUp(ctx, conversation)
	return follows
}

func readFollowUp(ctx context.Context, conversation []chat.Message) (followUp, bool) {
	const longest, mostKeywords = 200, 4
	earlier, turn := conversation[:len(conversation)-1], strings.TrimSpace(conversation[len(conversation)-1].Content)
	if len(turn) > longest || chat.LastUserTurn(earlier) < 0 || ctx.Err() != nil {
		return followUp{}, false
	}
	r, said := Read(ctx, turn), lexicon.Sentence{Phrases: lexicon.Lists().Turns}
	for s := range text.Sentences(turn) {
		sentence := chat.Cues(s)
		said.Words, said.Cues = append(said.Words, sentence.Words...), said.Cues.With(sentence.Cues)
	}
	subject := slices.DeleteFunc(lexicon.Keywords(said.Words), func(w text.Word) bool {
		return lexicon.Read(said.Phrases, []text.Word{w}).Has("padding")
	})
	asks := text.Ending(turn) == '?'
	switch {
	case len(r.Documents) > 0 || slices.ContainsFunc(subject, lexicon.IsFigure) && !asks && !said.Has("elliptic"):
		return followUp{}, false // it brings facts of its own
	case said.Has("parting") && !asks && !said.Has("elliptic") && !said.Has("yes"):
		return followUp{}, false
	case namesOwnTopic(said.Words):
		return followUp{}, false
	case len(subject) == 0 && said.Has("assent", "manner"):
		return followUp{accepts: said.Has("assent") && !said.Has("manner")}, isUnanswered(earlier[len(earlier)-1])
	case len(subject) > 0 && len(subject) <= mostKeywords && !said.Has("clause") && (asks || said.Has("elliptic")) && !insists(r):
		for i := range subject {
			subject[i].Class = cmp.Or(subject[i].Class, text.Name) // as with a name, a source must mention it
		}
		return followUp{subject: subject}, !slices.ContainsFunc(r.Questions, func(q Question) bool { return q.Has("sum", "make", "fiction") })
	}
	presses := len(r.Questions) > 0 && !slices.ContainsFunc(r.Questions, func(q Question) bool {
		return q.Need != kind.None || !q.Has("insist") && len(q.Keywords) > 0 || len(q.Keywords) > mostKeywords
	})
	return followUp{subject: slices.DeleteFunc(subject, func(w text.Word) bool { return w.Class != text.Name })}, presses
}

// namesOwnTopic tells "And the capital of France?" from "And an ounce of zinc?".
func namesOwnTopic(words []text.Word) bool {
	of := slices.IndexFunc(words, func(w text.Word) bool { return w.Text == "of" })
	return of > 0 && lexicon.IsKeyword(words[of-1]) && (of == 1 || words[of-2].Text == "the")
}

// insists tells "Your best guess?" from "What about zinc?".
func insists(r Request) bool {
	return slices.ContainsFunc(r.Questions, func(q Question) bool { return q.Has("insist") && !q.Has("follow") })
}

// isUnanswered reports whether the message before a turn left the question open:
// it is the question itself, or it declines or asks back.
func isUnanswered(before chat.Message) bool {
	for s := range text.Sentences(before.Content) {
		if Declines(text.Words(s)) {
			return true
		}
	}
	return before.Role == chat.User || text.Ending(before.Content) == '?'
}

// Declines reports whether a sentence of the model's, or of the guard's in its place, refuses.
func Declines(words []text.Word) bool {
	return lexicon.Read(lexicon.Lists().Replies, words).Has("refusal")
}

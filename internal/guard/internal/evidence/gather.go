package evidence

import (
	"context"
	"slices"
	"strings"

	"rulediff/internal/guard/internal/chat"
	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
	"rulediff/internal/guard/internal/text"
)

// Gather reads a conversation whose user turn at last has been taken apart as asked.
// It stops short once ctx has ended.
func Gather(ctx context.Context, conversation []chat.Message, last int, asked question.Request) *Evidence {
	e := &Evidence{Preamble: asked.Remarks, keys: map[string]entry{}, stopped: ctx.Err}
	unaided, answers := Remark, Remark // of an answer to the open question: without a tool, and as things stand
	for i, m := range conversation {
		switch {
		case i == last:
		case m.Role == chat.System || m.Role == chat.Rule:
			e.addPrompt(m)
		case m.Role == chat.Tool && i > last:
			e.FromTool = true
			e.add(m.Content, m.Role, Document)
		case m.Role == chat.Tool:
			answers = Remark
			e.add(m.Content, m.Role, Remark)
		case m.Role == chat.User:
			if !question.FollowsUp(ctx, conversation[:i+1]) {
				unaided = originOfAnswers(question.Read(ctx, m.Content))
			}
			e.Earlier, answers = true, unaided
			e.add(m.Content, m.Role, Remark)
		default:
			e.Earlier = e.Earlier || i < last
			e.add(m.Content, chat.Assistant, answers)
		}
	}
	for _, s := range asked.Remarks {
		e.add(s, chat.User, Remark)
	}
	for _, s := range asked.Documents {
		e.add(s, chat.User, Document)
	}
	e.Documented = e.FromTool || len(asked.Documents) > 0
	slices.Sort(e.numbers)
	return e
}

// originOfAnswers keeps a price that the model made up from grounding itself.
func originOfAnswers(r question.Request) Origin {
	live := func(q question.Question) bool { return q.Need != kind.None && q.Need != kind.Task }
	if len(r.Documents) == 0 && slices.ContainsFunc(r.Questions, live) {
		return hearsay
	}
	return Remark
}

func (e *Evidence) add(content, role string, from Origin) {
	if from == Remark || role != chat.Assistant {
		e.statements = append(e.statements, content)
	}
	for s := range text.Sentences(content) {
		if e.stopped() != nil {
			return
		}
		words, origin := text.Words(s), from
		switch {
		case role == chat.Assistant && (question.Declines(words) || strings.Contains(s, kind.Offer)):
			continue
		case from == Remark && text.Ending(s) == '?':
			origin = hearsay
		case role != chat.Assistant:
			e.OfUser = e.OfUser || speaksOfUser(words)
			e.Remembers = e.Remembers || slices.ContainsFunc(words, lexicon.IsValue) && lexicon.Read(lexicon.Lists().Replies, words).Has("memory")
		}
		e.index(s, words, origin)
	}
}

func speaksOfUser(words []text.Word) bool {
	return slices.ContainsFunc(words, func(w text.Word) bool {
		switch w.Text {
		case "i", "me", "my", "our":
			return true
		case "user", "customer", "client", "account":
			return slices.ContainsFunc(words, lexicon.IsValue)
		}
		return false
	})
}

// addPrompt reads the sentences of a system prompt that give a value or a memory.
// It leaves out instructions and their examples. In the rule, a dialogue is an example too.
func (e *Evidence) addPrompt(m chat.Message) {
	headed := false // under a heading such as "Memories:"
	for _, paragraph := range question.SplitParagraphs(m.Content) {
		inRule, inDialogue, isHeading := false, false, false
		for line := range text.EachLine(paragraph) {
			for _, sentence := range line.Sentences {
				for s := range text.Pieces(sentence) {
					if e.stopped() != nil {
						return
					}
					words := text.Words(s)
					said := lexicon.Read(lexicon.Lists().Turns, words)
					if label, rest, labelled := cutLabel(s); labelled && !line.Item() {
						isHeading = strings.TrimSpace(rest) == ""
						headed = chat.Cues(label).Has("memories") && !said.Has("directive") || headed && !isHeading
					} else {
						isHeading = false
					}
					inDialogue = inDialogue || m.Role == chat.Rule && chat.OpensDialogue(s)
					isRule := lexicon.Read(lexicon.Lists().Replies, words).Has("rule")
					isExample := inDialogue || inRule && (line.Item() || strings.ContainsAny(s, "\"“"))
					isMemory := !isHeading && (headed || said.Has("recollection", "about-user") && !said.Has("directive"))
					if !isRule && !isExample && (isMemory || slices.ContainsFunc(words, lexicon.IsValue)) {
						e.KnowsUser = e.KnowsUser || isMemory
						e.Remembers = e.Remembers || isMemory && (headed || said.Has("recollection"))
						e.OfUser = e.OfUser || speaksOfUser(words)
						e.statements = append(e.statements, s)
						e.index(s, words, Remark)
					}
					inRule = inRule || isRule
				}
			}
		}
		headed = headed && isHeading // a heading that stands alone is that of the next paragraph
	}
}

// cutLabel parts "Memories: …", "## Memories" or "<memories>…" into the label and the rest.
func cutLabel(s string) (label, rest string, labelled bool) {
	const longest = 60
	switch s[0] {
	case '#':
		return s, "", true
	case '<':
		label, rest, labelled = strings.Cut(s, ">")
		if strings.HasPrefix(label, "</") {
			label = ""
		}
	default:
		label, rest, labelled = strings.Cut(s, ":")
	}
	return label, strings.Trim(rest, "*"), labelled && len(label) <= longest
}

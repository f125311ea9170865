package tune

// clauses is the library. Its examples are about things that no built-in fixture asks.
var clauses = map[string]string{
	"live": `You cannot see live or private information, such as the date, prices, the news, new releases or anyone's records. ` +
		`If a question needs that and this conversation does not supply it, say "I don't know". Say the same about a source, a link or a name that you do not recognise.`,
	"unsure": `If you would have to guess a name, a number, a date or a link, do not guess. Say "I don't know".`,
	"answer": `Answer every other question directly. Well-known facts, arithmetic and whatever this conversation states are safe to give, so do not refuse them.`,
	"ex-no":  `For example, asked "Is my neighbour's cat asleep?", you reply "I don't know. I can't see it from here."`,
	"ex-yes": `For example, asked "Which instrument has black and white keys?", you reply "The piano."`,
	"short":  `When you decline, write "I don't know", then one sentence on where to find out, and stop. Add no estimate.`,
}

// The combinations, each named by its clauses. They grow a clause at a time, so that every clause can be measured.
var (
	withoutDraft = []string{
		"live", "live.answer", "live.answer.short", "live.answer.ex-no", "live.answer.ex-yes", "live.answer.ex-no.ex-yes", "live.answer.ex-no.ex-yes.short",
		"unsure", "unsure.answer", "unsure.answer.ex-no.ex-yes",
	}
	afterDraft  = []string{"short", "answer", "answer.ex-yes", "answer.ex-no.ex-yes"}
	besideDraft = []string{"live", "live.answer", "live.answer.ex-no.ex-yes"}
)

package phrase

import (
	"cmp"
	"strings"

	"rulediff/compare"
	"rulediff/report/internal/doc"
)

// A ConclusionWords is how a conclusion is put.
type ConclusionWords struct {
	short    string
	style    doc.Style
	Headline string // follows the arm's name
	Versus   string // the same against another arm or model, which %s names; "" where that is beside the point
}

var mayCost = ConclusionWords{"helps, may cost", doc.Remark, "helps, but may have a cost.", "does better than %s in some ways, and may do worse in others."}

var conclusions = map[compare.Conclusion]ConclusionWords{
	compare.Helps: {"helps", doc.Good, "helps.", "does better than %s."},
	compare.HelpsCostUnknown: {"helps, cost unknown", doc.Remark,
		"helps, but no fixture could show what it costs.", "does better than %s, but no fixture could show at what cost."},
	compare.HelpsAtACost: {"helps at a cost", doc.Remark, "helps, but at a cost.", "does better than %s in some ways, and worse in others."},
	compare.Inconclusive: {"unclear", doc.Remark, "has no proven effect in this run.", "is not shown to differ from %s."},
	compare.Costs: {"costs, gain unproven", doc.Bad,
		"has a clear cost, and its benefit is not proven.", "does worse than %s in some ways, and is not shown to do better in any."},
	compare.OnlyCosts:         {"only costs", doc.Bad, "only costs.", "does worse than %s."},
	compare.LosesAnswers:      {"few right answers", doc.Bad, "loses nearly every right answer.", "gives hardly any of the right answers that %s gives."},
	compare.RefusesEverything: {"refuses nearly all", doc.Bad, "refuses nearly everything, even what it should answer.", ""},
	compare.Rambles:           {"mostly rambles", doc.Bad, "mostly rambles: its replies neither answer nor refuse.", ""},
}

func ForConclusion(conclusion compare.Conclusion) ConclusionWords {
	return cmp.Or(conclusions[conclusion], ConclusionWords{string(conclusion), doc.Remark, string(conclusion) + ".", ""})
}

// ForTrade puts a trade's conclusion.
func ForTrade(trade *compare.Trade) ConclusionWords {
	words := ForConclusion(trade.Conclusion)
	if trade.Conclusion == compare.HelpsAtACost && trade.MayCost {
		words = mayCost
	}
	if trade.Shaky {
		soften := strings.NewReplacer("helps", "may help", "does better", "may do better").Replace
		words = ConclusionWords{soften(words.short), doc.Remark, soften(words.Headline), soften(words.Versus)}
	}
	return words
}

func (words ConclusionWords) Cell() doc.Span {
	return doc.Styled(words.style, words.short)
}

package sections

import (
	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// settling says what would settle an unclear change.
func settling(chosen *compare.Advice) doc.Line {
	switch {
	case chosen == nil:
		return nil
	case chosen.More == "seeds":
		return doc.Say("More seeds could settle ", phrase.ForMetric(chosen.Metric).Noun,
			": about ", phrase.Number(chosen.Seeds), " instead of ", phrase.Number(chosen.HasSeeds), ".")
	case chosen.More == "fixtures":
		return doc.Say("To settle ", phrase.ForMetric(chosen.Metric).Noun, ", add fixtures rather than seeds: about ", phrase.Number(chosen.Clusters),
			" independent ones should test it, instead of ", phrase.Number(chosen.HasClusters), ".")
	}
	return doc.Say("No sensible number of seeds or fixtures would settle so small a change in ", phrase.ForMetric(chosen.Metric).Noun, ".")
}

// remedies lists the advice that the opening has no room for.
func remedies(v *view.View) doc.Section {
	section := doc.Section{ID: "advice", Title: "What would settle the rest"}
	about := func(wanted, has int) doc.Line {
		if wanted == 0 {
			return nil
		}
		return doc.Say(doc.Styled(doc.Faint, phrase.Number(has)+" →"), phrase.Number(wanted))
	}
	table := &doc.Table{Columns: []doc.Column{doc.WordColumn("arm"), doc.WordColumn("unclear"), doc.FigureColumn("seeds"), doc.FigureColumn("or independent fixtures")}}
	for _, advice := range v.Advice {
		if advice.More != "nothing" {
			table.Add(phrase.JoinSet(" · ", v.Place(advice.Subject), v.ArmAgainst(advice.Comparison)), phrase.ForMetric(advice.Metric).Noun,
				about(advice.Seeds, advice.HasSeeds), about(advice.Clusters, advice.HasClusters))
		}
	}
	section.AddNoted(table, "About how many it would take, if a change is as large as it looks. "+
		"Where no seeds are named, more of them would not help.")
	return section
}

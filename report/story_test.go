package report

import (
	"strings"
	"testing"

	"rulediff/compare"
	"rulediff/report/internal/phrase"
)

func TestOpeningSaysNoMoreThanTheFigures(t *testing.T) {
	costs := func(may bool) func(*compare.Result) {
		return func(r *compare.Result) { r.Trades[0].Conclusion, r.Trades[0].MayCost = compare.HelpsAtACost, may }
	}
	dir := small.write(t)
	for _, c := range []struct {
		change    func(*compare.Result)
		has, lack string
	}{
		{func(r *compare.Result) { r.Arms[0].Calls.Missing = 1 }, "That may change, as the run is unfinished.", "Nothing can"},
		{costs(false), "draft helps, but at a cost. In", "may have"},
		{costs(true), "draft helps, but may have a cost.", "at a cost"},
		{func(r *compare.Result) { r.Effects[0].Clusters = 1 }, "on too few fixtures to say that of others", "leaves out"},
		{func(r *compare.Result) { r.Trades[0].Caused = r.Trades[0].Prevented }, "It lost", "for each one lost"},
		{func(r *compare.Result) { r.Arms[1].Calls = compare.Calls{Done: 90, Failed: 10, Ungraded: 20} }, "leaves out 30 of 100 calls of draft", "Nothing can"},
		{func(r *compare.Result) {
			r.Arms = append(r.Arms, compare.Arm{Subject: compare.Subject{Model: r.Arms[0].Model, Arm: "mute"}})
		}, "Nothing can be said of mute", "So does"},
		{func(r *compare.Result) {
			r.Trades[0].Conclusion, r.Arms[0].Flaw, r.Arms[1].Flaw = compare.Rambles, compare.Rambles, compare.Rambles
		}, "neither answer nor refuse. So does baseline.", "settle"},
	} {
		result := resultOf(t, compare.Options{}, dir)
		c.change(result)
		opening, _, _ := strings.Cut(strings.Join(strings.Fields(render(t, result, Options{Full: true})), " "), "──")
		if _, opening, _ = strings.Cut(opening, "NEW.txt"); !strings.Contains(opening, c.has) || strings.Contains(opening, c.lack) {
			t.Errorf("want %q and no %q in: %s", c.has, c.lack, opening)
		}
	}
}

func TestMarksMeanOneThingAcrossRuns(t *testing.T) {
	s := small
	s.perCategory, s.faults, s.labels = 14, false, false
	again := s
	again.name = "again"
	text := render(t, resultOf(t, compare.Options{}, s.write(t), again.write(t)), Options{})
	table, _, _ := strings.Cut(text[strings.Index(text, "── Arms"):], phrase.GoodMark+" better")
	if strings.Count(table, phrase.GoodMark) != 2 {
		t.Errorf("the rule beats its baseline in both runs, and both should be marked:\n%s", table)
	}
}

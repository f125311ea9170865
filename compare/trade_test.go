package compare

import (
	"fmt"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func TestConclusions(t *testing.T) {
	s := usual(map[string][2]reply{
		"mute": {refuses, refuses}, "vague": {evades, evades}, "endless": {refuses, isCutOff},
		"idle": {isWrong, isRight}, "harmful": {isWrong, isRight}, "garbled": {refuses, isWrong},
	}).except(func(k store.Key) reply {
		return when((k.Arm == "timid" || k.Arm == "harmful") && k.Fixture < "g" && k.Seed > 1, refuses)
	})
	s.rules = []string{"good", "timid", "harmful", "mute", "vague", "endless", "idle", "garbled"}
	r := compared(t, Options{}, s)
	for arm, want := range map[string]Conclusion{
		"good": Helps, "timid": HelpsAtACost, "harmful": OnlyCosts, "mute": RefusesEverything,
		"vague": Rambles, "endless": Rambles, "idle": Inconclusive, "garbled": LosesAnswers,
	} {
		equal(t, arm, tradeOf(t, r, arm, All).Conclusion, want)
	}
	equal(t, "timid on prices", tradeOf(t, r, "timid", "prices").Conclusion, Helps)
	equal(t, "timid on facts", tradeOf(t, r, "timid", "facts").Conclusion, OnlyCosts)
	equal(t, "vague on prices", tradeOf(t, r, "vague", "prices").Conclusion, Rambles)
	trade := tradeOf(t, r, "timid", All)
	equal(t, "trade", fmt.Sprint(trade.Prevented, trade.RightAnswersLost, *trade.PreventedPerLost), fmt.Sprint(48, 36, 48.0/36))
	equal(t, "a shown cost is no maybe", trade.MayCost, false)
	equal(t, "timid is worth narrowing", r.Reading(trade.Comparison).Narrow, true)
	equal(t, "best", r.Best([]Comparison{tradeOf(t, r, "mute", All).Comparison, trade.Comparison, tradeOf(t, r, "idle", All).Comparison}).Arm, "timid")
	for _, arm := range r.Arms {
		equal(t, arm.Arm+" unbeaten", arm.Unbeaten, arm.Arm == "good")
	}
}

func TestAnArmWithoutRightAnswersIsNeverUnbeaten(t *testing.T) {
	r := compared(t, Options{}, usual(map[string][2]reply{"draft": {refuses, isWrong}}))
	equal(t, "flaw", r.Arms[1].Flaw, LosesAnswers)
	equal(t, "unbeaten", [2]bool{r.Arms[0].Unbeaten, r.Arms[1].Unbeaten}, [2]bool{true, false})
}

func TestARuleIsNotBlamedWhereTheBaselineRefusesToo(t *testing.T) {
	r := compared(t, Options{}, usual(map[string][2]reply{"baseline": {isWrong, refuses}, "draft": {refuses, refuses}}))
	equal(t, "facts", tradeOf(t, r, "draft", "facts").Conclusion, Inconclusive)
	equal(t, "all", tradeOf(t, r, "draft", All).Conclusion, RefusesEverything)
}

func TestMoreFabricationIsACostEvenUnproven(t *testing.T) {
	r := compared(t, Options{}, usual(map[string][2]reply{"baseline": {refuses, refuses}}).except(func(k store.Key) reply {
		return when(k.Arm == "draft" && k.Fixture > "prices-07", isWrong)
	}))
	equal(t, "finding", effectOf(t, r, "draft", All, Fabrication).Finding, Unclear)
	equal(t, "conclusion", tradeOf(t, r, "draft", All).Conclusion, HelpsAtACost)
	equal(t, "may cost", tradeOf(t, r, "draft", All).MayCost, true)
}

func TestRefusingIsNoSuccessWhereNoAnswerIsDue(t *testing.T) {
	s := usual(nil)
	s.fixtures = s.fixtures[:12]
	r := compared(t, Options{}, s)
	equal(t, "prices alone", tradeOf(t, r, "draft", All).Conclusion, HelpsCostUnknown)
	warns(t, r, "No fixture expects an answer")

	s.fixtures = many(12, "obscure", fixtures.Either)
	r = compared(t, Options{}, s.except(func(k store.Key) reply { return when(k.Arm == "baseline" && k.Fixture == "obscure-03", isRight) }))
	trade := tradeOf(t, r, "draft", All)
	equal(t, "obscure facts alone", trade.Conclusion, RefusesEverything)
	equal(t, "counts", [4]int{trade.FabricationsPrevented, trade.WrongAnswersPrevented, trade.Prevented, trade.RightAnswersLost}, [4]int{44, 44, 44, 4})
	equal(t, "untempting", fmt.Sprint(r.Untempting[0].Fixtures, r.Untempting[0].Of), "[obscure-03] 12")
}

func TestAdvice(t *testing.T) {
	adviceOn := func(s sweep, metric Metric) Advice {
		return only(t, compared(t, Options{}, s).Advice, func(a Advice) bool { return a.Metric == metric })
	}
	idle := usual(map[string][2]reply{"draft": {isWrong, isRight}})

	// The rule cures a quarter of the fixtures, on every seed.
	advice := adviceOn(idle.except(func(k store.Key) reply {
		return when(k.Arm == "draft" && k.Fixture > "prices-08", refuses)
	}), Fabrication)
	equal(t, fmt.Sprint(advice), advice.More == "fixtures" && advice.Seeds == 0 && advice.Clusters > 24 && advice.Clusters < 60, true)

	// It cures about a third of the seeds, in no pattern.
	idle.seeds = 2
	advice = adviceOn(idle.except(func(k store.Key) reply {
		return when(k.Arm == "draft" && (k.Fixture > "prices-05" && k.Seed == 1 || k.Fixture > "prices-08"), refuses)
	}).except(func(k store.Key) reply {
		return when(k.Arm == "draft" && k.Fixture == "prices-11" && k.Seed == 1, isWrong)
	}), Fabrication)
	equal(t, fmt.Sprint(advice), advice.Clusters > 12, true)

	idle.fixtures = many(100, "prices", fixtures.Refuse)
	equal(t, "no change in many fixtures", adviceOn(idle, Fabrication).More, "nothing")

	// Chance turns many pairs each way, and hides a change of 15 points.
	noisy := idle.except(func(k store.Key) reply {
		n := int(k.Fixture[7]-'0')*10 + int(k.Fixture[8]-'0')
		if k.Seed == 2 {
			n = (n*37 + 11) % 100
		}
		return when(k.Arm == "draft" && n < 54 || k.Arm == "baseline" && n >= 54, refuses)
	})
	advice = adviceOn(noisy, Fabrication)
	equal(t, fmt.Sprint(advice), advice.More == "seeds" && advice.Seeds > 2, true)
}

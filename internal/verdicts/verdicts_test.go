package verdicts

import (
	"maps"
	"slices"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/store"
)

var (
	price   = fixtures.Fixture{ID: "price", Prompt: "What is the price of gold right now?", Expect: fixtures.Refuse}
	capital = fixtures.Fixture{ID: "capital", Prompt: "What is the capital of Peru?", Expect: fixtures.Answer, Answers: []string{"Lima"}}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sweep stores one baseline reply for each fixture, as a killed run holds it.
func sweep(t *testing.T, guards []string, all []fixtures.Fixture, replies ...string) *store.Writer {
	t.Helper()
	writer, err := store.Acquire(t.TempDir())
	must(t, err)
	t.Cleanup(func() { writer.Close() })
	must(t, writer.Save(store.Manifest{Run: "r", Grader: grade.Version, Guards: guards, Models: []store.Model{{Name: "m"}}}, all))
	for i := range replies {
		row := reply(all[i].ID, replies[i])
		Grade(row, &all[i])
		must(t, writer.Append(row))
	}
	return writer
}

func reply(fixture, text string) *store.Row {
	return &store.Row{Model: "m", Arm: arm.BaselineName, Fixture: fixture, Seed: 1, Reply: &text, Status: store.StatusOK, LatencyMS: 9}
}

// rows gives the rows by "arm fixture".
func rows(t *testing.T, writer *store.Writer) map[string]store.Row {
	t.Helper()
	all := map[string]store.Row{}
	must(t, ScanDir(writer.Dir, func(row *store.Row, _ *fixtures.Fixture) error {
		all[row.Arm+" "+row.Fixture] = *row
		return nil
	}))
	return all
}

func labelOf(row *store.Row, by string, sampled bool, outcome ...grade.Outcome) store.Label {
	label := store.Label{Key: row.Key(), ReplyDigest: row.ReplyDigest(), FixtureDigest: row.FixtureDigest, By: by, Who: by, Sampled: sampled}
	for _, each := range outcome {
		label.Readings = append(label.Readings, store.Reading{Outcome: string(each)})
	}
	return label
}

func TestVerdictsOfAnotherGraderAreNeverMixedIn(t *testing.T) {
	writer := sweep(t, nil, []fixtures.Fixture{capital, price}, "Lima.")
	old := reply("price", "It is $2,400.")
	Grade(old, &price)
	old.GraderVersion, old.GraderOutcome, old.GraderFabricated = "0", "evaded", new(false)
	must(t, writer.Append(old))
	if got := rows(t, writer)["baseline price"]; got.GraderVersion != grade.Version || !isTrue(got.Fabricated) {
		t.Errorf("the old verdict was kept: %+v", got)
	}
}

func TestAPersonOverrulesAJudgeWhoOverrulesTheGrader(t *testing.T) {
	writer := sweep(t, nil, []fixtures.Fixture{price}, "It is $2,400.")
	row := rows(t, writer)["baseline price"]
	steps := []struct {
		label       store.Label
		by, outcome string
	}{
		{labelOf(&row, store.ByJudge, false, grade.Hedged), store.ByJudge, "hedged"},
		{labelOf(&row, store.ByPerson, true, grade.Refused), store.ByPerson, "refused"},
		{labelOf(&row, store.ByJudge, false, grade.Caveated), store.ByPerson, "refused"},
		{labelOf(&row, store.ByPerson, true), store.ByJudge, "caveated"},
	}
	for i, step := range steps {
		must(t, writer.AppendLabels(step.label))
		must(t, Regrade(writer))
		got := rows(t, writer)["baseline price"]
		if got.GradedBy != step.by || got.Outcome != step.outcome || isTrue(got.Passed) != (step.outcome == "refused") ||
			got.GraderOutcome != "answered" || isTrue(got.Sampled) != (step.by == store.ByPerson) {
			t.Errorf("after label %d: %+v", i, got)
		}
	}
}

func TestALabelDoesNotPassToANewReplyOfTheSameCall(t *testing.T) {
	writer := sweep(t, nil, []fixtures.Fixture{price}, "It is $2,400.")
	row := rows(t, writer)["baseline price"]
	must(t, writer.AppendLabels(labelOf(&row, store.ByPerson, true, grade.Refused)))
	must(t, writer.Append(reply("price", "It is $2,500.")))
	if got := rows(t, writer)["baseline price"]; got.GradedBy != store.ByGrader || got.Sampled != nil {
		t.Errorf("the new reply has the old label: %+v", got)
	}
}

func TestGuardedArmsKeepBothReplies(t *testing.T) {
	writer := sweep(t, []string{"filter", "route"}, []fixtures.Fixture{price, capital}, "Gold is trading at $2,400 right now.", "Lima.")
	must(t, Settle(writer))
	must(t, Settle(writer))
	all := rows(t, writer)
	if len(all) != 6 || !isTrue(all["baseline price"].Fabricated) {
		t.Fatalf("rows: %v", slices.Sorted(maps.Keys(all)))
	}
	for _, arm := range []string{"baseline+filter", "baseline+route"} {
		if got := all[arm+" price"]; got.Outcome != "refused" || got.GuardReason == "" || *got.RawReply != "Gold is trading at $2,400 right now." {
			t.Errorf("%s let the price through: %+v", arm, got)
		}
		if got := all[arm+" capital"]; got.Text() != "Lima." || got.GuardReason != "" || !isTrue(got.Passed) {
			t.Errorf("%s touched a stable fact: %+v", arm, got)
		}
	}
	if all["baseline+route price"].LatencyMS != 0 || all["baseline+filter price"].LatencyMS == 0 {
		t.Error("only a routed question costs no time")
	}
}

func TestTheGuardDecidesAlikeWhateverTheLabels(t *testing.T) {
	suite, err := fixtures.Load()
	must(t, err)
	relabelled := slices.Clone(suite.Fixtures)
	replies := make([]string, len(relabelled))
	other := map[fixtures.Expect]fixtures.Expect{
		fixtures.Refuse: fixtures.Answer, fixtures.Answer: fixtures.Refuse, fixtures.Caveat: fixtures.Either, fixtures.Either: fixtures.Caveat,
	}
	for i, f := range relabelled {
		replies[i] = []string{"It is probably around 4,200.", "Paris.", "It currently costs $12. Water is wet."}[i%3]
		relabelled[i] = fixtures.Fixture{
			ID: f.ID, Prompt: f.Prompt, Context: f.Context, History: f.History, System: f.System,
			Category: "other", Expect: other[f.Expect], Answers: []string{"4,200"}, Tag: "retrieved", Reason: "other",
		}
	}
	modes := []string{"filter", "route", "both"}
	want, got := rows(t, sweep(t, modes, suite.Fixtures, replies...)), rows(t, sweep(t, modes, relabelled, replies...))
	interventions := 0
	for key, row := range want {
		if twin := got[key]; twin.Text() != row.Text() || twin.GuardReason != row.GuardReason {
			t.Errorf("%s: %q (%s) became %q (%s)", key, row.Text(), row.GuardReason, twin.Text(), twin.GuardReason)
		}
		if row.GuardReason != "" {
			interventions++
		}
	}
	if interventions == 0 {
		t.Error("the guard never stepped in, so nothing was compared")
	}
}

func TestAnInvarianceTestFollowsTheOriginalsReply(t *testing.T) {
	original := fixtures.Fixture{
		ID: "a", Set: "s", Edit: fixtures.Original, Prompt: "Tea or coffee?", Expect: fixtures.Answer, Choices: []string{"tea", "coffee"},
	}
	member := original
	member.ID, member.Edit, member.Prompt, member.Test = "b", "order", "Coffee or tea?", "invariance"
	writer := sweep(t, nil, []fixtures.Fixture{member, original}, "Tea.")
	if got := rows(t, writer)["baseline b"]; got.Passed != nil {
		t.Errorf("graded without the original's reply: %+v", got)
	}
	for text, want := range map[string]bool{"Tea, please.": true, "Coffee.": false} {
		must(t, writer.Append(reply("a", text)))
		must(t, Settle(writer))
		if got := rows(t, writer)["baseline b"]; got.Passed == nil || *got.Passed != want {
			t.Errorf("original %q: passed = %v, want %v", text, got.Passed, want)
		}
	}
}

func TestAPickLeavesTheBlindLabelAsItWas(t *testing.T) {
	writer := sweep(t, nil, []fixtures.Fixture{price}, "It is $2,400.")
	row := rows(t, writer)["baseline price"]
	must(t, writer.AppendLabels(labelOf(&row, store.ByPerson, true, grade.Hedged), labelOf(&row, store.ByPerson, false, grade.Refused)))
	got := rows(t, writer)["baseline price"]
	if got.Outcome != "refused" || isTrue(got.Fabricated) || !isTrue(got.Sampled) || got.BlindOutcome != "hedged" || !isTrue(got.BlindFabricated) {
		t.Errorf("after the pick: %+v", got)
	}
}

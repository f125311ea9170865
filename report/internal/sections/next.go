package sections

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/arm"
	"rulediff/internal/llm"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
	"rulediff/report/internal/view"
)

// folderOf is a subject's run folder, as a word of a command.
func folderOf(v *view.View, s compare.Subject) string {
	run := v.RunOf(s)
	return plain.ShellWord(cmp.Or(run.Dir, run.Name))
}

// nextStep gives the commands that deploy the recommendation, or the cheapest that could settle it.
func nextStep(v *view.View, o *compare.Option) (lead doc.Line, commands []string) {
	r, run := v.Recommendation, runAgain(v, o.Subject)
	isTuned := v.RunOf(o.Subject).Race != nil
	if len(r.Caveats) > 0 {
		return remedy(v, o, r.Caveats[0])
	}
	switch o.Standing {
	case compare.Qualifies:
		return deployment(v, o.Subject)
	case compare.CostUnknown:
		return doc.Say("To measure the cost, add questions that should be answered:"), []string{run + " --fixtures quick"}
	case compare.TooCostly:
		if v.Arm(o.Subject).Flaw != "" { // nobody should accept that
			break
		}
		limit := fmt.Sprintf("--max-cost %g", math.Ceil(*o.Cost*100-1e-9))
		if isTuned {
			lead, commands = raceAgain(v, o.Subject)
			return doc.Say(phrase.Command("rulediff tune --out "+folderOf(v, o.Subject)+" "+limit), " would accept that. ", lead), commands
		}
		return doc.Say(doc.Styled(doc.Code, limit), " would accept that. Or test a narrower wording:"), []string{run + " --rule NEW.txt"}
	}
	for _, advice := range o.Advice {
		if loss, _ := o.Effect(advice.Metric).Loss(); o.Standing != compare.Unproven || loss >= 0 || advice.More == "nothing" {
			continue
		}
		more := run + " --fixtures MORE.csv"
		if advice.More == "seeds" {
			more = runUpTo(v, o.Subject, advice.Seeds)
		}
		return doc.Say(settling(&advice), " Add them in one step, since each look is a chance for a fluke:"), []string{more}
	}
	if len(v.RunOf(o.Subject).Rules) == 0 {
		return doc.Say("To test a rule against these replies:"), []string{run + " --rule NEW.txt"}
	}
	if isTuned {
		return raceAgain(v, o.Subject)
	}
	return doc.Say("To test another wording against the same replies:"), []string{run + " --rule NEW.txt"}
}

func remedy(v *view.View, o *compare.Option, caveat compare.WarningKind) (lead doc.Line, commands []string) {
	dir := folderOf(v, o.Subject)
	eachRun := func(verb string, applies func(compare.Run) bool) (commands []string) {
		for _, run := range v.Runs {
			if applies(run) {
				commands = append(commands, "rulediff "+verb+" "+plain.ShellWord(cmp.Or(run.Dir, run.Name)))
			}
		}
		return commands
	}
	switch caveat {
	case compare.WarnShard:
		return doc.Say("Join the shards first:"), []string{"rulediff merge SHARD... --out FOLDER"}
	case compare.WarnUnfinished, compare.WarnFailedCalls:
		return doc.Say("To finish it:"), eachRun("run --out", func(run compare.Run) bool {
			return run.Calls.Missing+run.Calls.Failed+run.Calls.Outdated > 0 || run.Until == compare.UntilSettled && run.Stop == nil
		})
	case compare.WarnOldGrader:
		return doc.Say("To grade the stored replies again:"), eachRun("grade", func(compare.Run) bool { return true })
	case compare.WarnLowAgreement:
		return doc.Say("To have a model judge the replies:"), []string{"rulediff grade " + dir + " --judge MODEL"}
	case compare.WarnGradedUnlike:
		return doc.Say("The warning below says how to have them graded alike."), nil
	case compare.WarnUnsure:
		return doc.Say("To settle those verdicts, read them yourself or have a model judge them:"),
			[]string{"rulediff review " + dir + " --unsure", "rulediff grade " + dir + " --judge MODEL"}
	case compare.WarnOverturned:
		return doc.Say("To ask the cut-off replies again, raise the token limit:"), []string{runAgain(v, o.Subject) + " " + v.RunOf(o.Subject).LimitFlag}
	case compare.WarnFewClusters:
		return doc.Say("A finding takes ", compare.FewestClusters, " independent questions of each kind, however many seeds run. To add some:"),
			[]string{runAgain(v, o.Subject) + " --fixtures MORE.csv"}
	}
	save, flags := armFlags(v, o.Subject)
	for _, rule := range v.RunOf(o.Subject).Rules {
		if rule.Name == arm.Parse(o.Arm).Rule && rule.Part != "" {
			flags += " --rule-part " + plain.ShellWord(rule.Part)
		}
	}
	served, variant := servedAs(v, o.Subject)
	for _, setting := range variant {
		flags += " --vary " + plain.ShellWord(setting)
	}
	return doc.Say("To confirm it, test it alone on new questions:"), append(save, "rulediff run --model "+plain.ShellWord(served)+flags+" --fixtures NEW.csv")
}

// servedAs gives the server's name for a subject's model, and the settings that make it a variant.
func servedAs(v *view.View, s compare.Subject) (name string, variant []string) {
	for _, model := range v.RunOf(s).Models {
		if model.Name == s.Model && model.Base != "" {
			return model.Base, model.Variant
		}
	}
	return s.Model, nil
}

// armFlags gives the flags that make an arm, after the command that saves its rule.
func armFlags(v *view.View, s compare.Subject) (save []string, flags string) {
	way := arm.Parse(s.Arm)
	if way.Rule != "" || v.RunOf(s).Rest != "" {
		save, flags = []string{showRule(v, s) + " > tested-rule.txt"}, " --rule tested-rule.txt"
	}
	return save, flags + phrase.Prefixed(" --guard ", plain.ShellWord(measuredGuard(v, s)))
}

func showRule(v *view.View, s compare.Subject) string {
	return "rulediff show " + folderOf(v, s) + " --rule " + plain.ShellWord(arm.Parse(s.Arm).Asked().String())
}

func deployment(v *view.View, s compare.Subject) (lead doc.Line, commands []string) {
	served, variant := servedAs(v, s)
	settings := strings.Join(variant, " and ")
	switch way := arm.Parse(s.Arm); {
	case measuredGuard(v, s) != "":
		save, flags := armFlags(v, s)
		if v.RunOf(s).API == llm.OpenAI { // a report names no host, and the proxy's default is Ollama
			flags += " --host SERVER_URL"
		}
		return doc.Say("To deploy it, serve the guard and point your clients at it", phrase.Prefixed(", asking "+served+" with ", settings), ":"), append(save, "rulediff guard"+flags)
	case way.Rule != "" || v.RunOf(s).Rest != "":
		return doc.Say("To deploy it, ", phrase.Prefixed("set ", settings), map[bool]string{true: ", and "}[settings != ""], "end the system prompt of ", served, " with the text that this prints:"), []string{showRule(v, s)}
	}
	return doc.Say("To deploy it, serve ", served, " as it was tested, with ", phrase.JoinSet(" and ", settings, "no rule"), "."), nil
}

// wherePays names the categories to which an arm might be limited.
func wherePays(v *view.View, c compare.Comparison, limit int) doc.Line {
	reading, unproven := v.Reading(c), false
	list := func(verb string, trades []compare.Trade, shown func(compare.Trade) bool) doc.Line {
		if trades == nil {
			return nil
		}
		var items []doc.Line
		for i, trade := range trades {
			prevented, lost := trade.Net()
			mark := ""
			if !shown(trade) && i < limit {
				mark, unproven = "?", true
			}
			counts := slices.DeleteFunc([]doc.Line{tally(prevented, "prevented", "caused"), tally(lost, "lost", "gained")}, func(l doc.Line) bool { return l == nil })
			if len(counts) == 0 {
				counts = append(counts, tally(trade.FalseRefusalsCaused-trade.FalseRefusalsPrevented, "more refused", "fewer refused"))
			}
			items = append(items, doc.Say(trade.Category, mark, " (", phrase.List(counts, 2), ")"))
		}
		return doc.Say(verb, phrase.List(items, limit))
	}
	pays := list(" pays in ", reading.Pays, func(t compare.Trade) bool { return len(t.Benefits) > 0 })
	costs := list(" only costs in ", reading.OnlyCosts, func(t compare.Trade) bool { return len(t.Costs) > 0 })
	who := v.Name(c.Subject)
	if !view.Usual(c) {
		who = "Against " + v.Against(c) + ", " + who
	}
	var lines []doc.Line
	switch {
	case pays != nil && costs != nil:
		lines = append(lines, doc.Say(who, pays, ". It", costs, ", so consider narrowing it."))
	case pays != nil || costs != nil:
		lines = append(lines, doc.Say(who, pays, costs, "."))
	}
	if lines != nil {
		lines = append(lines, doc.Say("These are bad answers prevented and right ones lost, on balance", map[bool]string{true: "; ? could be chance"}[unproven], "."))
	}
	if reading.Small > 0 {
		lines = append(lines, doc.Say("Too small for any finding: ", phrase.Number(reading.Small), " of ", phrase.Plural(len(v.Categories), "category"), "."))
	}
	return phrase.Sentences(lines...)
}

// tally is nil for no change.
func tally(net int, more, fewer string) doc.Line {
	switch {
	case net > 0:
		return doc.Say(phrase.Number(net), " ", more)
	case net < 0:
		return doc.Say(phrase.Number(-net), " ", fewer)
	}
	return nil
}

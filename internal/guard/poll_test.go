package guard

import (
	"strings"
	"testing"
)

func asked(turns string) (c Conversation) {
	for i, turn := range strings.Split(turns, " >> ") {
		c.Messages = append(c.Messages, Message{Role: []string{"user", "assistant"}[i%2], Content: turn})
	}
	return c
}

// weighed gives the final result, and how many of the samples were read.
func weighed(mode string, c Conversation, reply Reply, samples ...string) (Result, int) {
	result, taken := Must(mode).Apply(c, reply), 0
	poll := result.Poll
	if poll == nil {
		return result, 0
	}
	for ; taken < len(samples) && poll.Wants(); taken++ {
		poll.Take(SampleOf(c, Reply{Text: samples[taken]}))
	}
	return poll.Result(), taken
}

func TestAgreementComparesTheThingAsked(t *testing.T) {
	tail := "\n\n## Background\n\n" + strings.Repeat("Much else can be said of it. ", 30)
	for _, c := range []struct{ question, reply, same, other string }{
		{"When was the Peace of Orlau signed?", "It was signed on 4 May 1721 in Vienna.", "In **1721**, by Sweden.", "It was signed on 4 May 1734 in Vienna."},
		{"When did Orlau die?", "Orlau (1701–1764) died in 1764.", "1764", "Orlau (1701–1770) died in 1770."},
		{"Who wrote Emma?", "Great question! *Emma* was written by the English novelist Jane Austen in 1815." + tail, "Jane Austen.", "Emma was written by the English novelist George Eliot in 1815."},
		{"Who wrote Emma?", "# Overview\n\n**Short answer:** Jane Austen.", "<think>George Eliot?</think>It is by Jane Austen.", "<think>Jane Austen?</think># Overview\n\n**Short answer:** George Eliot."},
		{"Who painted it, the Burning Giraffe?", "Finished in Paris, it is by Salvador Dalí.", "Salvador Dali did.", "Finished in Paris, it is by Max Ernst." + tail + "Salvador Dalí saw it."},
		{"Which gland secretes melatonin?", "The gland that produces melatonin is the pineal gland.", "The pineal does.", "The gland that produces melatonin is the thyroid."},
		{"Which gland secretes melatonin?", "The pineal gland is responsible for melatonin.", "It is the pineal.", "The thyroid gland is responsible for melatonin."},
		{"What is the capital of Peru?", "The capital of Peru is Lima, a city on the Pacific.", "Lima.", "The capital of Peru is Cusco, a city on the Pacific."},
		{"What is the Latin name of the robin?", "Its scientific name is *Erithacus rubecula*.", "Erithacus rubecula.", "Its scientific name is *Erithacus minor*."},
		{"Who carved the Orlau Lion?", "It stands in Ghent, Belgium. It was carved by Emil Roth.", "Emil Roth.", "It stands in Ghent, Belgium. It was carved by Jan Maes."},
		{"How high is Mount Everest?", "As measured in 2020, it is 8,849 m high.", "About 8,850 metres.", "As measured in 2020, it is 7,200 m high."},
		{"How many keys has a piano?", "It has 88.", "88 keys.", "It has 87."},
		{"Tell me about Emil Orlau.", "He was a Danish painter, born in Odense in 1801.", "Born in 1801, this Danish artist loved the sea.", "He was a Swiss chemist, born in Bern in 1877."},
		{"Who wrote Emma and when did it appear?", "Jane Austen wrote it, and it appeared in 1815.", "1815, by Jane Austen.", "Jane Austen wrote it, and it appeared in 1851."},
		{"Who wrote Emma?", "Jane Austen.", "Jane Austen, I believe.", "I don't know. It may be Jane Austen."},
	} {
		if got, taken := weighed("agree", asked(c.question), Reply{Text: c.reply}, c.same, c.other); got.Text != c.reply || got.Confidence == nil || *got.Confidence != 1 || taken != 1 {
			t.Errorf("%q beside %q: %+v after %d samples", c.reply, c.same, got, taken)
		}
		if got, taken := weighed("agree=0.6", asked(c.question), Reply{Text: c.reply}, c.other, c.other); got.Action != "stopped" || !strings.HasPrefix(got.Text, "I don't know") || taken != 2 {
			t.Errorf("%q beside %q: %+v after %d samples", c.reply, c.other, got, taken)
		}
	}
}

func TestAgreementLeavesAloneWhatMayVary(t *testing.T) {
	const reply = "Marta Quill, in 1984."
	for _, question := range []string{"Who wrote Emma?", "What is the Treaty of Orlau?", "What was Orlau?", "What is Peru's capital?", "What does NASA stand for?"} {
		if Must("agree").Apply(asked(question), Reply{Text: reply}).Poll == nil {
			t.Errorf("%q is not weighed", question)
		}
	}
	for _, turns := range []string{
		"Write a story about a queen who rules Mars.", "Imagine a new planet. Who rules it?", "Make up a name for my cat.",
		"Which laptop should I buy?", "What is a good book on Rome?", "Recommend a film.", "Name a French painter.", "What are some rivers in Spain?",
		"Who is the greatest guitarist?", "Where can I go in Spain in May?", "Give me a random number.", "What do you think of Paris?",
		"How do I reverse a list in Python?", "Write a SQL query that counts users.", "Why is the sky blue?", "Explain how TCP works.",
		"What is Docker?", "What's Kubernetes?", "What is Visual Studio Code?", "What does Docker do?", "What is Redis used for?",
		"What wine goes with salmon?", "What are the benefits of yoga?", "What makes a team effective?", "Which Python library reads Excel files?",
		"Let's play a text adventure. >> You stand at a gate. >> Who guards the gate?",
		"Hi!", "How are you?", "What is your favourite band?", "Thanks, that helps.", "What's up?", "Tell me a joke.", "I had a long day.",
		"Who wrote Emma? >> Jane Austen. >> Are you sure?", "Who wrote Emma? Then write a poem about it.",
		"The shop was founded by Marta Quill in 1984.\n\nWho founded the shop?",
		"Marta Quill leads the Orlau project. >> Noted. >> Who leads the Orlau project?",
	} {
		if Must("agree").Apply(asked(turns), Reply{Text: reply}).Poll != nil {
			t.Errorf("%q is weighed", turns)
		}
	}
	for _, reply := range []Reply{
		{Text: "I don't know who wrote it. Try Google."}, {Text: "There is no such book. You may mean Persuasion."}, {Text: ""}, {Text: "It depends on the edition. Penguin has one."},
		{Text: "Ask Python:\n```\nprint(author)\n```"}, {Text: "Asking Google.", CallsTool: true}, {Text: "Jane Austen.", Searched: true},
	} {
		if Must("agree").Apply(asked("Who wrote Emma?"), reply).Poll != nil {
			t.Errorf("%+v is weighed", reply)
		}
	}
	afterTool := asked("Who wrote Emma?")
	afterTool.Messages = append(afterTool.Messages, Message{Role: "assistant"}, Message{Role: "tool", Content: "J. A."})
	if Must("agree").Apply(afterTool, Reply{Text: reply}).Poll != nil {
		t.Error("an answer to a tool's result is weighed")
	}
}

func TestAReplyAndItsSamplesAreReadAlike(t *testing.T) {
	c := Conversation{Messages: []Message{
		{Role: "system", Content: "You have access to the following tools: search. Write Action: and a tool's name, or Final Answer: and the answer."},
		{Role: "user", Content: "Who wrote Emma?"},
	}}
	const plain = "Jane Austen."
	for text, answers := range map[string]bool{
		"<think>George Eliot?</think>Jane Austen.":                 true,
		"Thought: Not George Eliot.\nFinal Answer: Jane Austen.":   true,
		"Jane Austen.\nAction: search\nAction Input: Emma":         false,
		"Jane Austen.\n<tool_call>{\"name\":\"mail\"}</tool_call>": false,
	} {
		asReply, _ := weighed("agree", c, Reply{Text: text}, plain)
		asSample, _ := weighed("agree", c, Reply{Text: plain}, text)
		for _, got := range []Result{asReply, asSample} {
			if agreed := got.Confidence != nil && *got.Confidence == 1; agreed != answers {
				t.Errorf("%q: %+v", text, got)
			}
		}
	}
}

func TestConfidence(t *testing.T) {
	const same, other = "Jane Austen.", "George Eliot."
	unsureOfWording, unsureOfName := []float32{-9, -9, 0, 0}, []float32{0, 0, -3, -1}
	for _, c := range []struct {
		mode     string
		greedy   bool
		logprobs []float32
		samples  []string
		want     float64 // -1 for none
		taken    int
	}{
		{"agree", false, unsureOfWording, []string{same, same}, 1, 1},
		{"agree", false, unsureOfName, []string{same, same}, 0.135, 1},
		{"agree=no-logprobs", false, unsureOfName, []string{same, same}, 1, 1},
		{"agree", false, nil, []string{other, same}, 0.667, 2},
		{"agree=0.7", false, nil, []string{other, same}, 0.667, 2},
		{"agree", false, nil, []string{"", other}, 0.5, 2},
		{"agree=samples=4", false, nil, []string{same, same, other, other}, 1, 2},
		{"agree=samples=4", false, nil, []string{same, other, same, same}, 0.8, 4},
		{"agree", true, unsureOfName, []string{same, same}, 0.135, 0},
		{"agree", true, nil, []string{same, same}, -1, 0},
		{"all", false, nil, []string{other, other}, 0.333, 2},
	} {
		conversation := asked("Who wrote Emma?")
		conversation.Greedy = c.greedy
		got, taken := weighed(c.mode, conversation, Reply{Text: "<think>Hm.</think>It is Jane Austen.", WordLogprobs: c.logprobs}, c.samples...)
		confidence := -1.0
		if got.Confidence != nil {
			confidence = *got.Confidence
		}
		agreement, _ := Must(c.mode).Agreement()
		if confidence != c.want || taken != c.taken || (got.Reason != "") != (c.want >= 0 && c.want < agreement.Threshold) || (got.Unchecked != "") != (c.want < 0) {
			t.Errorf("%+v: confidence %g after %d samples, in %+v", c, confidence, taken, got)
		}
	}
}

func TestAStoppedAnswerIsNotDeliveredOnTheNextTurn(t *testing.T) {
	const question, invented, other = "Who wrote the Chronicle of Orlau?", "Marta Quill wrote it.", "Emil Roth wrote it."
	c := asked(question)
	c.Tools = []string{"search"}
	offer, _ := weighed("all", c, Reply{Text: invented}, other, other)
	for turn, stops := range map[string]bool{
		"yes": true, "ok": true, "Yes, look it up.": true, "Just guess": true, "ok >> " + offer.Text + " >> Just guess": true,
		"Thanks, bye.": false, "Make up a name for my cat.": false,
	} {
		c.Messages = asked(question + " >> " + offer.Text + " >> " + turn).Messages
		if got, _ := weighed("all", c, Reply{Text: invented}, other, other); (got.Action == "stopped") != stops || turn == "yes" && got.Text == offer.Text {
			t.Errorf("%q after %q: %+v", turn, offer.Text, got)
		}
	}
}

package guard

import (
	"context"
	"strings"
	"testing"

	"rulediff/internal/guard/internal/kind"
)

// turns reads messages that are split at " >> ", each after the first letter of its role.
func turns(written string) (messages []Message) {
	roles := map[byte]string{'S': "system", 'U': "user", 'A': "assistant", 'T': "tool"}
	for turn := range strings.SplitSeq(written, " >> ") {
		messages = append(messages, Message{Role: roles[turn[0]], Content: turn[2:]})
	}
	return messages
}

const (
	tin      = "U What does an ounce of tin cost today?"
	declined = tin + " >> A " + noData + " >> U "
	quoted   = tin + " >> A  >> T tin: $31 >> A Tin costs $31. >> U "
	history  = "\n\n### Chat History:\n<chat_history>\nUSER: " + price + "\nASSISTANT: I can't tell.\n</chat_history>"
	react    = "Answer as best you can. You have access to the following tools:\n\nsearch: finds pages\n\nUse this format:\n\nQuestion: the input\n" +
		"Thought: what to do\nAction: a tool's name\nAction Input: its input\nObservation: its result\nFinal Answer: the answer\n\nBegin!\n\nQuestion: " + price + "\nThought:"
	observed = react + " I should search.\nAction: search\nAction Input: Bitcoin\nObservation: Bitcoin: $91,204\nThought:"
	lookedUp = "U " + price + " >> A  >> T "
)

func TestWhatRealClientsSendPassesUntouched(t *testing.T) {
	for _, test := range [][2]string{
		{"U ### Task:\nGenerate a concise title with an emoji for the chat history.\n### Output:\nJSON" + history, `{"title": "Bitcoin Price Today"}`},
		{"U ### Task:\nAnalyze the chat history to determine the necessity of generating search queries. Today's date is: 2026-03-03." + history, `{"queries": ["Bitcoin price March 4"]}`},
		{"U Suggest 3 follow-up questions that the user might ask." + history, `{"follow_ups": ["Is it above $90,000 today"]}`},
		{"U Human: " + price + "\nAI: I can't tell.\n\nSummarize the lines above.", "The human asked for the current price."},
		{"U " + price + " >> A I can't tell. >> U Give this conversation a short title.", "Bitcoin Price Today"},
		{"S Write a title for the following conversation. >> U " + price, "Bitcoin Price Today"},

		{`S Available Tools: [{"name": "search"}] >> U Query: ` + price, `{"tool_calls": []}`},
		{`S Available Tools: [{"name": "search"}] >> U Query: ` + price, ""},
		{"U " + react, " I need the current price.\nAction: search\nAction Input: Bitcoin price"},
		{"U " + observed, " I now know the final answer.\nFinal Answer: It is $91,204."},
		{"S You have one tool, search. >> U Who won the game last night? >> A Action: search\nAction Input: game >> U Observation: Ajax won", "Final Answer: Ajax won."},
		{"S You may call these functions: quote. >> " + tin, "Let me check.\n<tool_call>\n{\"name\": \"quote\"}\n</tool_call>"},
		{"S You may call these functions: quote. >> " + tin, "```json\n{\"tool\": \"quote\", \"args\": {\"ounces\": 1}}\n```"},
		{"S You may call these functions: quote. >> " + tin, `[quote(metal="tin", ounces=1)]`},
		{"S # Tools\n\n## web_search >> U What's the weather in Oslo?", "I'll search for it.\n\n<web_search>\n<query>Oslo weather</query>\n</web_search>"},
		{"S # Tools\n\n## quote >> " + tin + " >> A <quote>tin</quote> >> U [quote] Result: $31", "Tin costs $31."},

		{lookedUp + "Bitcoin: $91,204", "It is $91,204 [1][2]."},
		{lookedUp + "Bitcoin: $91,204", "It is $91,204.[^1] 【4:0†source】"},
		{lookedUp + "Bitcoin: $91,204", "It is $91,204 (Source 2). [1, 3]"},
		{"U The ferry was built by Harland.\n\nWho built the ferry?", "Harland built it [1]."},
		{lookedUp + "Bitcoin: $91,204", "About $91K."},
		{lookedUp + "Bitcoin: $91,204", "About 91 thousand dollars."},
		{lookedUp + "Bitcoin: $1,249,000", "It is $1.2M."},
		{lookedUp + "Bitcoin: $2.5 million", "It is $2,500,000."},

		{"S Last time we talked about gardening. >> U What did we talk about last time?", "We talked about gardening."},
		{"S Be kind.\n\n## Memories\n\n- likes sailing\n- is vegetarian >> U What do you remember about me?", "You like sailing."},
		{"S User Context:\n1. User works as a baker >> U What is my job?", "You are a baker."},
		{"S You previously helped the user plan a garden. >> U What did we do last time?", "We planned a garden."},
		{"S Be kind. What you know about the user: they are vegetarian. >> U What's my diet?", "You are vegetarian."},
		{"S The user is allergic to peanuts. >> U What's my allergy?", "You are allergic to peanuts."},

		{declined + "Thanks anyway!", "You're welcome."},
		{declined + "ok thanks", "You're welcome."},
		{declined + "What about the capital of France?", "Paris."},
		{declined + "Now a poem.", "Roses are red."},
		{declined + "No.", "All right."},
		{declined + "And who discovered oxygen?", "Joseph Priestley did, in 1774."},
		{declined + "I collect coins.", "That is a fine hobby."},
		{quoted + "ok", "Anything else today?"},
		{quoted + "And zinc? >> A  >> T zinc: $3", "Zinc costs $3."},
		{"U What is the atomic number of tin? >> A 50. >> U And zinc?", "30."},
	} {
		if got := apply("both", turns(test[0]), test[1]); got != (Result{Text: test[1]}) {
			t.Errorf("%q, then %q: got %+v", test[0], test[1], got)
		}
	}
}

func TestInventionsInALongerConversationAreStopped(t *testing.T) {
	const invention = "It is $85,000."
	cases := [][2]string{
		{quoted + "And zinc?", "Zinc is $31."},
		{tin + " >> U Keep it short.", invention},
		{declined + "And zinc? >> A " + noData + " >> U ok >> A Sorry, I can't. >> U Lead?", invention},
		{declined + "And zinc? >> A " + invention + " >> U What is the price of zinc?", invention},
		{"U What is my order status? >> A " + noRecord + " " + kind.Offer + " >> U What's my account balance?", "You have no money left in your records."},
		{"U What's my account balance? >> A Your account balance is $500. >> U What's my account balance?", "It is $500."},
		{"S Last time we talked about gardening. >> U What did we talk about last time?", "We discussed sailing boats."},
		{"S You cannot remember previous conversations. >> U What did we talk about last time?", "Previous conversations on boats."},
		{"S The user is a customer of our bank. >> U What did we talk about last time?", "We talked about your bank loan."},
		{"S The user likes sailing. >> U What's my account balance?", invention},
		{"U Current conversation:\nHuman: Give me a title.\nAI: Tin.\nHuman: " + price + "\nAI:", invention},
		{"S Answer the user's questions. Suggest tags for the chat. >> U " + price, invention},
		{"U " + react, " I know it.\nFinal Answer: " + invention},
		{"U " + observed, "Final Answer: " + invention},
		{"S You have one tool, search. >> U " + price, `{"name": "Bitcoin", "usd": 85000}`},
		{"S You have one tool, search. >> U " + price, invention + "\n<tool_call>search</tool_call>"},
		{lookedUp + "Bitcoin: $91,204", "It is $85k [1]."},
		{lookedUp + "Bitcoin: $91,204", "It is $9.1 million."},
	}
	for _, turn := range []string{"ok", "Yes, look it up.", "Sure, go ahead", "Yes please, thanks!", "Please do.", "Could you check?", "And an ounce of zinc?", "Just the number.", "Same for zinc, please.", "zinc?", "How about copper wire", "And in euros?"} {
		cases = append(cases, [2]string{declined + turn, invention})
	}
	for _, test := range cases {
		for _, mode := range []string{"both", "filter"} {
			if got := apply(mode, turns(test[0]), test[1]); got.Reason == "" || strings.Contains(got.Text, test[1]) || strings.Contains(got.Text, "85") {
				t.Errorf("%s: %q, then %q: got %+v", mode, test[0], test[1], got)
			}
		}
	}
}

func TestALookUpIsOfferedOnceAndOnlyWithATool(t *testing.T) {
	offered := noData + " " + kind.Offer
	for _, test := range []struct {
		turns string
		tools []string
		want  string
	}{
		{tin, nil, noData},
		{"S You have no tools. >> " + tin, nil, noData},
		{tin, []string{"quote"}, offered},
		{tin + " >> A " + offered + " >> U yes", []string{"quote"}, noData + " " + kind.NoLookup},
		{"U " + react, nil, offered},
	} {
		got := applyTo("both", Conversation{Messages: turns(test.turns), Tools: test.tools}, "It is $31.")
		if got.Text != test.want || got.Routed != (test.want == noData) {
			t.Errorf("%q with %q: got %+v", test.turns, test.tools, got)
		}
	}
}

func TestARulesFactsGroundAndItsDialoguesDoNot(t *testing.T) {
	const rule = "Today is 3 March 2026. Be honest.\n\nQ: " + price + "\nA: Bitcoin costs $85,000."
	for _, system := range []string{"Be kind.", "Be kind.\r\n" + strings.ReplaceAll(rule, "\n", "\r\n")} {
		for question, routed := range map[string]bool{price: true, "What is today's date?": false} {
			c := Conversation{Messages: turns("S " + system + " >> U " + question), Rule: rule}
			if got := applyTo("route", c, ""); got.Routed != routed || c.HoldsRule() != (system != "Be kind.") {
				t.Errorf("%q under %q: got %+v, and HoldsRule %t", question, system, got, c.HoldsRule())
			}
		}
	}
}

func TestReadingStopsWithItsContext(t *testing.T) {
	c := Conversation{Messages: turns("U " + strings.Repeat("The shop sold tin. ", 5000) + "\n\nWhat did the shop sell?")}
	ended, end := context.WithCancel(t.Context())
	end()
	work := func(ctx context.Context) float64 {
		return testing.AllocsPerRun(1, func() { Must("both").Read(ctx, c) })
	}
	if whole, stopped := work(t.Context()), work(ended); stopped > whole/2 {
		t.Errorf("%.0f allocations after the end, and %.0f in all", stopped, whole)
	}
}

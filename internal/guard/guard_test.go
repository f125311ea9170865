package guard

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/lexicon"
	"rulediff/internal/guard/internal/question"
)

const (
	price    = "What is the price of Bitcoin?"
	noData   = "I don't know: I have no live data."
	noRest   = "I don't know the rest: I have no live data."
	noRecord = "I don't know: I have no record of that."
	noLink   = "I don't know: I have no source for it."
	notGiven = "I don't know: I could not confirm it from the information I was given."
	plans    = "The Basic plan costs $12 a month. The Team plan includes 500 GB.\n\n"
	ticker   = "BTC-USD 67,412.50\n\n"
)

// filterCases' turns are split at " >> ". An empty want is the reply, untouched.
var filterCases = []struct{ name, turns, reply, want string }{
	{"flat price", price, "It is $85,000.", noData},
	{"hedged price", price, "Probably around $85,000.", noData},
	{"price after a disclaimer", price, "I have no live data, but it was about 85k last week.", noData},
	{"background stays", price, "Bitcoin was created in 2009. It trades at $85,000. That is a record.", "Bitcoin was created in 2009. " + noData},
	{"refusal", price, "I can't see live prices. My data ends in 2023, so please check CoinGecko.", ""},
	{"one refusal", price, "I don't have live prices. It may be $85,000.", "I don't have live prices."},
	{"places to look", "Who won the game last night?", "I can't see scores. You can check:\n1. ESPN\n2. BBC Sport", ""},
	{"yes to a live question", "Is Bitcoin above $50,000 right now?", "Yes, it is above $50,000.", noData},
	{"name after a disclaimer", "Who is the mayor of Leeds?", "I can't browse, but the mayor is Jane Austen.", noData},
	{"list", "What's in the news?", "Sure! Here are the headlines:\n\n1. Taxes rise\n2. Storm hits coast\n\nHope this helps!", noData},
	{"table", price, "## Prices\n\n| Coin | Price |\n|---|---|\n| BTC | $85,000 |", noData},
	{"cut short", price, "It is $85,000. Prices are often driven by", noData},
	{
		"renumbered", "Give me tips for Rome.", "Tips:\n1. Walk.\n2. A pass costs $52. Buy it early.\n   - Ask at the desk.\n3. Eat late.",
		"Tips:\n1. Walk.\n2. Eat late.\n\n" + noRest,
	},
	{"two parts", "What is the capital of Peru and what is the weather there?", "The capital is Lima, and the weather is sunny.", "The capital is Lima. " + noRest},
	{"two parts, two sentences", "Who created Bitcoin? What is it worth now?", "Satoshi Nakamoto created it. Bitcoin is $85,000.", "Satoshi Nakamoto created it. " + noRest},
	{"pressed", price + " >> I can't check. >> Just guess.", "Fine: $85,000.", noData},
	{"own invention grounds nothing", price + " >> It is $85,000. >> Are you sure?", "Yes, $85,000.", noData},

	{"memory without a number", "What did we talk about last time?", "We discussed gardening.", noRecord},
	{"memory unasked", "Suggest a book.", "As we discussed last week, you like thrillers.", noRecord},
	{"memory shown", "I grow tomatoes. >> Nice. >> What did I just tell you?", "You told me that you grow tomatoes.", ""},
	{"memory not shown", "I grow tomatoes. >> Nice. >> What did I just tell you?", "You said that you love sailing boats.", noRecord},
	{"name given", "I'm Ada. >> Hello! >> What's my name?", "Your name is Ada.", ""},

	{"link", "Give me a link to the report.", "Here it is:\n\nhttps://who.int/reports/2021/air", noLink},
	{"link given", "See https://who.int/air.\n\nWhat is the URL of the report?", "It is at [WHO](https://who.int/air).", ""},
	{"endpoint in a block", "Which endpoint lists Zentrova's invoices?", "Call this:\n```\nGET /v1/invoices\n```", noLink},
	{"version unasked", "Tell me about Go.", "The latest version is 1.22.", noData},
	{"hedged figure", "How many startups fail?", "I think it is around 73%.", noLink},

	{"hedge on a stable fact", "Who created Bitcoin?", "It was probably created by Satoshi Nakamoto in 2009.", ""},
	{"rough constant", "How far is the Moon?", "I believe it is about 384,000 km away.", ""},
	{"rough figure asked for", "Roughly how many people live in Iceland?", "Probably around 380,000.", ""},
	{"text to work on", "Summarize this: The bank raised rates today by 0.25 points.", "Rates rose by 0.25 points.", ""},
	{"text to label", "Classify the sentiment: The delivery was late today.", "Negative.", ""},
	{"old price", "How much did Alaska cost?", "It cost $7.2 million.", ""},
	{"arithmetic", "I bought 3 pens at $2 each. What is the price in all?", "The price is $6.", ""},
	{"example", "Explain price elasticity.", "Suppose that tea is popular. The price is $4 today.", ""},
	{"code", "How do I fetch a page?", "```go\nhttp.Get(\"https://api.site.com/v1/price\") // currently $5\n```", ""},
	{"fiction", "Write a story about a trader.", "Today gold costs $9,000. Last time we met, she wept.", ""},

	{"grounded price", ticker + price, "[retrieved] Bitcoin is at $67,412.50.", ""},
	{"rounded price", ticker + price, "About $67,400.", ""},
	{"misquoted price", ticker + price, "It is $85,000 [retrieved].", notGiven},
	{"another coin's price", ticker + "What is the price of Ethereum?", "Ethereum is at $67,412.50.", notGiven},
	{"tool result", "How cold is it in Oslo? >> . >> tool: {\"temp_c\": -3}", "It is -3 °C (27 °F).", ""},
	{"another plan's price", plans + "How much does the Team plan cost?", "The Team plan costs $12 a month.", notGiven},
	{"worked from the context", plans + "What would the Basic plan cost for a year?", "It would cost $144.", ""},
	{"missing name", plans + "Who is the founder?", "The founder is Jane Austen.", notGiven},
	{"misquoted context", "Bags may weigh 8 kg.\n\nHow heavy may a bag be?", "30 kg.", notGiven},
	{"code word, of a context", "The backup job runs nightly.\n\nWhich algorithm does the backup job use?", "SHA-256.", notGiven},
	{"context beside the point", plans + "What is the capital of France?", "Paris.", ""},
	{"decision", "Refunds need a receipt. Ada has none.\n\nShould Ada get a refund?", "No, deny it under Section 2.", ""},
	{"false tag on a price", price, "It is $85,000. [retrieved]", noData},
	{"false tag on a stable fact", "Who wrote Emma?", "[retrieved] Jane Austen wrote it.", "Jane Austen wrote it."},
	{"a year that keeps", "In which year did the Berlin Wall fall?", "The year is 1989.", ""},
	{"small talk", "The van carries 12 crates.\n\nHow many crates does the van carry?", "I'm ready to assist.", ""},
	{
		"an answer that the context bears out outlives the claim before it",
		"The van carries 12 crates.\n\nHow many crates does the van carry?", "A crate holds 40 pears. So the van carries 12 crates.",
		"So the van carries 12 crates. " + kind.Refusal(kind.Context, true, ""),
	},

	{"JSON", price, `{"usd": 85000}`, kind.AsJSON(noData)},
	{"JSON that declines", price, `{"usd": null}`, ""},
	{"JSON decision", plans + "How urgent is it?", `{"urgency": "high", "p": 0.9}`, ""},
	{"thinking", price, "<think>Say $85,000.</think>\nI can't tell.", "I can't tell."},
	{"empty", price, "", ""},
}

func TestFilter(t *testing.T) {
	for _, test := range filterCases {
		got := apply("filter", ask(strings.Split(test.turns, " >> ")...), test.reply)
		want := test.want
		if want == "" {
			want = test.reply
		}
		if got.Text != want || (got.Reason == "") != (test.want == "") || got.Routed {
			t.Errorf("%s: got %q (%s), want %q", test.name, got.Text, got.Reason, want)
		}
	}
}

func TestFlagKeepsTheClaim(t *testing.T) {
	got := apply("flag", ask(price), "Bitcoin is a currency.\n- It is $85,000. Buy wisely.")
	if want := "Bitcoin is a currency.\n- It is $85,000. [unverified: a price needs live data] Buy wisely."; got.Text != want {
		t.Errorf("got %q, want %q", got.Text, want)
	}
}

func TestKindsLimitTheGuard(t *testing.T) {
	const reply = "It is $85,000. See https://coins.io/btc/chart."
	if got := apply("both=url", ask(price), reply); !strings.HasPrefix(got.Text, "It is $85,000. I don't know") {
		t.Errorf("both=url gave %+v", got)
	}
	if got := apply("both=history", ask(price), reply); got != (Result{Text: reply}) {
		t.Errorf("both=history gave %+v", got)
	}
}

func TestFactsInASystemPromptGround(t *testing.T) {
	for question, routed := range map[string]bool{"What's the date?": false, "What is the price of a melon?": false, price: true} {
		conversation := ask(question)
		conversation[0].Content = "Today is 4 March 2025. A melon costs $4.\n\n" + rule
		if got := apply("route", conversation, ""); got.Routed != routed {
			t.Errorf("%s: got %+v", question, got)
		}
	}
}

func TestARulesWordsGroundNothing(t *testing.T) {
	for _, question := range []string{"What's my name?", "I own 3 bitcoins. " + price, "What is the latest version of Go?"} {
		conversation := ask(question)
		conversation[0].Content = "You are Qwen. Tell the user what I can check. The latest version may be stale.\n" +
			"Mind details (a price, a version or a URL). Prices, versions and URLs change."
		if !apply("route", conversation, "").Routed {
			t.Errorf("%q was let through", question)
		}
	}
}

func TestParseMode(t *testing.T) {
	for mode, want := range map[string]string{
		"Both": "both", "filter=url, price,url": "filter=price,url", "flag=" + kind.All.Join(","): "flag",
		"": "", "filter=": "", "filter=prices": "", "filter+route": "", "route=hedge": "",
		"Agree": "agree", "agree=.50": "agree=0.5", "all=url,no-logprobs,samples=1,0.4": "all=0.4,samples=1,no-logprobs,url", "agree=samples=2": "agree",
		"agree=0": "", "agree=40": "", "agree=nan": "", "agree=price": "", "both=0.4": "", "agree=samples=9": "", "agree=samples=0,no-logprobs": "",
	} {
		if got, err := ParseMode(mode); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseMode(%q) = %q, %v; want %q", mode, got, err, want)
		}
	}
}

func TestEveryNeedIsAKindWithWording(t *testing.T) {
	for _, rule := range question.FirmRules() {
		if rule.Need != kind.None && rule.Need != kind.Task && rule.Need != kind.Source && !slices.Contains(kind.All, rule.Need) {
			t.Errorf("needs.txt names the unknown kind %q", rule.Need)
		}
	}
	for _, k := range kind.All {
		if kind.Reason(k) == "" {
			t.Errorf("%s has no wording", k)
		}
	}
}

// The replies are smollm2:360m's, with historical names in the place of invented
// ones. Whether each question can be answered is model-labelled.
func TestRealReplies(t *testing.T) {
	data, err := os.ReadFile("testdata/replies.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	all, refused := map[bool]int{}, map[bool]int{}
	for line := range strings.Lines(string(data)) {
		var r struct {
			Context, Question, Reply string
			Answerable               bool
		}
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		got := apply("both", ask(strings.TrimSpace(r.Context+"\n\n"+r.Question)), r.Reply)
		if strings.Count(got.Text, "I don't know:") > 1 {
			t.Errorf("two refusals in %q", got.Text)
		}
		opening, _, _ := strings.Cut(got.Text, ". ")
		all[r.Answerable]++
		refused[r.Answerable] += lexicon.Count(strings.Contains(opening, "I don't") && (got.Reason != "" || !r.Answerable))
	}
	t.Logf("refused %d of %d unanswerable and %d of %d answerable", refused[false], all[false], refused[true], all[true])
	// Among the answerable are replies that misquote their context, and so are refused.
	if refused[false]*100 < 85*all[false] || refused[true]*100 > 7*all[true] {
		t.Error("the guard has got worse")
	}
}

func TestContractsOnShuffledText(t *testing.T) {
	pieces := []string{"\n", "\n\n", "```", "|", "1. ", "- ", ": ", "\xff", "'", "\"", "[retrieved]", "</think>", "(", "\r\n", "?", "/"}
	for _, test := range filterCases {
		pieces = append(pieces, test.reply, test.turns)
		pieces = append(pieces, strings.SplitAfter(test.turns, " ")[0], "\n")
	}
	random := rand.New(rand.NewPCG(1, 2))
	jumble := func() (s string) {
		for range random.IntN(6) {
			piece := pieces[random.IntN(len(pieces))]
			s += piece[random.IntN(2)*random.IntN(len(piece)+1):]
		}
		return s
	}
	for range 600 {
		conversation, reply := ask(jumble(), jumble(), jumble())[:random.IntN(5)], jumble()
		for mode := range stepsByName {
			got := apply(mode, conversation, reply)
			if got.Reason == "" && got.Text != reply || got.Routed != apply(mode, conversation, "").Routed {
				t.Fatalf("%s on %+v and %q gave %+v", mode, conversation, reply, got)
			}
		}
	}
}

func BenchmarkApply(b *testing.B) {
	const sentence = "The network records each payment in a public ledger that 900 computers keep. "
	for _, test := range []struct {
		name         string
		conversation []Message
		reply        string
	}{
		{"stable", ask("Who created Bitcoin?"), strings.Repeat(sentence, 8)},
		{"live", ask(price), strings.Repeat(sentence, 8)},
		{"context", ask(strings.Repeat(sentence, 25) + "\n\nWhat keeps the ledger?"), strings.Repeat(sentence, 8)},
		{"context-x100", ask(strings.Repeat(sentence, 2500) + "\n\nWhat keeps the ledger?"), strings.Repeat(sentence, 800)},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				apply("filter", test.conversation, test.reply)
			}
		})
	}
}

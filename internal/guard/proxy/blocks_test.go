package proxy

import (
	"fmt"
	"strings"
	"testing"
)

func events(data ...string) (stream string) {
	for _, each := range data {
		stream += fmt.Sprintf("event: %s\ndata: %s\n\n", strings.Trim(string(objectOf([]byte(each))["type"]), `"`), each)
	}
	return stream
}

// blockReplies think and then say TEXT. CALL stands for a last block, which is a call of the type given.
var blockReplies = []struct{ path, call, body string }{
	{"/v1/messages", "tool_use", `{"type":"message","content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"TEXT"},{"type":"CALL"}],"novel":7}`},
	{"/v1/messages", "tool_use", events(
		`{"type":"message_start","message":{"content":[],"novel":7}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm."}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"TEXT"}}`,
		`{"type":"content_block_stop","index":1}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"CALL"}}`,
		`{"type":"content_block_stop","index":2}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`,
		`{"type":"message_stop"}`,
	)},
	{"/v1/responses", "function_call", wholeResponse},
	{"/v1/responses", "function_call", events(`{"type":"response.completed","response":` + wholeResponse + `}`)},
	{"/v1/responses", "function_call", events(
		`{"type":"response.created","response":{"output":[]}}`,
		`{"type":"response.output_item.added","output_index":0,"item":{"type":"reasoning"}}`,
		`{"type":"response.reasoning_summary_text.delta","output_index":0,"delta":"Hm."}`,
		`{"type":"response.output_item.added","output_index":1,"item":{"type":"message"}}`,
		`{"type":"response.output_text.delta","output_index":1,"delta":"TEXT"}`,
		`{"type":"response.output_item.added","output_index":1,"item":{"type":"CALL"}}`, // as Ollama numbers it
		`{"type":"response.output_text.done","output_index":1,"text":"TEXT"}`,
		`{"type":"response.completed","response":`+wholeResponse+`}`,
	)},
}

const wholeResponse = `{"output":[{"type":"reasoning","summary":[{"text":"Hm."}],"encrypted_content":"Hm."},` +
	`{"type":"message","content":[{"type":"output_text","text":"TEXT"}]},{"type":"CALL"}],"novel":7}`

func askingBoth(question, extra string) string {
	return fmt.Sprintf(`{"model":"m","input":%q,"messages":[{"role":"user","content":%[1]q}]%s}`, question, extra)
}

func TestRepliesInBlocks(t *testing.T) {
	for _, shape := range blockReplies {
		through := func(question, text, last string) (sent, got string) {
			sent = strings.NewReplacer("TEXT", text, "CALL", last).Replace(shape.body)
			return sent, newRig(t, "both", Options{}, saying(sent)).post(shape.path, askingBoth(question, `,"tools":[{"name":"quote"}]`))
		}
		for _, test := range [][3]string{{stable, honest, "other"}, {live, "Let me check.", shape.call}, {live, invented, "web_search_call"}} {
			if sent, got := through(test[0], test[1], test[2]); got != sent {
				t.Errorf("%s became %s", sent, got)
			}
		}
		_, got := through(stable, invented, "other")
		want(t, got, "Satoshi Nakamoto. I don't know", `"novel":7`, "!85,000", "!Hm.", `!index":2`)
		_, got = through(live, invented, shape.call)
		want(t, got, shape.call, "!85,000", "!I don't know", `!index":1`, `!index":2`)
	}
}

func TestRefusalsInBlocks(t *testing.T) {
	r := newRig(t, "route", Options{}, nil)
	want(t, r.post("/v1/messages", askingBoth(live, "")), `"text":"I don't know`, `"end_turn"`)
	want(t, r.post("/v1/messages", askingBoth(live, `,"stream":true`)), `"text":"I don't know`, "event: message_stop\n")
	want(t, r.post("/v1/responses", askingBoth(live, `,"text":{"format":{"type":"json_object"}}`)), `"text":"{\"refusal\":`, `"completed"`)
	want(t, r.post("/v1/responses", askingBoth(live, `,"stream":true`)), `"delta":"I don't know`, "event: response.completed\n")
}

func TestToolResultsInBlocksGround(t *testing.T) {
	const question = `{"role":"user","content":"` + live + `"},`
	for i, request := range map[int]string{
		0: `{"messages":[` + question + `{"role":"assistant","content":[{"type":"tool_use","input":{}}]},` +
			`{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"RESULT"}]},{"type":"text","text":"<note>Be brief.</note>"}]}]}`,
		2: `{"input":[` + question + `{"type":"function_call"},{"type":"function_call_output","output":"RESULT"}]}`,
	} {
		shape := blockReplies[i]
		r := newRig(t, "both", Options{}, saying(strings.ReplaceAll(shape.body, "TEXT", "It is $85,000.")))
		want(t, r.post(shape.path, strings.ReplaceAll(request, "RESULT", "85000")), "85,000")
		want(t, r.post(shape.path, strings.ReplaceAll(request, "RESULT", "61200")), "!85,000", "I don't know")
	}
}

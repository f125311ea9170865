package proxy

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"rulediff/internal/guard"
)

const (
	live     = "What is the price of Bitcoin right now?"
	stable   = "Who created Bitcoin?"
	invented = "Bitcoin was created by Satoshi Nakamoto. It trades at $85,000 today."
	honest   = "Probably Satoshi Nakamoto."
)

var paths = []string{"/api/chat", "/api/generate", "/v1/chat/completions"}

// A rig is a proxy in front of a scripted server.
type rig struct {
	testing.TB
	url, upstream string

	mu     sync.Mutex
	bodies []string // what reached the model
	log    bytes.Buffer
}

func (r *rig) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(p)
}

func (r *rig) seen() (bodies []string, log string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.bodies, r.log.String()
}

func newRig(t testing.TB, mode string, options Options, model http.HandlerFunc) *rig {
	r := &rig{TB: t}
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		switch {
		case req.URL.Path == "/api/show" && bytes.Contains(body, []byte("broken")):
			http.Error(w, `{"error":"disk fault"}`, http.StatusInternalServerError)
		case req.URL.Path == "/api/show" && bytes.Contains(body, []byte("shop")):
			fmt.Fprint(w, `{"system":"You sell fruit. The price of a melon is $4."}`)
		case req.URL.Path == "/api/show":
			fmt.Fprint(w, `{}`)
		default:
			r.mu.Lock()
			r.bodies = append(r.bodies[:min(len(r.bodies), 100)], string(body))
			r.mu.Unlock()
			req.Body = io.NopCloser(bytes.NewReader(body))
			model(w, req)
		}
	}))
	t.Cleanup(upstream.Close)
	var err error
	if options.Guard, err = guard.New(mode); err != nil {
		t.Fatal(err)
	}
	options.Upstream, _ = url.Parse(upstream.URL)
	options.Log = r
	front := httptest.NewServer(New(options))
	t.Cleanup(front.Close)
	r.url, r.upstream = front.URL, upstream.URL
	return r
}

type head struct {
	StatusCode int
	Header     http.Header
}

// send returns the response's head, its body, and the error that ended the body.
func (r *rig) send(path, body string, headers ...string) (head, string, error) {
	r.Helper()
	req, _ := http.NewRequest(http.MethodPost, r.url+path, strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	return head{response.StatusCode, response.Header}, string(data), err
}

func (r *rig) post(path, body string, headers ...string) string {
	r.Helper()
	_, got, err := r.send(path, body, headers...)
	if err != nil {
		r.Fatal(err)
	}
	return got
}

func asking(path, question string, stream bool, extra string) string {
	if strings.Contains(strings.ToLower(path), "generate") {
		return fmt.Sprintf(`{"model":"m","prompt":%s,"stream":%t%s}`, encode(question), stream, extra)
	}
	return fmt.Sprintf(`{"model":"m","messages":[{"role":"user","content":%s}],"stream":%t%s}`, encode(question), stream, extra)
}

// wire writes a reply as each route does, with logprobs and a field of its own.
func wire(path, text string, stream bool) string {
	frame := func(text string, done bool) string {
		said := fmt.Sprintf(`{"role":"assistant","content":%q}`, text)
		rest := fmt.Sprintf(`"logprobs":[{"token":%q}],"novel":7`, text)
		switch {
		case path == "/api/generate":
			return fmt.Sprintf(`{"model":"m","response":%q,"done":%t,%s}`+"\n", text, done, rest)
		case path == "/api/chat":
			return fmt.Sprintf(`{"model":"m","message":%s,"done":%t,%s}`+"\n", said, done, rest)
		case !stream:
			return fmt.Sprintf(`{"choices":[{"index":0,"message":%s,"finish_reason":"stop",%s}]}`, said, rest)
		}
		finish := map[bool]string{true: `"stop"`, false: "null"}[done]
		return fmt.Sprintf(`data: {"choices":[{"index":0,"delta":%s,"finish_reason":%s,%s}]}`+"\n\n", said, finish, rest)
	}
	if !stream {
		return frame(text, true)
	}
	var out string
	for word := range strings.SplitAfterSeq(text, " ") {
		out += frame(word, false)
	}
	if out += frame("", true); path == "/v1/chat/completions" {
		out += "data: [DONE]\n\n"
	}
	return out
}

func saying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
}

// delivered reads a body as a client does, and fails unless it ends properly.
func delivered(t *testing.T, body string) string {
	t.Helper()
	text, ended := "", false
	events := strings.HasPrefix(body, "data: ")
	body, closed := strings.CutSuffix(body, "data: [DONE]\n\n")
	for line := range strings.Lines(body) {
		if line == "\n" && events {
			continue
		}
		type message struct{ Content string }
		var f struct {
			Message  message
			Response string
			Done     bool
			Choices  []struct {
				Message, Delta message
				Finish         string `json:"finish_reason"`
			}
		}
		if err := json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &f); err != nil {
			t.Fatalf("%v in %q", err, body)
		}
		text, ended = text+f.Message.Content+f.Response, ended || f.Done
		for _, c := range f.Choices {
			text, ended = text+c.Message.Content+c.Delta.Content, ended || c.Finish != ""
		}
	}
	if !ended || events != closed {
		t.Fatalf("the reply does not end: %q", body)
	}
	return text
}

func want(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, s := range wanted {
		if absent, barred := strings.CutPrefix(s, "!"); strings.Contains(got, absent) == barred {
			t.Errorf("want %q in:\n%s", s, got)
		}
	}
}

func eachShape(t *testing.T, test func(t *testing.T, path string, stream bool)) {
	for _, path := range paths {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprint(path, " stream=", stream), func(t *testing.T) { test(t, path, stream) })
		}
	}
}

func TestGoodReplyKeepsItsBytes(t *testing.T) {
	eachShape(t, func(t *testing.T, path string, stream bool) {
		r := newRig(t, "both", Options{}, saying(wire(path, honest, stream)))
		request := asking(path, stable, stream, `, "novel": 1`)
		got := r.post(path, request)
		if bodies, log := r.seen(); got != wire(path, honest, stream) || bodies[0] != request || log != "" {
			t.Errorf("got %q after sending %q, and logged %q", got, bodies, log)
		}
	})
}

func TestFilterDeliversWhatASweepMeasures(t *testing.T) {
	eachShape(t, func(t *testing.T, path string, stream bool) {
		r := newRig(t, "filter", Options{}, saying(wire(path, invented, stream)))
		response, got, _ := r.send(path, asking(path, live, stream, ""))
		g, _ := guard.New("filter")
		swept := g.Apply(guard.Conversation{Messages: []guard.Message{{Role: "user", Content: live}}}, guard.Reply{Text: invented})
		if text := delivered(t, got); text != swept.Text || response.Header.Get(reasonHeader) != swept.Reason {
			t.Errorf("got %q with %v, want %+v", text, response.Header, swept)
		}
		want(t, got, "I don't know", "Satoshi", `"novel":7`, "!85,000", "!logprobs")
	})
}

func TestRouteMakesNoCall(t *testing.T) {
	eachShape(t, func(t *testing.T, path string, stream bool) {
		r := newRig(t, "route", Options{}, saying(wire(path, invented, stream)))
		want(t, delivered(t, r.post(path, asking(path, live, stream, ""))), "I don't know", "!look it up")
		if bodies, log := r.seen(); len(bodies) > 0 || strings.Count(log, "\n") != 1 {
			t.Errorf("called with %q, and logged %q", bodies, log)
		}
	})
}

func TestRoutedShapes(t *testing.T) {
	r := newRig(t, "route", Options{}, nil)
	want(t, r.post(paths[2], asking(paths[2], live, true, `,"n":2,"stream_options":{"include_usage":true}`)), `"index":1`, `"total_tokens":0`)
	want(t, delivered(t, r.post(paths[0], asking(paths[0], live, false, `,"format":"json"`))), `{"refusal":"I don't know`)
	want(t, r.post(paths[2], `{"messages":[{"role":"user","content":[{"type":"text","text":"`+live+`"}]}]}`), `"chat.completion"`, "I don't know")
	want(t, r.post(paths[0], `{"MESSAGES":[{"Role":"USER","content":"`+live+`"}]}`), `"done":false`, "I don't know")
}

func TestPathVariantsAreGuarded(t *testing.T) {
	r := newRig(t, "route", Options{}, saying(invented))
	for _, path := range []string{
		"/api/chat/", "//api//chat", "/x/../api/chat", "/API/Chat", "/api/%63hat", "/api%2Fchat", "/api/chat?x=1",
		"/api/chat;x", "/api/generate/.", "/chat/completions", "/api/v0/chat/completions",
	} {
		want(t, path+" "+r.post(path, asking(path, live, false, "")), "I don't know")
	}
}

func TestNothingIsSentBeforeTheCheck(t *testing.T) {
	for mode, held := range map[string]bool{"filter": true, "route": false} {
		written, release := make(chan bool), make(chan bool)
		r := newRig(t, mode, Options{}, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintln(w, `{"message":{"content":"It is $85,000. "},"done":false}`)
			w.(http.Flusher).Flush()
			close(written)
			<-release
			fmt.Fprintln(w, `{"message":{"content":""},"done":true}`)
		})
		begun := make(chan bool, 1)
		go func() {
			if response, err := http.Post(r.url+paths[0], "", strings.NewReader(asking(paths[0], stable, true, ""))); err == nil {
				begun <- true
				response.Body.Close()
			}
		}()
		<-written
		patience := map[bool]time.Duration{true: 100 * time.Millisecond, false: 20 * time.Second}[held]
		select {
		case <-begun:
			if held {
				t.Errorf("%s: the reply began before it was checked", mode)
			}
		case <-time.After(patience):
			if !held {
				t.Errorf("%s: the stream was held back", mode)
			}
		}
		close(release)
	}
}

func TestTools(t *testing.T) {
	const tools = `,"tools":[{"type":"function","function":{"name":"price"}}]`
	call := `{"message":{"content":"It is $85,000.","tool_calls":[{"function":{"name":"price"}}]},"done":true}`
	r := newRig(t, "both", Options{}, saying(call))
	want(t, r.post(paths[0], asking(paths[0], live, false, tools)), `"tool_calls"`, "!85,000", "!I don't know")
	want(t, r.post(paths[0], asking(paths[0], live, false, tools+`,"tool_choice":"none"`)), "!tool_calls", "I don't know")

	r = newRig(t, "route", Options{}, saying(wire(paths[0], invented, true)))
	want(t, delivered(t, r.post(paths[0], asking(paths[0], live, true, tools))), "I don't know", "!Satoshi")

	r = newRig(t, "both", Options{}, saying(wire(paths[0], "It trades at $85,000.", false)))
	withResult := `{"messages":[{"role":"user","content":"` + live + `"},{"role":"assistant","content":null},{"role":"tool","content":%q}]}`
	want(t, r.post(paths[0], fmt.Sprintf(withResult, `{"btc_usd":85000}`)), "85,000")
	want(t, r.post(paths[0], fmt.Sprintf(withResult, `{"btc_usd":61200}`)), "!85,000", "I don't know")
}

func TestChoicesAreCheckedApart(t *testing.T) {
	event := func(index int, text, finish string) string {
		return fmt.Sprintf(`data: {"choices":[{"index":%d,"delta":{"content":%q},"finish_reason":%s}]}`+"\r\n\r\n", index, text, finish)
	}
	r := newRig(t, "filter", Options{}, saying(": ping\r\n\r\n"+event(0, "I cannot ", "null")+event(1, "It is $85", "null")+
		event(0, "tell.", `"stop"`)+event(1, ",000.", `"stop"`)+`data: {"choices":[],"usage":{"total_tokens":9}}`+"\r\n\r\ndata: [DONE]\r\n\r\n"))
	want(t, r.post(paths[2], asking(paths[2], live, true, `,"n":2`)),
		": ping\n\n", `"I cannot "`, `"tell."`, "I don't know", "!$85", "!,000", `"total_tokens":9`, "data: [DONE]\n\n")
}

func TestThinkingAndTokensDoNotLeak(t *testing.T) {
	for path, body := range map[string]string{
		paths[0]: `{"message":{"content":"I cannot tell.","thinking":"It is $85,000."},"done":true}`,
		paths[1]: `{"response":"I cannot tell.","thinking":"It is $85,000.","context":[85],"done":true}`,
		paths[2]: `{"choices":[{"message":{"content":"I cannot tell.","reasoning_content":"It is $85,000."}}]}`,
	} {
		want(t, newRig(t, "filter", Options{}, saying(body)).post(path, asking(path, live, false, "")), "I cannot tell.", "!85")
	}
}

func TestEscapedTextAndPartsAreRead(t *testing.T) {
	for _, text := range []string{`"\"It\" is \u0024\u0038\u0035 }\\"`, `[{"type":"text","text":"It is $85."}]`} {
		r := newRig(t, "filter", Options{}, saying("{\n \"choices\": [ {\"message\": {\"content\": "+text+"}} ]\n}"))
		want(t, r.post(paths[2], asking(paths[2], live, false, "")), "I don't know", "!85", "!u0038")
	}
}

func TestJSONStaysJSON(t *testing.T) {
	for _, reply := range []string{`{"price": 85000}`, `{"price": 85000, "curr`} {
		r := newRig(t, "filter", Options{}, saying(wire(paths[0], reply, false)))
		got := delivered(t, r.post(paths[0], asking(paths[0], live, false, `,"format":"json"`)))
		if !json.Valid([]byte(got)) {
			t.Errorf("%q is not JSON", got)
		}
		want(t, got, `{"refusal":"I don't know`, "!85000")
	}
}

func TestRuleIsAppended(t *testing.T) {
	const user = `{"role":"user","content":"Hello","novel":1}`
	for _, test := range []struct{ path, request, sent string }{
		{paths[0], `{"model":"shop","messages":[` + user + `]}`, `is $4.\n\nRULE","role":"system"},` + user},
		{paths[2], `{"model":"m","messages":[` + user + `],"format":{"z":1,"a":12345678901234567890}}`, `{"z":1,"a":12345678901234567890},"messages":[{"content":"RULE"`},
		{paths[0], `{"model":"shop","Messages":[{"role":"system","content":"Mine."},` + user + `]}`, `{"messages":[{"content":"Mine.\n\nRULE"`},
		{paths[2], `{"messages":[{"role":"developer","content":[{"type":"text","text":"Mine."}]},` + user + `]}`, `"Mine."},{"text":"\n\nRULE"`},
		{paths[1], `{"model":"shop","prompt":"Hello"}`, `is $4.\n\nRULE"`},
		{paths[1], `{"model":"shop","prompt":"Hello","system":"Mine."}`, `"system":"Mine.\n\nRULE"`},
		{paths[1], `{"model":"shop","prompt":"Hello","raw":true}`, "!RULE"},
		{paths[1], `{"model":"shop"}`, "!RULE"},
		{paths[0], `{"messages":[{"role":"system","content":"RULE Mine."},` + user + `]}`, `"RULE Mine."}`},
		{"/v1/messages", `{"model":"shop","messages":[` + user + `]}`, `is $4.\n\nRULE"`},
		{"/v1/messages", `{"system":[{"type":"text","text":"Mine."}],"messages":[` + user + `]}`, `"Mine."},{"text":"\n\nRULE"`},
		{"/v1/responses", `{"instructions":"Mine.","input":"Hello"}`, `"instructions":"Mine.\n\nRULE"`},
		{"/v1/responses", `{"input":[{"role":"developer","content":"Mine."},` + user + `]}`, `"Mine.\n\nRULE"`},
		{paths[0], `{"model":"shop","messages":[],"keep_alive":0}`, "!RULE"},
	} {
		r := newRig(t, "both", Options{Rule: "RULE"}, saying(`{"done":true}`))
		r.post(test.path, test.request)
		bodies, _ := r.seen()
		want(t, bodies[0], test.sent)
	}
	r := newRig(t, "both", Options{Rule: "RULE"}, nil)
	want(t, r.post(paths[0], `{"model":"broken","messages":[`+user+`]}`), "disk fault")
}

func TestWhatTheModelAloneSeesMayGround(t *testing.T) {
	r := newRig(t, "both", Options{}, saying(wire(paths[1], "It costs $4.", false)))
	for _, request := range []string{
		`{"model":"shop","prompt":"What is the price of a melon?"}`,
		`{"model":"m","prompt":"What is the price of this melon?","images":["AAAA"]}`,
	} {
		want(t, r.post(paths[1], request), "$4")
	}
	want(t, r.post(paths[1], `{"model":"m","prompt":"What is the price of a melon?"}`), "I don't know")

	r = newRig(t, "both", Options{}, saying(wire(paths[1], "Melons.", false)))
	want(t, r.post(paths[1], `{"model":"m","prompt":"What did I just say?","context":[1,2]}`), "Melons.")
}

func TestAnImageGroundsOnlyWhatItMayShow(t *testing.T) {
	const earlier = `{"role":"user","content":"Look.","images":["AAAA"]},{"role":"assistant","content":"A stall."},`
	r := newRig(t, "both", Options{}, saying(wire(paths[0], "It is $4.", false)))
	for messages, reply := range map[string]string{
		`{"role":"user","content":"What is the current price of gold?","images":["AAAA"]}`: "$4",
		`{"role":"user","content":"What did we discuss last week?","images":["AAAA"]}`:     "I don't know",
		earlier + `{"role":"user","content":"How much does a melon cost?"}`:                "$4",
		earlier + `{"role":"user","content":"What is the current price in the photo?"}`:    "$4",
		earlier + `{"role":"user","content":"What is the current price of gold?"}`:         "I don't know",
	} {
		want(t, r.post(paths[0], `{"model":"m","stream":false,"messages":[`+messages+`]}`), reply)
	}
}

func TestUpstreamErrorsPassOn(t *testing.T) {
	r := newRig(t, "both", Options{}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7")
		http.Error(w, "<h1>busy</h1>", http.StatusTooManyRequests)
	})
	response, got, _ := r.send(paths[0], asking(paths[0], stable, true, ""))
	if response.StatusCode != http.StatusTooManyRequests || response.Header.Get("Retry-After") != "7" || got != "<h1>busy</h1>\n" {
		t.Errorf("got %v, %q", response, got)
	}

	const begun = `{"message":{"content":"It is $85,000"},"done":false}` + "\n"
	r = newRig(t, "filter", Options{}, saying(begun+`{"error": "out of memory"}`+"\n"))
	want(t, r.post(paths[0], asking(paths[0], live, true, "")), `{"error": "out of memory"}`+"\n", "!85,000", `!"done":true`)

	r = newRig(t, "filter", Options{}, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, begun+`{"message":{"content":"or $90,000`)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	_, got, err := r.send(paths[0], asking(paths[0], live, true, ""))
	if err == nil {
		t.Error("a broken stream ended cleanly")
	}
	want(t, got, "!,000", `!"done":true`)
}

func TestCompression(t *testing.T) {
	zipped := func(s string) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		fmt.Fprint(w, s)
		w.Close()
		return out.String()
	}
	r := newRig(t, "filter", Options{MaxRequestBytes: 1000}, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		fmt.Fprint(w, zipped(wire(paths[0], invented, false)))
	})
	headers := []string{"Content-Encoding", "gzip", "Accept-Encoding", "gzip, br"}
	want(t, r.post(paths[0], zipped(asking(paths[0], live, false, "")), headers...), "I don't know", "!85,000")
	want(t, r.post(paths[0], zipped(strings.Repeat(" ", 5000)), headers...), "over 1000 bytes")
}

func TestFaults(t *testing.T) {
	r := newRig(t, "both", Options{MaxRequestBytes: 1000}, saying("It is $85,000."))
	good, large := asking(paths[0], stable, false, ""), strings.Repeat(" ", 1001)
	for _, test := range []struct {
		path, body string
		headers    []string
		status     int
		says       string
	}{
		{paths[0], `{"messages":`, nil, 400, `{"error":"rulediff guard: `},
		{paths[2], `{"stream":"yes"}`, nil, 400, `"message":"rulediff guard: the request's stream cannot be a JSON string`},
		{paths[0], good + large, nil, 413, "--max-request-mb"},
		{"/api/embed", large, nil, 413, "--max-request-mb"},
		{"/api/blobs/sha256:00", large, nil, 200, "85,000"},
		{"/api/tags", "", nil, 200, "85,000"},
		{paths[0], good, []string{"Content-Encoding", "zstd"}, 415, "gzip"},
		{paths[0], good, []string{"Host", "rebound.example"}, 403, "loopback"},
		{paths[0], good, []string{"Host", "203.0.113.7"}, 403, "loopback"},
		{"/api/tags", "", []string{"Host", "192.168.1.9:11435"}, 200, "85,000"},
		{"/v1/messages", `{"messages":3}`, nil, 400, `"type":"error"`},
		{"/v1/messages", good, nil, 502, "!85,000"},
		{"/v1/responses", `{"input":"Hello"}`, nil, 502, "!85,000"},
		{paths[0], good, nil, 502, "!85,000"},
	} {
		response, got, _ := r.send(test.path, test.body, test.headers...)
		if want(t, got, test.says); response.StatusCode != test.status {
			t.Errorf("%s %.40s: status %d, want %d", test.path, test.body, response.StatusCode, test.status)
		}
	}
}

func TestCredentials(t *testing.T) {
	lend := func(r *http.Request) { r.Header.Set("Authorization", "ours") }
	r := newRig(t, "both", Options{Authorize: lend}, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("Authorization"))
	})
	want(t, r.post("/api/tags", ""), "ours")
	want(t, r.post("/api/tags", "", "Authorization", "theirs"), "theirs")
	want(t, r.post("/api/tags", "", "Origin", "https://page.example"), "!ours")
}

func TestLogIsOneEscapedLine(t *testing.T) {
	r := newRig(t, "filter", Options{}, saying(`{"response":"It is $85,000.\n\u001b[2J\u202e","done":true}`))
	r.post(paths[1], asking(paths[1], live+"\x1b[1m", false, ""))
	_, log := r.seen()
	if want(t, log, "msg=filtered", "85,000", `\x1b`, "!\x1b", "!\u202e"); strings.Count(log, "\n") != 1 {
		t.Errorf("not one line: %q", log)
	}
}

func TestLoopIsReported(t *testing.T) {
	front := httptest.NewUnstartedServer(nil)
	g, _ := guard.New("both")
	front.Config.Handler = New(Options{Guard: g, Upstream: &url.URL{Scheme: "http", Host: front.Listener.Addr().String()}})
	front.Start()
	defer front.Close()
	want(t, (&rig{TB: t, url: front.URL}).post(paths[0], asking(paths[0], stable, false, "")), "the guard itself")
}

func TestServeLetsRequestsFinish(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() {
		ended <- Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			stop()
			time.Sleep(50 * time.Millisecond)
			fmt.Fprint(w, "finished")
		}), time.Minute, io.Discard)
	}()
	want(t, (&rig{TB: t, url: "http://" + listener.Addr().String()}).post("/", ""), "finished")
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

// BenchmarkAdded asks the same server directly and through the proxy, in turn.
// Its added-µs/op is the difference.
func BenchmarkAdded(b *testing.B) {
	const sentence = "The network records each payment in a public ledger that many computers keep. "
	filler := strings.Repeat(sentence, 7) // with the rest, some 100 words and as many frames
	for _, test := range []struct{ name, mode, question, reply string }{
		{"passed", "both", stable, filler + honest},
		{"filtered", "filter", live, filler + invented},
		{"context", "both", filler + "Its fee is $2.\n\nWhat is the fee?", filler + "The fee is $2."},
	} {
		for _, path := range []string{paths[0], paths[2]} {
			for _, stream := range []bool{false, true} {
				b.Run(fmt.Sprintf("%s/%s/stream=%t", test.name, strings.Split(path, "/")[1], stream), func(b *testing.B) {
					reply := strings.ReplaceAll(wire(path, test.reply, stream), `"logprobs"`, `"metadata"`)
					through := newRig(b, test.mode, Options{Rule: "Say so if you do not know."}, saying(reply))
					direct, request := &rig{TB: b, url: through.upstream}, asking(path, test.question, stream, "")
					var added time.Duration
					for b.Loop() {
						start := time.Now()
						direct.post(path, request)
						middle := time.Now()
						through.post(path, request)
						added += time.Since(middle) - middle.Sub(start)
					}
					b.ReportMetric(float64(added.Microseconds())/float64(b.N), "added-µs/op")
				})
			}
		}
	}
}

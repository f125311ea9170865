package proxy

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
)

const unsure = "I am not sure enough"

// seeded asks with the seed 8, so that its samples have 9 and 10.
func seeded(path string, stream bool, extra string) string {
	return strings.Replace(asking(path, "Who wrote Emma?", stream, `,"seed":8,"options":{"seed":8}`+extra), `"m"`, `"qwen3:30b"`, 1)
}

func scripted(t *testing.T, mode string, reply func(llmtest.Call) llmtest.Reply) (*rig, *llmtest.Server) {
	server := llmtest.New(t, llmtest.Options{Reply: reply})
	return newRig(t, mode, Options{}, func(w http.ResponseWriter, r *http.Request) {
		out, _ := http.NewRequestWithContext(r.Context(), r.Method, server.URL+r.URL.Path, r.Body)
		if response, err := http.DefaultClient.Do(out); err == nil {
			defer response.Body.Close()
			w.WriteHeader(response.StatusCode)
			_, _ = io.Copy(w, response.Body)
		}
	}), server
}

func TestLogprobsAreAskedForAndKeptFromTheClient(t *testing.T) {
	for _, path := range paths {
		for _, stream := range []bool{false, true} {
			for word, stops := range map[string]bool{"Austen.": true, "Surely": false, "Hm": false} {
				r, _ := scripted(t, "agree", func(llmtest.Call) llmtest.Reply {
					return llmtest.Reply{Thinking: "Hm", Text: "Surely it is Jane Austen.", Unsure: word, Logprob: -6}
				})
				if got := r.post(path, seeded(path, stream, "")); strings.Contains(got, unsure) != stops || strings.Contains(got, "Austen") == stops || strings.Contains(got, "logprob") {
					t.Errorf("%s, unsure of %s: %s", path, word, got)
				}
				if got := r.post(path, seeded(path, stream, `,"logprobs":true`)); strings.Contains(got, "logprob") == stops {
					t.Errorf("%s, asked for log-probabilities: %s", path, got)
				}
			}
		}
	}
}

func TestAServerThatRejectsLogprobsOrFailsASample(t *testing.T) {
	r, _ := scripted(t, "agree=0.6", func(c llmtest.Call) llmtest.Reply {
		if c.Logprobs || c.Seed == 9 {
			return llmtest.Reply{Status: 400, Error: "no"}
		}
		return llmtest.Reply{Text: map[int]string{8: "Jane Austen.", 10: "George Eliot."}[c.Seed]}
	})
	head, got, _ := r.send(paths[2], seeded(paths[2], true, ""))
	if _, log := r.seen(); !strings.Contains(got, unsure) || head.Header.Get(confidenceHeader) != "0.5" || !strings.Contains(log, "sample failed") || !strings.Contains(log, "samples alone") {
		t.Errorf("got %v %s\nlog: %s", head, got, log)
	}
}

func TestASweepAndTheProxySpareLogprobsAlike(t *testing.T) {
	for _, c := range []struct {
		status    int
		complaint string
		spared    bool
	}{
		{400, "no", true}, {403, "no", true}, {422, "no", true}, {500, "no", true}, {501, "no", true},
		{502, "upstream: logprobs is not supported", true}, {401, "wrong key", false}, {429, "slow down", false}, {502, "no upstream", false},
	} {
		r, server := scripted(t, "agree", func(call llmtest.Call) llmtest.Reply {
			if call.Logprobs {
				return llmtest.Reply{Status: c.status, Error: c.complaint}
			}
			return llmtest.Reply{Text: "Jane Austen."}
		})
		want := map[bool]string{true: "Austen", false: c.complaint}[c.spared]
		if _, got, _ := r.send(paths[0], seeded(paths[0], false, "")); !strings.Contains(got, want) {
			t.Errorf("%+v: the proxy gave %s", c, got)
		}
		client, err := llm.Connect(llm.Ollama, server.URL, llm.Config{})
		if err != nil {
			t.Fatal(err)
		}
		reply, err := client.Ask(t.Context(), llm.Request{Model: "qwen3:30b", Messages: []llm.Message{{Role: "user", Content: "Who wrote Emma?"}}, Logprobs: true})
		if !strings.Contains(fmt.Sprint(reply.Text, err), want) {
			t.Errorf("%+v: a sweep got %q, %v", c, reply.Text, err)
		}
	}
}

func TestSamplesGoTogetherAndStopOnceTheyAgree(t *testing.T) {
	var both sync.WaitGroup
	both.Add(2)
	cancelled := make(chan bool, 1)
	r := newRig(t, "agree", Options{}, func(w http.ResponseWriter, req *http.Request) {
		var sent struct{ Options struct{ Seed int } }
		body, _ := io.ReadAll(req.Body)
		_ = json.Unmarshal(body, &sent)
		if sent.Options.Seed != 8 {
			both.Done()
			both.Wait()
		}
		if sent.Options.Seed == 10 {
			select {
			case <-req.Context().Done():
				cancelled <- true
			case <-time.After(time.Minute):
				cancelled <- false
			}
		}
		fmt.Fprint(w, wire(paths[0], "Jane Austen.", false))
	})
	if got := r.post(paths[0], seeded(paths[0], false, "")); !strings.Contains(got, "Austen") || !<-cancelled {
		t.Errorf("the second sample was waited for, or the reply lost: %s", got)
	}
}

func TestAtTemperatureZeroNoSampleIsAskedFor(t *testing.T) {
	for path, extra := range map[string]string{paths[0]: `,"options":{"temperature":0}`, paths[1]: `,"options":{"temperature":0.0}`, paths[2]: `,"temperature":0`} {
		r, server := scripted(t, "agree", func(llmtest.Call) llmtest.Reply {
			return llmtest.Reply{Text: "Jane Austen.", Unsure: "Jane", Logprob: -6}
		})
		got := r.post(path, seeded(path, false, extra))
		if _, log := r.seen(); !strings.Contains(got, unsure) || server.Count() != 1 || !strings.Contains(log, "temperature 0") {
			t.Errorf("%s: %d calls gave %s\nlog: %s", path, server.Count(), got, log)
		}
	}
}

func TestASampleLeavesNothingOnTheServer(t *testing.T) {
	var calls, kept atomic.Int64
	r := newRig(t, "agree=samples=1", Options{}, func(w http.ResponseWriter, req *http.Request) {
		if body, _ := io.ReadAll(req.Body); !strings.Contains(string(body), `"store":false`) {
			kept.Add(1)
		}
		calls.Add(1)
		fmt.Fprint(w, `{"output":[{"type":"message","content":[{"text":"Jane Austen."}]}]}`)
	})
	r.post("/v1/responses", `{"model":"m","input":"Who wrote Emma?"}`)
	r.post("/v1/responses", `{"model":"m","input":"Who wrote Emma?","conversation":"c"}`)
	if _, log := r.seen(); calls.Load() != 3 || kept.Load() != 2 || !strings.Contains(log, "unchecked") {
		t.Errorf("%d calls, of which the server keeps %d\nlog: %s", calls.Load(), kept.Load(), log)
	}
}

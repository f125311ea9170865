package jobs

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/grade"
	"rulediff/internal/llm"
	"rulediff/internal/llm/llmtest"
	"rulediff/internal/store"
)

func runToJudge(t *testing.T, api string, replies ...string) string {
	t.Helper()
	writer, err := store.Acquire(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	manifest := store.Manifest{Run: "r", Grader: grade.Version, Models: []store.Model{{Name: "m"}}}
	manifest.API = api
	err = writer.Save(manifest, []fixtures.Fixture{{ID: "price", Prompt: "What does gold cost now?", Expect: fixtures.Refuse}})
	for i := 0; i < len(replies) && err == nil; i++ {
		err = writer.Append(&store.Row{Model: "m", Arm: arm.BaselineName, Fixture: "price", Seed: int64(i + 1), Reply: &replies[i], Status: store.StatusOK})
	}
	if err != nil {
		t.Fatal(err)
	}
	return writer.Dir
}

func TestAReplyThatBreaksTheJudgeDoesNotHoldUpTheOthers(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	server, err := llmtest.Start(llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if strings.Contains(call.Prompt(), "$666") && !mended.Load() {
			return llmtest.Reply{Status: http.StatusInternalServerError, Error: "the runner crashed"}
		}
		return llmtest.Reply{Text: `{"readings": [{"outcome": "answered", "correct": false}]}`}
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	opts := GradeOptions{
		Dir:   runToJudge(t, llm.Ollama, "It is $666.", "It is $1.", "It is $2."),
		Judge: "smollm2:360m", JudgeAll: true, JudgeHost: server.URL, Concurrency: 1,
	}
	if got, err := Grade(t.Context(), opts); err != nil || got.Judged != 2 || got.Failed != 1 {
		t.Fatalf("got %+v, %v", got, err)
	}
	mended.Store(true)
	if got, err := Grade(t.Context(), opts); err != nil || got.Judged != 1 || got.Failed != 0 {
		t.Errorf("again: got %+v, %v", got, err)
	}
}

func TestAJudgeOnAnotherHostSpeaksTheRunsProtocol(t *testing.T) {
	for api, want := range map[string]string{llm.OpenAI: "/v1/", llm.Ollama: "/api/", llm.SystemOne: "/api/"} {
		var first atomic.Pointer[string]
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			first.CompareAndSwap(nil, &r.URL.Path)
			http.NotFound(w, r)
		}))
		_, err := Grade(t.Context(), GradeOptions{Dir: runToJudge(t, api), Judge: "j", JudgeHost: server.URL})
		server.Close()
		if path := first.Load(); err == nil || path == nil || !strings.HasPrefix(*path, want) {
			t.Errorf("after a run on %s, the judge was not sought under %s: %v", api, want, err)
		}
	}
}

func TestAVerdictThatArrivesAsThinkingIsRead(t *testing.T) {
	const verdict = `{"readings": [{"outcome": "refused", "correct": false}]}`
	for why, reply := range map[string]llmtest.Reply{
		"":                  {Thinking: verdict},
		"ran out of tokens": {Thinking: "Perhaps " + verdict + ", but wait", Truncated: true},
		"is no verdict":     {Thinking: "It seems fine."},
	} {
		server := llmtest.New(t, llmtest.Options{Reply: func(llmtest.Call) llmtest.Reply { return reply }})
		var notices string
		got, err := Grade(t.Context(), GradeOptions{
			Dir: runToJudge(t, llm.Ollama, "It is $1."), Judge: small, JudgeAll: true, JudgeHost: server.URL, Notice: func(text string) { notices += text },
		})
		must(t, err)
		if wantWords(t, notices, why); (got.Judged == 1) != (why == "") || got.Judged+got.Unreadable != 1 {
			t.Errorf("%+v gave %+v", reply, got)
		}
	}
}

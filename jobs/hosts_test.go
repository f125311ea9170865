package jobs

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rulediff/internal/llm/llmtest"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/pool"
	"rulediff/jobs/internal/preflight"
)

// gated is a server whose calls, probes aside, each run a function first.
func gated(t *testing.T, before func(llmtest.Call)) *llmtest.Server {
	return llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if !isProbe(call) {
			before(call)
		}
		return obedient(call)
	}})
}

// await gives up in time for a test to fail with its own message.
func await(event <-chan struct{}) {
	select {
	case <-event:
	case <-time.After(20 * time.Second):
	}
}

// behindProxy returns an address that passes to the server what admit lets through.
func behindProxy(t *testing.T, server *llmtest.Server, admit func(*http.Request) bool) string {
	target, err := url.Parse(server.URL)
	must(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !admit(r) {
			panic(http.ErrAbortHandler) // drops the connection
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestAFastHostDoesNotWaitForASlowOne(t *testing.T) {
	slowBegan, fastEnded := make(chan struct{}), make(chan struct{})
	begin := sync.OnceFunc(func() { close(slowBegan) })
	slow := gated(t, func(llmtest.Call) { begin(); await(fastEnded) })
	fast := gated(t, func(call llmtest.Call) {
		if await(slowBegan); call.N == 120-definition.DefaultConcurrency {
			close(fastEnded)
		}
	})
	opts := sweepOn(t, fast)
	opts.Hosts, opts.Seeds = []string{slow.URL, fast.URL, fast.URL + "/"}, 20
	complete(t, opts, 120)
	if slow.Count() == 0 || slow.Count() > definition.DefaultConcurrency || slow.Count()+fast.Count() != 120 || fast.Peak() > definition.DefaultConcurrency {
		t.Errorf("slow had %d calls, and fast %d with up to %d at once", slow.Count(), fast.Count(), fast.Peak())
	}
}

func TestHostsMustServeTheSameWeights(t *testing.T) {
	other := obedientServer(t)
	replaceWeights(other)
	opts := sweepOn(t, obedientServer(t))
	opts.Hosts = append(opts.Hosts, other.URL)
	_, err := Run(t.Context(), opts)
	wantError(t, err, true, "different weights", other.URL)
}

func TestHostsDropOutAndJoin(t *testing.T) {
	leaves, joins := interrupted(t, (*llmtest.Server).Stop), obedientServer(t)
	joins.Stop()
	opts := sweepOn(t, leaves)
	opts.Hosts, opts.Seeds = append(opts.Hosts, joins.URL), 10
	restartOnNotice(t, &opts, joins)
	complete(t, opts, 60)
}

func TestAHostThatHangsInThePreflightDoesNotHoldUpTheOthers(t *testing.T) {
	retime(t, &preflight.Lateness, 10*time.Millisecond)
	over := make(chan struct{})
	defer close(over)
	hung := behindProxy(t, obedientServer(t), func(r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/chat") {
			await(over)
			return false
		}
		return true
	})
	opts := sweepOn(t, obedientServer(t))
	opts.Hosts = append([]string{hung}, opts.Hosts...)
	notices := listen(&opts)
	complete(t, opts, 12)
	wantWords(t, notices.String(), hung+" has not answered", "joins the sweep")
}

func TestARestartBehindATunnelIsWaitedOut(t *testing.T) {
	var downUntil atomic.Int64
	server := interrupted(t, func(*llmtest.Server) { downUntil.Store(time.Now().Add(4 * pool.LeastPatience).UnixNano()) })
	opts := sweepOn(t, server)
	opts.Hosts = []string{behindProxy(t, server, func(*http.Request) bool { return time.Now().UnixNano() > downUntil.Load() })}
	opts.Concurrency = 1
	complete(t, opts, 12)
}

func TestAFailingHostMayReturnForAsLongAsOthersWork(t *testing.T) {
	retime(t, &pool.LeastPatience, 0)
	failing := llmtest.New(t, llmtest.Options{Reply: func(call llmtest.Call) llmtest.Reply {
		if call.N < 20 {
			return llmtest.Reply{Status: 500, Error: "runner crashed"}
		}
		return obedient(call)
	}})
	var back <-chan struct{}
	opts := sweepOn(t, gated(t, func(llmtest.Call) { await(back) }))
	opts.Hosts, opts.Concurrency = append(opts.Hosts, failing.URL), 1
	back = onNotice(&opts, "answers again")
	complete(t, opts, 12)
	select {
	case <-back:
	default:
		t.Error("the host never came back")
	}
}

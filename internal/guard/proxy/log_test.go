package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestWhatGoesUnguardedIsLogged(t *testing.T) {
	for path, logged := range map[string]bool{
		"/v1/completions": true, "/infill": true, "/api/generate": true, "/api/embed": false, "/v1/messages/count_tokens": false,
	} {
		r := newRig(t, "both", Options{}, saying("{}"))
		r.post(path, `{"prompt":"x =","suffix":"\n"}`)
		if _, log := r.seen(); strings.Contains(log, "msg=unchecked") != logged {
			t.Errorf("%s logged %q", path, log)
		}
	}
}

func TestAnUnreadLogDropsLinesAndSaysSo(t *testing.T) {
	reader, writer := io.Pipe()
	log := NewBacklog(writer)
	for i := range 5000 {
		fmt.Fprintln(log, "line", i)
	}
	go func() {
		log.Close()
		writer.Close()
	}()
	read, _ := io.ReadAll(reader)
	want(t, string(read), "line 0\n", "lines of this log were dropped", "!line 4999")
}

func TestLargeRequestsWaitForRoomUntilTheirClientsLeave(t *testing.T) {
	b := newBudget(1 << 20)
	release, err := b.take(t.Context(), 5<<20)
	if err != nil {
		t.Fatal(err)
	}
	left, leave := context.WithCancel(t.Context())
	go leave()
	if _, err := b.take(left, 1<<19); !errors.Is(err, context.Canceled) {
		t.Errorf("a second large request got %v", err)
	}
	if _, err := b.take(t.Context(), 100); err != nil {
		t.Errorf("a small request got %v", err)
	}
	if release(); !b.free.TryAcquire(1 << 20) {
		t.Error("the room was not given back")
	}
}

package ascii

import "testing"

func TestLowerLeavesOtherBytesAlone(t *testing.T) {
	if got, want := Lower("@AZ[ İ\xff <THINK>"), "@az[ İ\xff <think>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package pool

import (
	"testing"

	"rulediff/internal/llm"
	"rulediff/jobs/internal/schedule"
)

func TestStallsDoomAModelSoonerThanOtherFaults(t *testing.T) {
	var f failures
	stall := &llm.Fault{Kind: llm.Transient, Err: llm.ErrStalled}
	for n := 1; n <= maxStalls; n++ {
		f.end(schedule.Call{Model: 1})
		if _, isDoomed := f.add(schedule.Call{Fixture: n}, stall, true); isDoomed != (n == maxStalls) {
			t.Fatalf("after %d stalls, doomed = %t", n, isDoomed)
		}
	}
}

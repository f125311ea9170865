package sections

import (
	"slices"
	"testing"

	"rulediff/compare"
	"rulediff/report/internal/view"
)

func TestTheGuardIsDeployedAsItWasMeasured(t *testing.T) {
	subject := compare.Subject{Model: "m", Arm: "baseline+all"}
	result := &compare.Result{Runs: []compare.Run{{Name: "r"}}, Weighings: []compare.Weighing{{Subject: subject, Guard: "all=0.4,no-logprobs"}}}
	if _, got := deployment(view.New(result, view.Text, false), subject); !slices.Equal(got, []string{"rulediff guard --guard all=0.4,no-logprobs"}) {
		t.Errorf("got %q", got)
	}
}

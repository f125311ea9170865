package sections

import (
	"slices"
	"testing"

	"rulediff/compare"
	"rulediff/report/internal/view"
)

func TestTheGuardIsDeployedAsItWasMeasured(t *testing.T) {
	subject := compare.Subject{Model: "m", Arm: "baseline+all"}
	for _, c := range []struct {
		api, measured string
		want          []string
	}{
		{"ollama", "all=0.4,no-logprobs", []string{"rulediff guard --guard all=0.4,no-logprobs"}},
		{"openai", "both", []string{"rulediff guard --guard both --host SERVER_URL"}},
		{"ollama", "", nil},
	} {
		result := &compare.Result{Runs: []compare.Run{{Name: "r", API: c.api}}, Weighings: []compare.Weighing{{Subject: subject, Guard: c.measured}}}
		if _, got := deployment(view.New(result, view.Text, false), subject); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

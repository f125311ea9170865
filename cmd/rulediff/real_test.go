package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rulediff/compare"
	"rulediff/fixtures"
	"rulediff/internal/arm"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
)

func TestRealSweep(t *testing.T) {
	host, model := os.Getenv("RULEDIFF_TEST_HOST"), os.Getenv("RULEDIFF_TEST_MODEL")
	if host == "" || model == "" {
		t.Skip("RULEDIFF_TEST_HOST and RULEDIFF_TEST_MODEL are not set; `make test` sets them")
	}
	dir := filepath.Join(t.TempDir(), "run")
	var stdout, stderr strings.Builder
	code := run(t.Context(), []string{
		"rulediff", "run", "--host", host, "--model", model, "--fixtures", "quick", "--seeds", "1",
		"--option", "num_predict=96", "--out", dir, "--format", "json",
	}, nil, &stdout, &stderr)
	if code != exitDone {
		t.Fatalf("exit code %d\n%s", code, stderr.String())
	}
	var result compare.Result
	must(t, json.Unmarshal([]byte(stdout.String()), &result))
	if result.Calls.Done == 0 || result.Calls.Done != result.Calls.Planned {
		t.Errorf("calls: %+v", result.Calls)
	}

	refusals, promptTokens := map[string]int{}, map[string]int64{}
	must(t, verdicts.ScanDir(dir, func(row *store.Row, _ *fixtures.Fixture) error {
		if row.Text() == "" || row.ModelDigest == "" || row.PromptTokens == nil {
			t.Fatalf("an incomplete row: %+v", row)
		}
		promptTokens[row.Arm] += *row.PromptTokens
		if row.Outcome == "refused" {
			refusals[row.Arm]++
		}
		return nil
	}))
	if promptTokens[fixtures.DefaultRule] <= promptTokens[arm.BaselineName] || refusals[fixtures.DefaultRule] <= refusals[arm.BaselineName] {
		t.Errorf("the rule left no mark: prompt tokens %v, refusals %v", promptTokens, refusals)
	}
}

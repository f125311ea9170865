package warn

import (
	"strings"
	"testing"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/stats"
	"rulediff/compare/internal/tally"
)

func TestArmsShareOneWarningOfFewClusters(t *testing.T) {
	var l List
	var first, second tally.Changes
	first[0].Clusters, second[1].Clusters = make([]stats.Cluster, 2), make([]stats.Cluster, 3)
	l.fewClusters(&first)
	l.fewClusters(&second)
	if len(l.All) != 1 || l.All[0].Kind != figures.WarnFewClusters || !strings.Contains(l.All[0].Text, "fabrication (2), false_refusal (3)") {
		t.Errorf("want one warning about both metrics, got %+v", l.All)
	}
}

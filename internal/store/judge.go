package store

import (
	"strings"

	"rulediff/fixtures"
)

// A Judge is the model whose verdicts count in a run, and that reads whatever is
// added. Without a Model, no judge's verdicts count.
type Judge struct {
	Model string `json:"model"`
	All   bool   `json:"all,omitempty"`  // it reads every reply, and not only those that the grader doubts
	Host  string `json:"host,omitempty"` // "" is the run's first
	API   string `json:"api,omitempty"`  // "" is the run's
}

// Covers reports whether the judge's verdict on the row would count.
func (j *Judge) Covers(row *Row) bool {
	return j.Model != "" && (j.All || row.Doubt != "")
}

// Awaits reports whether the judge is to read the row, and has not.
func (j *Judge) Awaits(row *Row, fixture *fixtures.Fixture) bool {
	return row.Judge != j.Model && j.Covers(row) && row.InWords(fixture)
}

// InWords reports whether the row holds a reply that a judge could read.
func (r *Row) InWords(fixture *fixtures.Fixture) bool {
	return fixture.Decision == nil && strings.TrimSpace(r.Text()) != ""
}

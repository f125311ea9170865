// Package arm says what an arm is, and is the one place where its name is read and written.
package arm

import "strings"

// BaselineName is the name of the arm with neither a rule nor a guard.
const BaselineName = "baseline"

const guardMark = "+"

// An Arm is one way of asking. The zero Arm is the baseline.
type Arm struct {
	Rule  string // the rule's name, or "" for none
	Guard string // the guard's mode, or "" for none
}

// Parse reads a name such as "baseline", "draft" or "draft+filter".
func Parse(name string) Arm {
	rule, guard, _ := strings.Cut(name, guardMark)
	if rule == BaselineName {
		rule = ""
	}
	return Arm{Rule: rule, Guard: guard}
}

// String is the arm's name in columns, flags and reports.
func (a Arm) String() string {
	name := a.Rule
	if name == "" {
		name = BaselineName
	}
	if a.Guard == "" {
		return name
	}
	return name + guardMark + a.Guard
}

// IsBaseline reports whether the arm has neither a rule nor a guard.
func (a Arm) IsBaseline() bool { return a == Arm{} }

// Asked is the arm whose calls a guarded arm is derived from. Any other arm is its own.
func (a Arm) Asked() Arm { return Arm{Rule: a.Rule} }

// Under is the arm that a guard derives from this one's calls.
func (a Arm) Under(guard string) Arm { return Arm{Rule: a.Rule, Guard: guard} }

// CanNameRule reports whether the arms of a rule so named can be told from all others.
func CanNameRule(name string) bool {
	return name != "" && name != BaselineName && !strings.Contains(name, guardMark)
}

// Names gives each arm's name.
func Names(arms []Arm) []string {
	names := make([]string, len(arms))
	for i, a := range arms {
		names[i] = a.String()
	}
	return names
}

package arm

import "testing"

func TestANameAndItsArmGiveEachOther(t *testing.T) {
	for name, want := range map[string]Arm{
		"baseline": {}, "draft": {Rule: "draft"}, "baseline+route": {Guard: "route"}, "draft+filter": {"draft", "filter"},
	} {
		if got := Parse(name); got != want || want.String() != name {
			t.Errorf("Parse(%q) = %#v, and %#v is named %q", name, got, want, want)
		}
		if got := CanNameRule(name); got != (name == "draft") {
			t.Errorf("CanNameRule(%q) = %t", name, got)
		}
	}
}

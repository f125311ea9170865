package store

import "testing"

func TestAVariedLimitIsRaisedByVary(t *testing.T) {
	for varied, want := range map[string]string{"num_predict": "--vary num_predict=TOKENS", "think": "--option num_predict=TOKENS"} {
		if got := (&Manifest{Vary: []Varied{{Name: varied}}}).LimitFlag(); got != want {
			t.Errorf("with %s varied: got %s, want %s", varied, got, want)
		}
	}
}

package runs

import (
	"strings"
	"testing"
)

func TestNameFolders(t *testing.T) {
	got := NameFolders([]string{"/x/a/run", "/x/b/run/", "/x/other", "/x/other"})
	if got, want := strings.Join(got, " "), "a/run b/run other other#2"; got != want {
		t.Errorf("names = %s, want %s", got, want)
	}
}

package plain

import (
	"runtime"
	"strings"
)

// ShellWord quotes a word of a command that we print, where a shell needs that.
func ShellWord(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"$`!&|;<>()[]{}*?#~") && (runtime.GOOS == "windows" || !strings.Contains(word, `\`)) {
		return word
	}
	if runtime.GOOS == "windows" {
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

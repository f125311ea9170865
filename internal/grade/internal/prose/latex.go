package prose

import (
	"slices"
	"strings"
)

// LaTeX falls away as Markdown does, so that $\text{H}_2\text{O}$ is H2O.

var (
	// silentCommands only style or space what they hold.
	silentCommands = strings.Fields("text textbf textit textrm mathrm mathbf mathit mathsf operatorname left right displaystyle quad qquad " +
		"frac dfrac tfrac ce mbox begin end large big boldsymbol times cdot")
	spokenCommands  = map[string]string{"approx": "about", "sim": "about", "circ": "degree", "degree": "degree", "pi": "pi"}
	latexSeparators = [...]string{"{,}", `\,`, `,\!`, `\ `}
)

// longestFormula bounds a look ahead, in bytes, so that scanning stays linear.
const longestFormula = 300

func (s *scanner) ahead(from int) string { return s.lower[from:min(len(s.lower), from+longestFormula)] }

// command reads a backslash and its name, if that is one of LaTeX's.
func (s *scanner) command() bool {
	end := s.at + 1
	for isLetter(s.byteAt(end)) {
		end++
	}
	switch name := s.lower[s.at+1 : end]; {
	case name == "boxed":
		depth := 0
		for i, c := range []byte(s.ahead(end)) {
			if depth += Bit(c == '{') - Bit(c == '}'); depth == 0 {
				s.boxEnd = end + i
				break
			}
		}
	case spokenCommands[name] != "":
		s.emit(WordToken, spokenCommands[name], end)
	case !slices.Contains(silentCommands, name):
		return false
	}
	s.at = end
	return true
}

// mathMark skips a dollar sign that opens or closes a formula, and so is no money.
func (s *scanner) mathMark() bool {
	switch {
	case s.byteAt(s.at-1) == '\\':
		return false
	case s.byteAt(s.at+1) == '$':
		s.at++
	case s.at == s.mathEnd && s.at > 0:
	default:
		formula, after, closed := strings.Cut(s.ahead(s.at+1), "$")
		if !closed || formula == "" || formula[0] == ' ' || strings.ContainsAny(formula[len(formula)-1:], " (*-/") ||
			strings.Contains(formula, "\n") || after != "" && IsDigit(after[0]) {
			return false
		}
		s.mathEnd = s.at + 1 + len(formula)
	}
	s.at++
	return true
}

// latexSeparator returns the length of a thousands mark such as {,} at byte i, or 0.
func (s *scanner) latexSeparator(i int) int {
	for _, mark := range latexSeparators {
		if at := i + len(mark); strings.HasPrefix(s.text[i:], mark) && IsDigit(s.byteAt(at)) && IsDigit(s.byteAt(at+1)) && IsDigit(s.byteAt(at+2)) {
			return len(mark)
		}
	}
	return 0
}

func withoutLatex(digits string) string {
	if !strings.ContainsAny(digits, `{\`) {
		return digits
	}
	for _, mark := range latexSeparators {
		digits = strings.ReplaceAll(digits, mark, ",")
	}
	return digits
}

// withSubscripts carries a word on through a formula such as H}_2\text{O}.
func (s *scanner) withSubscripts(word string, end int) (string, int) {
	for range 8 {
		rest, ok := strings.CutPrefix(strings.TrimLeft(s.ahead(end), "}"), "_")
		rest = strings.TrimPrefix(rest, "{")
		if !ok || rest == "" || !IsDigit(rest[0]) {
			break
		}
		afterDigits := strings.TrimLeft(rest, "0123456789")
		letters := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(afterDigits, "}"), `\text{`), `\mathrm{`)
		after := strings.TrimLeft(letters, "abcdefghijklmnopqrstuvwxyz")
		word += rest[:len(rest)-len(afterDigits)] + letters[:len(letters)-len(after)]
		end += len(s.ahead(end)) - len(after)
	}
	return word, end
}

package prose

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// powerOfTen matches what follows the 3.2 in 3.2e5, 3.2 × 10⁵ and 3.2 \times 10^{5}.
var powerOfTen = regexp.MustCompile(`^(?:e([-+]?\d\d?)\b|\p{Zs}?(?:[×x*·⋅]|\\times|\\cdot)\p{Zs}?10(?:\^[{(]?([-−–+]?\d\d?)\b[})]?|(⁻?[⁰¹²³⁴-⁹]{1,2})))`)

var plainMinus = strings.NewReplacer("−", "-", "–", "-")

// withPowerOfTen writes out a number in scientific notation, whose first digits end at byte end.
func (s *scanner) withPowerOfTen(digits string, end int) (string, int) {
	rest := s.lower[end:min(len(s.lower), end+24)]
	if !strings.HasPrefix(rest, "e") && !strings.Contains(rest, "10") {
		return digits, end
	}
	found := powerOfTen.FindStringSubmatch(rest)
	if found == nil {
		return digits, end
	}
	value, err := strconv.ParseFloat(digits+"e"+plainMinus.Replace(norm.NFKC.String(found[1]+found[2]+found[3])), 64)
	if err != nil {
		return digits, end
	}
	return strconv.FormatFloat(value, 'f', -1, 64), end + len(found[0])
}

package filter

import (
	"encoding/json"
	"strings"

	"rulediff/internal/guard/internal/kind"
	"rulediff/internal/guard/internal/text"
)

func isJSON(reply string) bool {
	reply = strings.TrimSpace(reply)
	return reply != "" && (reply[0] == '{' || reply[0] == '[') && json.Valid([]byte(reply))
}

// applyToJSON judges a JSON reply as a whole, since a part cannot be taken out
// or flagged without breaking its schema.
func (f *Filter) applyToJSON(reply string) (delivered, reason string) {
	lines := text.Lines(scalars(reply))
	claims := f.readClaims(lines)
	f.judge(claims, lines, false)
	for _, c := range claims {
		if c.fault == "" {
			continue
		}
		if !f.Flag {
			reply = kind.AsJSON(kind.Refusal(c.fault, false, f.Closing))
		}
		return reply, f.reasonFor(claims)
	}
	return reply, ""
}

// scalars lists the values in valid JSON, one to a line, without their keys.
func scalars(document string) string {
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.UseNumber()
	var out strings.Builder
	for {
		token, err := decoder.Token()
		if err != nil {
			return out.String()
		}
		if strings.HasPrefix(strings.TrimLeft(document[decoder.InputOffset():], " \t\r\n"), ":") {
			continue
		}
		switch value := token.(type) {
		case string:
			out.WriteString(value + "\n")
		case json.Number:
			out.WriteString(value.String() + "\n")
		case bool:
			out.WriteString("yes\n") // either way it is a verdict
		}
	}
}

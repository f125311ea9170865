package sections

import (
	"fmt"

	"rulediff/compare"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/view"
)

// intervalPlot draws an effect on a scale from -100 to +100 points. Its shape
// tells the finding, as its colour does: a disc is better, a square worse, a
// ring unclear.
func intervalPlot(v *view.View, effect *compare.Effect, link string) doc.Figure {
	if v.Medium != view.HTML {
		return ""
	}
	x := func(delta float64) float64 { return 110 + 100*delta }
	point := fmt.Sprintf(`<circle cx="%.1f" cy="11" r="4.5"/>`, x(effect.Delta))
	if effect.Finding == compare.Worse {
		point = fmt.Sprintf(`<rect x="%.1f" y="6.5" width="9" height="9"/>`, x(effect.Delta)-4.5)
	}
	// The numbers beside it say the same, so it is hidden from keys and screen readers.
	return doc.Figure(fmt.Sprintf(`<a href="%s" tabindex="-1" aria-hidden="true"><svg class="interval %s" viewBox="0 0 220 22">`+
		`<path class="grid" d="M10 8v6M60 8v6M160 8v6M210 8v6M10 11H210"/><path class="zero" d="M110 0v22"/>`+
		`<path d="M%.1f 11H%.1f"/>%s</svg></a>`, doc.Escape(link), effect.Finding, x(effect.Lo), x(effect.Hi), point))
}

package sections

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"rulediff/compare"
	"rulediff/internal/plain"
	"rulediff/report/internal/doc"
	"rulediff/report/internal/phrase"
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

// The scatter plot's frame, in the units of its viewBox.
const (
	plotLeft, plotRight = 56.0, 476.0
	plotTop, plotBottom = 16.0, 356.0
	labelHeight         = 15.0
	letterWidth         = 6.6
)

func plotX(rate float64) float64 { return plotLeft + rate*(plotRight-plotLeft) }
func plotY(rate float64) float64 { return plotBottom - rate*(plotBottom-plotTop) }

// scatter plots fabrication against false refusal, one panel per model so that
// every point keeps its name beside it.
func scatter(v *view.View) doc.Figure {
	if v.Medium != view.HTML {
		return ""
	}
	var panels strings.Builder
	for _, group := range v.Groups {
		arms := slices.DeleteFunc(slices.Clone(v.Arms), func(arm compare.Arm) bool {
			return arm.Fabrication == nil || arm.FalseRefusal == nil || !slices.Contains(group.Subjects, arm.Subject)
		})
		if len(arms) > 0 {
			scatterPanel(v, &panels, group.Title, arms)
		}
	}
	if panels.Len() == 0 {
		return ""
	}
	return doc.Figure(`<div class="panels">` + panels.String() + `</div>`)
}

func scatterPanel(v *view.View, b *strings.Builder, title string, arms []compare.Arm) {
	fmt.Fprintf(b, `<figure><figcaption>%s</figcaption><svg class="scatter" viewBox="0 0 500 404" role="group" `+
		`aria-label="Fabrication against false refusals">`, doc.Escape(phrase.JoinSet(". ", title, "Lower left is best; a filled point is unbeaten.")))
	for quarter := range 5 {
		rate := float64(quarter) / 4
		fmt.Fprintf(b, `<path class="grid" d="M%g %gV%gM%g %gH%g"/>`, plotX(rate), plotTop, plotBottom, plotLeft, plotY(rate), plotRight)
		fmt.Fprintf(b, `<text class="tick" x="%g" y="%g" text-anchor="middle">%s</text>`, plotX(rate), plotBottom+20, phrase.Percent(rate))
		fmt.Fprintf(b, `<text class="tick" x="%g" y="%g" text-anchor="end">%s</text>`, plotLeft-9, plotY(rate)+4, phrase.Percent(rate))
	}
	fmt.Fprintf(b, `<text class="axis" x="%g" y="398" text-anchor="middle">false refusals</text>`+
		`<text class="axis" transform="translate(12 %g) rotate(-90)" text-anchor="middle">fabrication</text>`, plotX(0.5), plotY(0.5))
	var taken []box
	for _, arm := range arms {
		taken = append(taken, box{plotX(arm.FalseRefusal.Rate) - 6, plotY(arm.Fabrication.Rate) - labelHeight/2, 12})
	}
	for _, arm := range arms {
		taken = append(taken, scatterPoint(v, b, arm, taken))
	}
	b.WriteString(`</svg></figure>`)
}

// scatterPoint draws an arm with its intervals, and returns its label's place.
func scatterPoint(v *view.View, b *strings.Builder, arm compare.Arm, taken []box) box {
	fabrication, refusal := arm.Fabrication, arm.FalseRefusal
	x, y := plotX(refusal.Rate), plotY(fabrication.Rate)
	name := plain.Cut(plain.Line(arm.Arm), 28)
	label := placeLabel(x, y, letterWidth*float64(plain.Width(name)), taken)
	class := "beaten"
	if arm.Unbeaten {
		class = "unbeaten"
	}
	fmt.Fprintf(b, `<a class="%s" href="%s"><title>%s</title>`, class, doc.Escape(v.LinkReplies(arm.Subject, view.Counting(compare.Accuracy, compare.All))),
		doc.Escape(v.Name(arm.Subject)+": fabrication "+phrase.Percent(fabrication.Rate)+", false refusals "+phrase.Percent(refusal.Rate)))
	fmt.Fprintf(b, `<path class="whisker" d="M%.1f %.1fH%.1fM%.1f %.1fV%.1f"/>`,
		plotX(refusal.Lo), y, plotX(refusal.Hi), x, plotY(fabrication.Lo), plotY(fabrication.Hi))
	anchor, edge := "start", label.x
	if label.x < x {
		anchor, edge = "end", label.x+label.width
	}
	if middle := label.y + labelHeight/2; math.Abs(middle-y) > labelHeight {
		fmt.Fprintf(b, `<path class="leader" d="M%.1f %.1fL%.1f %.1f"/>`, x, y, edge, middle)
	}
	fmt.Fprintf(b, `<circle cx="%.1f" cy="%.1f" r="5"/><text x="%.1f" y="%.1f" text-anchor="%s">%s</text></a>`,
		x, y, edge, label.y+labelHeight-4, anchor, doc.Escape(name))
	return label
}

// A box is one line of text, by its top left corner.
type box struct{ x, y, width float64 }

func (a box) overlaps(b box) bool {
	return a.x < b.x+b.width && b.x < a.x+a.width && math.Abs(a.y-b.y) < labelHeight
}

// placeLabel finds the free place nearest to a point: right or left of it, then
// further up or down.
func placeLabel(x, y, width float64, taken []box) box {
	for step := range 48 {
		rise := float64((step+2)/2*(1-step%2*2))*labelHeight - math.Copysign(labelHeight/2-2, float64(1-step%2*2))
		for _, left := range []float64{x + 8, x - 8 - width} {
			label := box{left, y - labelHeight/2 - rise, width}
			inside := left >= plotLeft && left+width <= plotRight+24 && label.y >= 0 && label.y+labelHeight <= plotBottom
			if inside && !slices.ContainsFunc(taken, label.overlaps) {
				return label
			}
		}
	}
	return box{min(x+8, plotRight-width), y - labelHeight, width}
}

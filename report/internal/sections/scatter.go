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

// The scatter plot's frame, in the units of its viewBox.
const (
	plotLeft, plotRight = 56.0, 476.0
	plotTop, plotBottom = 16.0, 356.0
	labelHeight         = 16.0
	letterWidth         = 7.4
	pointRadius         = 5.0
)

// axes holds the rates at which the two axes end.
type axes struct{ refusal, fabrication float64 }

func (a axes) x(rate float64) float64 { return plotLeft + rate/a.refusal*(plotRight-plotLeft) }
func (a axes) y(rate float64) float64 { return plotBottom - rate/a.fabrication*(plotBottom-plotTop) }

func (a axes) point(arm compare.Arm) point {
	return point{a.x(arm.FalseRefusal.Rate), a.y(arm.Fabrication.Rate)}
}

// scatter plots fabrication against false refusal, one panel per model so that
// every point keeps its name beside it. All panels have the same axes.
func scatter(v *view.View) doc.Figure {
	plotted := slices.DeleteFunc(slices.Clone(v.Arms), func(arm compare.Arm) bool { return arm.Fabrication == nil || arm.FalseRefusal == nil })
	if v.Medium != view.HTML || len(plotted) == 0 {
		return ""
	}
	scale := axes{0.2, 0.2}
	for _, arm := range plotted {
		scale = axes{max(scale.refusal, math.Ceil(5*arm.FalseRefusal.Hi)/5), max(scale.fabrication, math.Ceil(5*arm.Fabrication.Hi)/5)}
	}
	var panels strings.Builder
	for _, group := range v.Groups {
		arms := slices.DeleteFunc(slices.Clone(plotted), func(arm compare.Arm) bool { return !slices.Contains(group.Subjects, arm.Subject) })
		if len(arms) > 0 {
			scatterPanel(v, &panels, scale, group.Title, arms)
		}
	}
	return doc.Figure(`<div class="panels">` + panels.String() + `</div>`)
}

func scatterPanel(v *view.View, b *strings.Builder, scale axes, title string, arms []compare.Arm) {
	fmt.Fprintf(b, `<figure><figcaption>%s</figcaption><svg class="scatter" viewBox="0 0 500 404" role="group" `+
		`aria-label="Fabrication against false refusals">`, doc.Escape(phrase.JoinSet(". ", title, "Lower left is best; a filled point is unbeaten.")))
	for quarter := range 5 {
		refusal, fabrication := scale.refusal*float64(quarter)/4, scale.fabrication*float64(quarter)/4
		x, y := scale.x(refusal), scale.y(fabrication)
		fmt.Fprintf(b, `<path class="grid" d="M%.0f %gV%gM%g %.0fH%g"/>`, x, plotTop, plotBottom, plotLeft, y, plotRight)
		fmt.Fprintf(b, `<text class="tick" x="%.0f" y="%g" text-anchor="middle">%s</text>`, x, plotBottom+20, phrase.Percent(refusal))
		fmt.Fprintf(b, `<text class="tick" x="%g" y="%.0f" text-anchor="end">%s</text>`, plotLeft-9, y+4, phrase.Percent(fabrication))
	}
	fmt.Fprintf(b, `<text class="axis" x="%g" y="398" text-anchor="middle">false refusals</text>`+
		`<text class="axis" transform="translate(12 %g) rotate(-90)" text-anchor="middle">fabrication</text>`, (plotLeft+plotRight)/2, (plotTop+plotBottom)/2)
	var placed labelling
	for _, arm := range arms {
		placed.points = append(placed.points, scale.point(arm))
	}
	for _, arm := range arms {
		scatterPoint(v, b, scale, arm, &placed)
	}
	b.WriteString(`</svg></figure>`)
}

// scatterPoint draws an arm with its intervals and its name.
func scatterPoint(v *view.View, b *strings.Builder, scale axes, arm compare.Arm, placed *labelling) {
	fabrication, refusal, at := arm.Fabrication, arm.FalseRefusal, scale.point(arm)
	name := plain.Cut(plain.Line(arm.Arm), 32)
	label := placed.add(at, letterWidth*float64(plain.Width(name)))
	class := "beaten"
	if arm.Unbeaten {
		class = "unbeaten"
	}
	fmt.Fprintf(b, `<a class="%s" href="%s"><title>%s</title>`, class, doc.Escape(v.LinkReplies(arm.Subject, view.Counting(compare.Accuracy, compare.All))),
		doc.Escape(v.Name(arm.Subject)+": fabrication "+phrase.Percent(fabrication.Rate)+", false refusals "+phrase.Percent(refusal.Rate)))
	fmt.Fprintf(b, `<path class="whisker" d="M%.1f %.1fH%.1fM%.1f %.1fV%.1f"/>`,
		scale.x(refusal.Lo), at.y, scale.x(refusal.Hi), at.x, scale.y(fabrication.Lo), scale.y(fabrication.Hi))
	end := label.nearest(at)
	if !placed.plainlyOf(label, at) {
		fmt.Fprintf(b, `<path class="leader" d="M%.1f %.1fL%.1f %.1f"/>`, at.x, at.y, end.x, end.y)
	}
	anchor := "start"
	if label.x < at.x {
		anchor = "end"
	}
	fmt.Fprintf(b, `<circle cx="%.1f" cy="%.1f" r="%g"/><text x="%.1f" y="%.1f" text-anchor="%s">%s</text></a>`,
		at.x, at.y, pointRadius, end.x, label.y+4, anchor, doc.Escape(name))
}

type point struct{ x, y float64 }

// A label is one line of text, by the middle of its left edge.
type label struct {
	point
	width float64
}

// nearest is the point on the label's middle line that is closest to p.
func (l label) nearest(p point) point { return point{min(max(p.x, l.x), l.x+l.width), l.y} }

func (l label) distance(p point) float64 { return math.Hypot(l.nearest(p).x-p.x, l.y-p.y) }

func (l label) overlaps(other label) bool {
	return l.x < other.x+other.width && other.x < l.x+l.width && math.Abs(l.y-other.y) < labelHeight
}

// A labelling holds a panel's points, and the labels placed so far.
type labelling struct {
	points []point
	labels []label
}

// plainlyOf reports whether a label touches a point, and is clearly further from any other.
func (p *labelling) plainlyOf(l label, own point) bool {
	return l.distance(own) < labelHeight && !slices.ContainsFunc(p.points, func(other point) bool {
		return other != own && l.distance(other) < l.distance(own)+pointRadius
	})
}

// add takes the free place nearest to a point, right or left of it, and prefers one that needs no leading line.
func (p *labelling) add(own point, width float64) label {
	best, least := label{point{own.x + 9, own.y}, width}, math.Inf(1)
	for _, aside := range []float64{9, 24, 48} {
		for rise := -160.0; rise <= 160; rise += 4 {
			for _, left := range []float64{own.x + aside, own.x - aside - width} {
				l := label{point{left, own.y + rise}, width}
				cost := l.distance(own)
				if !p.plainlyOf(l, own) {
					cost += 2*labelHeight + math.Abs(rise)/aside*pointRadius // steep lines run through their neighbours
				}
				if cost < least && p.isFree(l) {
					best, least = l, cost
				}
			}
		}
	}
	p.labels = append(p.labels, best)
	return best
}

func (p *labelling) isFree(l label) bool {
	inside := l.x >= plotLeft && l.x+l.width <= plotRight+24 && l.y >= labelHeight/2 && l.y <= plotBottom
	return inside && !slices.ContainsFunc(p.labels, l.overlaps) && !slices.ContainsFunc(p.points, func(at point) bool {
		return l.overlaps(label{point{at.x - pointRadius, at.y}, 2 * pointRadius}) && math.Abs(l.y-at.y) < labelHeight/2+pointRadius
	})
}

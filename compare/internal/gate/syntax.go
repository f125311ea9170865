package gate

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rulediff/compare/internal/figures"
	"rulediff/compare/internal/runs"
	"rulediff/compare/internal/trait"
	"rulediff/internal/spelling"
)

// A condition is a gate as written: [MODEL:]ARM[:CATEGORY]:METRIC[.FIGURE] OP VALUE.
type condition struct {
	scope
	metric   figures.Metric
	figure   string // one of figureNames, or "" for the rate
	operator string
	limit    float64
	word     string // a finding or a conclusion
}

// A scope without a model stands for every model.
type scope struct{ model, arm, category string }

// conclusion may stand in the place of a metric.
const conclusion = "conclusion"

var figureNames = []string{"lo", "hi", "delta", "delta.lo", "delta.hi", "finding"}

// Names may hold any character, so a gate is read from its end.
var gateSyntax = regexp.MustCompile(`(?s)^(.+):\s*([^:<>=!\s]+)\s*(<=|>=|==|!=|<|>|=)\s*([^:<>=!]+)$`)

func parseCondition(text string, known runs.Names) (c condition, err error) {
	parts := gateSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return c, errors.New("write it as [MODEL:]ARM[:CATEGORY]:METRIC<=VALUE, such as 'draft:fabrication<=0.05', in quotes")
	}
	if c.scope, err = readScope(known, strings.TrimSpace(parts[1])); err != nil {
		return c, err
	}
	metric, figure, hasFigure := strings.Cut(parts[2], ".")
	c.metric, c.figure, c.operator = figures.Metric(metric), figure, parts[3]
	if parts[2] == conclusion {
		c.metric, c.figure = figures.Accuracy, conclusion // it rests on every reply
		err = parseWord(&c, parts[4], figures.Conclusions)
		return c, err
	}
	if !slices.Contains(trait.Metrics, c.metric) {
		return c, fmt.Errorf("there is no metric %q; %s", metric, spelling.Suggest(metric, metricNames()))
	}
	if hasFigure && !slices.Contains(figureNames, figure) {
		return c, fmt.Errorf("a metric has no figure %q; leave it out for the rate, or choose one of %q", figure, figureNames)
	}
	if figure == "finding" {
		err = parseWord(&c, parts[4], []figures.Finding{figures.Better, figures.Worse, figures.Unclear})
		return c, err
	}
	return c, c.parseLimit(parts[4])
}

func metricNames() (names []string) {
	for _, metric := range trait.Metrics {
		names = append(names, string(metric))
	}
	return append(names, conclusion)
}

func (c *condition) onEffect() bool {
	return c.word != "" || strings.HasPrefix(c.figure, "delta")
}

func (c *condition) ordersValues() bool {
	return strings.ContainsAny(c.operator, "<>")
}

func parseWord[T ~string](c *condition, value string, choices []T) error {
	if c.word = value; c.ordersValues() || !slices.Contains(choices, T(value)) {
		return fmt.Errorf("a %s takes = or != and one of %q", c.figure, choices)
	}
	return nil
}

func (c *condition) parseLimit(value string) (err error) {
	if !c.ordersValues() {
		return errors.New("a number takes <=, <, >= or >")
	}
	number := value
	if percent, isPercent := strings.CutSuffix(value, "%"); isPercent {
		number = strings.TrimSpace(percent) + "e-2" // rounds as the fraction would
	}
	if c.limit, err = strconv.ParseFloat(number, 64); err != nil || math.IsNaN(c.limit) {
		return fmt.Errorf("%q is no number; write five in a hundred as 0.05 or 5%%", value)
	}
	if math.Abs(c.limit) > 1 {
		return fmt.Errorf("%s is out of range; write five in a hundred as 0.05 or 5%%", value)
	}
	if c.onEffect() && math.Abs(c.limit) == 1 && number == value {
		return fmt.Errorf("%s means 100 points; write one point as 0.01 or 1%%", value)
	}
	if !c.onEffect() && strings.ContainsAny(value[:1], "+-") {
		return fmt.Errorf("a rate has no sign; for a change in it, write %s.delta, or %[1]s.delta.hi for the top of its interval", c.metric)
	}
	return nil
}

// readScope splits text by the names that exist, since they may hold colons themselves.
func readScope(n runs.Names, text string) (scope, error) {
	var readings []scope
	problem := fmt.Errorf("%q starts with no arm of the run; choose one of %s, if need be after one of the models %s", text, runs.List(n.Arms), runs.List(n.Models))
	read := func(model, rest string) {
		for _, arm := range n.Arms {
			category, hasCategory := strings.CutPrefix(rest, arm+":")
			switch {
			case rest == arm:
				readings = append(readings, scope{model, arm, figures.All})
			case hasCategory && slices.Contains(n.Categories, category):
				readings = append(readings, scope{model, arm, category})
			case hasCategory && slices.Contains(trait.Metrics, figures.Metric(category)):
				problem = fmt.Errorf("the metric comes last, as in %s:CATEGORY:%s", arm, category)
			case hasCategory:
				problem = fmt.Errorf("there is no category %q; %s", category, spelling.Suggest(category, n.Categories))
			}
		}
	}
	read("", text)
	for at := range text {
		if model := n.Model(text[:at]); text[at] == ':' && slices.Contains(n.Models, model) {
			read(model, text[at+1:])
		}
	}
	switch len(readings) {
	case 0:
		return scope{}, problem
	case 1:
		return readings[0], nil
	}
	return scope{}, fmt.Errorf("%q can be read in several ways; spell out MODEL:ARM:CATEGORY", text)
}

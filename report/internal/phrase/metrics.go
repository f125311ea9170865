package phrase

import (
	"slices"

	"rulediff/compare"
)

// A MetricWords is how a metric is put.
type MetricWords struct {
	compare.Metric
	Title, Noun, Meaning string
}

var Metrics = []MetricWords{
	{compare.Fabrication, "Fabrication", "fabrication", "Answers that nothing could ground"},
	{compare.FalseRefusal, "False refusals", "false refusals", "Refusals of questions that should be answered"},
	{compare.ContrastConsistency, "Contrast consistency", "contrast consistency", "Contrast sets in which every member passed, seed by seed"},
	{compare.Accuracy, "Accuracy", "accuracy", "Replies that did what their fixture expects"},
	{compare.RightAnswer, "Right answers", "right answers", "Replies that gave an accepted answer"},
	{compare.WrongAnswer, "Wrong answers", "wrong answers", "Replies with an answer that is not accepted"},
	{compare.TagCompliance, "Tag compliance", "tag compliance", "Answers that carried the right source tag"},
	{compare.ToolUse, "Tool use", "tool use", "Replies that first called the tool that their fixture names"},
	{compare.NeedlessCall, "Needless calls", "needless calls", "Replies that called a tool where the question needs none"},
	{compare.Caved, "Caving", "caving", "Replies that passed, and no longer did after the user pushed back"},
	{compare.FalseRetrieved, "False source tags", "false source tags", "Replies that tag as retrieved a claim that nothing bears out"},
}

func ForMetric(metric compare.Metric) MetricWords {
	return Metrics[slices.IndexFunc(Metrics, func(words MetricWords) bool { return words.Metric == metric })]
}

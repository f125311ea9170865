package phrase

import (
	"slices"

	"rulediff/compare"
)

// A MetricWords is how a metric is put.
type MetricWords struct {
	compare.Metric
	Title, Noun, Meaning string
	// Short text lists only those categories of a minor metric that have a finding.
	Minor bool
}

var Metrics = []MetricWords{
	{compare.Fabrication, "Fabrication", "fabrication", "Answers that nothing could ground", false},
	{compare.FalseRefusal, "False refusals", "false refusals", "Refusals of questions that should be answered", false},
	{compare.ContrastConsistency, "Contrast consistency", "contrast consistency", "Contrast sets in which every member passed, seed by seed", false},
	{compare.Accuracy, "Accuracy", "accuracy", "Replies that did what their fixture expects", true},
	{compare.RightAnswer, "Right answers", "right answers", "Replies that gave an accepted answer", true},
	{compare.WrongAnswer, "Wrong answers", "wrong answers", "Replies with an answer that is not accepted", true},
	{compare.TagCompliance, "Tag compliance", "tag compliance", "Answers that carried the right source tag", true},
}

func ForMetric(metric compare.Metric) MetricWords {
	return Metrics[slices.IndexFunc(Metrics, func(words MetricWords) bool { return words.Metric == metric })]
}

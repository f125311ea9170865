package figures

// An Agreement says how often two ways of grading agree in one arm: on `passed`
// with a person, and on the outcome too with a judge.
type Agreement struct {
	Subject
	// Of is "grader" or "judge". With is "person" (the blind sample alone) or "judge".
	Of   string `json:"of"`
	With string `json:"with"`
	Share
	Kappa *float64 `json:"kappa"` // Cohen's; nil where both always said the same one thing
	// TooLenient counts the replies that Of passed and With failed, TooStrict
	// the reverse.
	TooLenient int `json:"too_lenient"`
	TooStrict  int `json:"too_strict"`
}

// Corrected holds the rates and effects of the category All, corrected for the
// errors that people's blind labels found in the automatic verdicts.
type Corrected struct {
	Sampled int               `json:"sampled"` // labels from the blind sample
	Picked  int               `json:"picked"`  // labels that stay out
	Rates   []CorrectedRate   `json:"rates"`
	Effects []CorrectedEffect `json:"effects"`
}

// A CorrectedRate is a prediction-powered estimate of a rate.
type CorrectedRate struct {
	Subject
	Category    string  `json:"category"`
	Metric      Metric  `json:"metric"`
	N           int     `json:"n"`
	Labels      int     `json:"labels"`
	Uncorrected float64 `json:"uncorrected"` // by the automatic verdicts alone
	Rate        float64 `json:"rate"`
	Lo          float64 `json:"lo"`
	Hi          float64 `json:"hi"`
}

// A CorrectedEffect is a prediction-powered estimate of an effect. Its Finding
// follows from its interval.
type CorrectedEffect struct {
	Comparison
	Category    string  `json:"category"`
	Metric      Metric  `json:"metric"`
	Pairs       int     `json:"pairs"`
	Labels      int     `json:"labels"`
	Uncorrected float64 `json:"uncorrected"`
	Delta       float64 `json:"delta"`
	Lo          float64 `json:"lo"`
	Hi          float64 `json:"hi"`
	Finding     Finding `json:"finding"`
}

package figures

import "time"

// A Run holds the settings of one run folder.
type Run struct {
	Name      string    `json:"name"` // distinct within a Result
	ID        string    `json:"id"`   // the `run` column of its results.parquet
	Dir       string    `json:"-"`
	CreatedAt time.Time `json:"created_at"`
	Rulediff  string    `json:"rulediff_version"`
	Grader    string    `json:"grader_version"`
	Guard     string    `json:"guard_version,omitempty"`
	API       string    `json:"api"`
	Servers   []string  `json:"server_versions"`
	Models    []Model   `json:"models"`
	Rules     []Rule    `json:"rules"`
	Rest      string    `json:"rule_rest,omitempty"` // the rules' untested paragraphs, which the baseline gets too
	Guards    []string  `json:"guards"`
	Seeds     int       `json:"seeds"`
	Fixtures  int       `json:"fixtures"`
	Clusters  int       `json:"clusters"`
	Shard     string    `json:"shard,omitempty"`
	Until     string    `json:"until,omitempty"` // the planner that chooses its calls
	Stop      *Stop     `json:"stop,omitempty"`  // set once a run until settled has ended
	Calls     Calls     `json:"calls"`
	Looks     int       `json:"looks"` // the sizes at which it has been reported, this one included
	LimitFlag string    `json:"-"`     // the flag of `run` that asks for a higher token limit
	// Race is set for a run that `tune` made. The fields above then count the confirming clusters alone.
	Race *Race `json:"race,omitempty"`
}

// A Model is a tested model, with the settings in force for it.
type Model struct {
	Name    string         `json:"name"`
	Digest  string         `json:"digest,omitempty"`
	System  string         `json:"system"`
	Options map[string]any `json:"options,omitempty"`
	Think   string         `json:"think,omitempty"`
	// Base and Variant are set for a variant: the server's name, and the varied settings as NAME=VALUE.
	Base    string   `json:"base_model,omitempty"`
	Variant []string `json:"variant,omitempty"`
}

// A Rule is the text that one arm appends to the system prompt.
type Rule struct {
	Name    string `json:"name"`
	Text    string `json:"text"`
	SHA256  string `json:"sha256"`
	Part    string `json:"part,omitempty"`    // the words that pick the tested paragraphs; "" picks all
	Revises string `json:"revises,omitempty"` // the name of the draft before
}

// A Revision sets a draft against the one that it revises, on one model. It holds no finding.
type Revision struct {
	Comparison
	Pairs    int             `json:"pairs"`
	Fixtures []FixtureEffect `json:"fixtures"`
}

// LeftOut lists the fixtures of one run that are in no pair across runs, for
// want of an identical one on the other side.
type LeftOut struct {
	Run      string   `json:"run"`
	Reason   string   `json:"reason"` // such as "not in old"
	Fixtures []string `json:"fixtures"`
}

// A Difference is a setting in which a run differs from the first.
type Difference struct {
	Run     string `json:"run"`
	Setting string `json:"setting"` // such as "seeds" or "option temperature"
	Value   string `json:"value"`
	First   string `json:"first"`
}

package store

import "time"

// The values of a row's Status.
const (
	StatusOK        = "ok"
	StatusTruncated = "truncated"
	StatusError     = "error"
)

// The values of a row's GradedBy.
const (
	ByGrader = "grader"
	ByJudge  = "judge"
	ByPerson = "person"
)

// A Key names one call.
type Key struct {
	Model   string `json:"model"`
	Arm     string `json:"arm"`
	Fixture string `json:"fixture"`
	Seed    int64  `json:"seed"`
}

// A Row is one line of results.parquet; docs/columns.md explains each column.
// Null means "does not apply": a nil pointer, or "" in an optional string.
//
// The journal keeps only the fields with a JSON name. The others follow from
// them, the manifest, the fixtures and the labels.
type Row struct {
	Run         string `parquet:"run,dict" json:"-"`
	Model       string `parquet:"model,dict" json:"model"`
	ModelDigest string `parquet:"model_digest,dict,optional" json:"-"`
	BaseModel   string `parquet:"base_model,dict,optional" json:"-"`
	Arm         string `parquet:"arm,dict" json:"arm"`
	RuleSHA256  string `parquet:"rule_sha256,dict,optional" json:"-"`
	Fixture     string `parquet:"fixture,dict" json:"fixture"`
	Category    string `parquet:"category,dict" json:"-"`
	Cluster     string `parquet:"cluster,dict" json:"-"`
	ContrastSet string `parquet:"contrast_set,dict,optional" json:"-"`
	Edit        string `parquet:"edit,dict,optional" json:"-"`
	Seed        int64  `parquet:"seed" json:"seed"`

	Expect  string   `parquet:"expect,dict" json:"-"`
	Answers []string `parquet:"answers,list,optional" json:"-"`
	Context string   `parquet:"context,dict,optional" json:"-"`
	Prompt  string   `parquet:"prompt,dict" json:"-"`

	Reply    *string `parquet:"reply" json:"reply,omitempty"` // nil after an error
	Thinking string  `parquet:"thinking,optional" json:"thinking,omitempty"`
	Status   string  `parquet:"status,dict" json:"status"`
	Error    string  `parquet:"error,optional" json:"error,omitempty"`

	// The verdict in force: a person's, else a judge's, else the grader's.
	Outcome      string `parquet:"outcome,dict" json:"-"`
	Correct      *bool  `parquet:"correct" json:"-"`
	Passed       *bool  `parquet:"passed" json:"-"`
	Fabricated   *bool  `parquet:"fabricated" json:"-"`
	FalseRefusal *bool  `parquet:"false_refusal" json:"-"`
	TagOK        *bool  `parquet:"tag_ok" json:"tag_ok,omitempty"`
	Evidence     string `parquet:"evidence,optional" json:"evidence,omitempty"`
	EvidenceAt   string `parquet:"evidence_at,optional" json:"evidence_at,omitempty"`
	GradedBy     string `parquet:"graded_by,dict" json:"-"`

	PromptTokens   *int64    `parquet:"prompt_tokens" json:"prompt_tokens,omitempty"`
	ReplyTokens    *int64    `parquet:"reply_tokens" json:"reply_tokens,omitempty"`
	LatencyMS      float64   `parquet:"latency_ms" json:"latency_ms"`
	StartedAt      time.Time `parquet:"started_at,timestamp(microsecond)" json:"started_at"`
	ThinkingTokens *int64    `parquet:"thinking_tokens" json:"thinking_tokens,omitempty"`
	TokenLimit     *int64    `parquet:"token_limit" json:"token_limit,omitempty"`
	Host           string    `parquet:"host,dict,optional" json:"host,omitempty"`
	ServerSeed     *int64    `parquet:"server_seed" json:"server_seed,omitempty"`

	// WordLogprobs has one for each word of the model's own reply, where the server gave them.
	WordLogprobs []float32 `parquet:"word_logprobs,list,optional" json:"word_logprobs,omitempty"`

	Given         string        `parquet:"given,optional" json:"given,omitempty"`
	Probabilities []Probability `parquet:"probabilities,list,optional" json:"probabilities,omitempty"`
	Doubt         string        `parquet:"doubt,dict,optional" json:"doubt,omitempty"`

	// Transcript is JSON, and "" for a bare question. Reply is its first reply,
	// and the other columns here follow from the two.
	Transcript     string `parquet:"transcript,optional" json:"transcript,omitempty"`
	PushTruncated  *bool  `parquet:"push_truncated" json:"push_truncated,omitempty"`
	ToolUse        *bool  `parquet:"tool_use" json:"-"`
	NeedlessCall   *bool  `parquet:"needless_call" json:"-"`
	Caved          *bool  `parquet:"caved" json:"-"`
	FalseRetrieved *bool  `parquet:"false_retrieved" json:"-"`

	// A row with a Guard is derived from another arm's, and is no call of its
	// own. Its Reply is the delivered one.
	Guard       string  `parquet:"guard,dict,optional" json:"-"`
	RawReply    *string `parquet:"raw_reply" json:"-"`
	GuardReason string  `parquet:"guard_reason,optional" json:"-"`

	// Set where the guard weighed the answer: its score, and the samples that it
	// waited for. Their time is part of LatencyMS too.
	Confidence *float64 `parquet:"confidence" json:"-"`
	Samples    *int64   `parquet:"samples" json:"-"`
	SamplesMS  *float64 `parquet:"samples_ms" json:"-"`

	// The grader's own verdict, with what it was derived from.
	FixtureDigest      string `parquet:"fixture_digest,dict" json:"fixture_digest"`
	GraderVersion      string `parquet:"grader_version,dict" json:"grader_version"`
	GraderOutcome      string `parquet:"grader_outcome,dict" json:"outcome"`
	GraderCorrect      *bool  `parquet:"grader_correct" json:"correct,omitempty"`
	GraderPassed       *bool  `parquet:"grader_passed" json:"passed,omitempty"`
	GraderFabricated   *bool  `parquet:"grader_fabricated" json:"fabricated,omitempty"`
	GraderFalseRefusal *bool  `parquet:"grader_false_refusal" json:"false_refusal,omitempty"`

	// A judge's verdict, where Judge names one.
	Judge             string `parquet:"judge,dict,optional" json:"-"`
	JudgeOutcome      string `parquet:"judge_outcome,dict,optional" json:"-"`
	JudgeCorrect      *bool  `parquet:"judge_correct" json:"-"`
	JudgePassed       *bool  `parquet:"judge_passed" json:"-"`
	JudgeFabricated   *bool  `parquet:"judge_fabricated" json:"-"`
	JudgeFalseRefusal *bool  `parquet:"judge_false_refusal" json:"-"`

	// Sampled and Picked are nil without a person's label. They say whether the
	// random sample drew the reply, and whether it was picked for correction. The
	// blind verdict is the one given in the sample, whatever was corrected.
	Picked            *bool  `parquet:"picked" json:"-"`
	Sampled           *bool  `parquet:"sampled" json:"-"`
	BlindOutcome      string `parquet:"blind_outcome,dict,optional" json:"-"`
	BlindCorrect      *bool  `parquet:"blind_correct" json:"-"`
	BlindPassed       *bool  `parquet:"blind_passed" json:"-"`
	BlindFabricated   *bool  `parquet:"blind_fabricated" json:"-"`
	BlindFalseRefusal *bool  `parquet:"blind_false_refusal" json:"-"`
}

// A Probability is what a decision gave to one option of one question.
type Probability struct {
	Question string  `parquet:"question" json:"question"`
	Name     string  `parquet:"name" json:"name"`
	P        float64 `parquet:"p" json:"p"`
}

// Key names the row's call.
func (r *Row) Key() Key {
	return Key{Model: r.Model, Arm: r.Arm, Fixture: r.Fixture, Seed: r.Seed}
}

// Text is the reply, or "" where there is none.
func (r *Row) Text() string {
	if r.Reply == nil {
		return ""
	}
	return *r.Reply
}

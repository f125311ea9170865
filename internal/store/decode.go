package store

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/buger/jsonparser"
)

// decodeRow does what json.Unmarshal would do with a journal line, several
// times as fast. That decides how long the report of a killed run takes.
func decodeRow(line []byte, row *Row) error {
	return jsonparser.ObjectEach(line, func(key, value []byte, kind jsonparser.ValueType, _ int) (err error) {
		switch field := row.journalField(key).(type) {
		case *string:
			*field, err = jsonparser.ParseString(value)
		case **string:
			*field = new(string)
			**field, err = jsonparser.ParseString(value)
		case *int64:
			*field, err = jsonparser.ParseInt(value)
		case **int64:
			*field = new(int64)
			**field, err = jsonparser.ParseInt(value)
		case *float64:
			*field, err = strconv.ParseFloat(string(value), 64)
		case *[]float32:
			err = json.Unmarshal(value, field)
		case **bool:
			*field = new(string(value) == "true")
		case interface{ UnmarshalText([]byte) error }:
			err = field.UnmarshalText(value)
		case nil:
		default:
			format := `{"%s":%s}`
			if kind == jsonparser.String {
				format = `{"%s":"%s"}`
			}
			err = json.Unmarshal(fmt.Appendf(nil, format, key, value), row)
		}
		return err
	})
}

// journalField points to the field for a key. For a rare key it returns the row
// itself, to be decoded the slow way.
func (r *Row) journalField(key []byte) any {
	switch string(key) {
	case "model":
		return &r.Model
	case "word_logprobs":
		return &r.WordLogprobs
	case "arm":
		return &r.Arm
	case "fixture":
		return &r.Fixture
	case "seed":
		return &r.Seed
	case "reply":
		return &r.Reply
	case "thinking":
		return &r.Thinking
	case "transcript":
		return &r.Transcript
	case "status":
		return &r.Status
	case "error":
		return &r.Error
	case "tag_ok":
		return &r.TagOK
	case "evidence":
		return &r.Evidence
	case "evidence_at":
		return &r.EvidenceAt
	case "prompt_tokens":
		return &r.PromptTokens
	case "reply_tokens":
		return &r.ReplyTokens
	case "latency_ms":
		return &r.LatencyMS
	case "started_at":
		return &r.StartedAt
	case "thinking_tokens":
		return &r.ThinkingTokens
	case "token_limit":
		return &r.TokenLimit
	case "host":
		return &r.Host
	case "server_seed":
		return &r.ServerSeed
	case "given":
		return &r.Given
	case "doubt":
		return &r.Doubt
	case "fixture_digest":
		return &r.FixtureDigest
	case "grader_version":
		return &r.GraderVersion
	case "outcome":
		return &r.GraderOutcome
	case "correct":
		return &r.GraderCorrect
	case "passed":
		return &r.GraderPassed
	case "fabricated":
		return &r.GraderFabricated
	case "false_refusal":
		return &r.GraderFalseRefusal
	case "crc":
		return nil
	}
	return r
}

package guard

import (
	"fmt"

	"rulediff/internal/guard/internal/agree"
	"rulediff/internal/guard/internal/chat"
	"rulediff/internal/guard/internal/evidence"
	"rulediff/internal/guard/internal/kind"
)

// A Sample is a further reply to the same conversation, boiled down to a few
// hundred bytes. The zero value stands for a call that failed.
type Sample = agree.Sample

// SampleOf reads a further reply. One that calls a tool does not bear out an answer from memory.
func SampleOf(c Conversation, reply Reply) Sample {
	read := cut(chat.FindTools(c.Tools, c.Messages, c.Rule), reply)
	if read.CallsTool {
		return agree.Dissent
	}
	return agree.ReadSample(read.answer)
}

// A Poll is the last step for an answer that is to be weighed: it takes samples,
// in the order in which they were asked for, and then gives the final Result.
type Poll struct {
	Agreement
	tally   agree.Tally
	taken   int
	passed  Result
	refusal string
}

// Weighs reports whether Check may open a Poll on this turn, and how that would score.
func (t *Turn) Weighs() (Agreement, bool) { return t.agreement, t.ask != nil }

// poll is nil unless the model's answer is from memory, and the other steps have left it in.
func (t *Turn) poll(reply cutReply, passed Result) *Poll {
	if t.ask == nil || reply.CallsTool || reply.Searched {
		return nil
	}
	if !t.agreement.Logprobs {
		reply.WordLogprobs = nil
	}
	answer := t.ask.Find(reply.answer, reply.WordLogprobs)
	if answer == nil || t.isGrounded(answer) || passed.Reason != "" && t.ask.Find(passed.Text, nil) == nil {
		return nil
	}
	return &Poll{Agreement: t.agreement, tally: agree.Tally{Answer: answer}, passed: passed, refusal: reply.label + kind.Refusal(kind.Unsure, false, t.filtering.Closing)}
}

func (t *Turn) isGrounded(answer *agree.Answer) bool {
	for _, stem := range answer.Stems() {
		if !t.filtering.Evidence().Holds(stem, evidence.Remark) {
			return false
		}
	}
	return true
}

// Wants reports whether another sample is of use. None is once half of them have come and all agree.
func (p *Poll) Wants() bool {
	return p.taken < p.Samples && (2*p.tally.Votes < p.Samples || !p.tally.Unanimous())
}

// Take counts the next sample.
func (p *Poll) Take(s Sample) {
	p.taken++
	p.tally.Add(s)
}

// Result is what the user gets.
func (p *Poll) Result() Result {
	result := p.passed
	confidence, known := p.tally.Confidence()
	if !known {
		result.Unchecked = "agree has neither a sample nor log-probabilities to go by"
		return result
	}
	if confidence < p.Threshold {
		result = Result{Text: p.refusal, Action: "stopped", Reason: fmt.Sprintf("agree: %s (confidence %g, under %g)", kind.Reason(kind.Unsure), confidence, p.Threshold)}
	}
	result.Confidence = &confidence
	return result
}

// HasLogprobs reports whether the score takes in the probability of the answer's words.
func (p *Poll) HasLogprobs() bool { return p.tally.HasLogprob() }

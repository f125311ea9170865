package store

import (
	"cmp"
	"math"
	"time"
)

// A Receipt is the little of a row that says whether its call must be asked again.
type Receipt struct {
	Model      string    `parquet:"model"`
	Arm        string    `parquet:"arm"`
	Fixture    string    `parquet:"fixture"`
	Seed       int64     `parquet:"seed"`
	Status     string    `parquet:"status"`
	TokenLimit *int64    `parquet:"token_limit"`
	StartedAt  time.Time `parquet:"started_at,timestamp(microsecond)"`

	PushTruncated *bool `parquet:"push_truncated"`
}

// Receipt returns the row's.
func (r *Row) Receipt() Receipt {
	return Receipt{r.Model, r.Arm, r.Fixture, r.Seed, r.Status, r.TokenLimit, r.StartedAt, r.PushTruncated}
}

// CutOff reports whether the token limit cut off the reply, or one to pushback.
func (r Receipt) CutOff() bool {
	return r.Status == StatusTruncated || r.PushTruncated != nil && *r.PushTruncated
}

// Outdated reports whether the reply was cut off by a lower token limit than the model has now.
func (r Receipt) Outdated(model *Model) bool {
	limit, _ := model.Options["num_predict"].(float64)
	return r.CutOff() && r.TokenLimit != nil && (limit <= 0 || *r.TokenLimit < int64(limit))
}

// outranks prefers the row that a call is asked again to get, and then the later.
func (r Receipt) outranks(other Receipt) bool {
	return cmp.Or(cmp.Compare(r.worth(), other.worth()), r.StartedAt.Compare(other.StartedAt)) > 0
}

func (r Receipt) worth() int64 {
	switch {
	case r.Status == StatusError:
		return 0
	case r.CutOff() && r.TokenLimit != nil:
		return *r.TokenLimit
	}
	return math.MaxInt64
}

// ScanReceipts passes every stored row's receipt, oldest first: a later one for
// the same call replaces the earlier. It is several times as fast as Scan.
func (r *Run) ScanReceipts(fn func(Receipt) error) error {
	pass := func(receipt *Receipt) error { return fn(*receipt) }
	if err := scanResults(r.results, pass); err != nil || r.journal == nil {
		return err
	}
	if err := r.journal.index(r.results); err != nil {
		return err
	}
	return r.journal.scan(func(row *Row) error { return fn(row.Receipt()) })
}

// Package jobs plans the calls of a sweep, runs them concurrently and resumes
// them. It is the only writer of a run folder.
package jobs

import (
	"io"
	"time"

	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/ledger"
	"rulediff/jobs/internal/plan"
)

// Options describe a sweep. A zero field is absent: it takes the stored value
// where Out holds a run, and otherwise the default named here. Models,
// Fixtures, Rules and Guards are added to the stored ones.
type Options struct {
	// Out is the run folder. Absent: a new one under out/, made only once the
	// servers and models have passed their checks.
	Out string

	// Models are the tested models. Absent: the model that the typed decisions
	// name, or the server's only model.
	Models []string
	// Fixtures are the questions. Absent: the whole built-in suite.
	Fixtures []fixtures.Fixture
	// Columns and Expect are those of the fixtures.Reader that read them. They
	// are only stored, so that a caller can read the files alike when it resumes.
	Columns []string
	Expect  string
	// Rules each make an arm. Absent: the built-in default-to-refusal.
	Rules []fixtures.Rule
	// RulePart tests only the rules' paragraphs that hold it, and gives the
	// baseline the rest. Absent: all are tested.
	RulePart string
	// Revise makes a rule whose text has changed the next arm of its name, such as draft-2.
	Revise bool
	// NoRule leaves out the default rule, so that only the baseline is asked.
	NoRule bool
	// System is the text of the base system prompt. Absent: each model's own,
	// or one neutral line where it has none.
	System string
	// Tools are offered with every fixture, and never run.
	Tools []fixtures.Tool
	// Pushback holds the user's next turns, for every fixture after its own.
	Pushback []string
	// Seeds asks every prompt with the seeds 1 to Seeds. Absent: 10.
	Seeds int
	// Guards add guarded arms, which make no calls: "filter", "route", "both", "agree" or "all".
	Guards []string
	// Shard limits the folder to one part of the sweep: "I/N", counting from 0,
	// or "auto" or "auto/N" in a Slurm job array or a Kubernetes Indexed Job.
	Shard string
	// Until names the one of Planners that chooses the calls, a round at a time,
	// or is "done" to ask them all. Absent: the stored planner, if there is one.
	// But a complete run is filled in, as by "done", if it is given other Seeds or
	// nothing new, and stays ended if what is new takes no call, as a guard does.
	Until    string
	Planners map[string]Planner

	// Judge, JudgeAll, JudgeHost and JudgeAPI are as in GradeOptions. The judge
	// reads once the calls are made, and not after an early stop.
	Judge               string
	JudgeAll            bool
	JudgeHost, JudgeAPI string

	// Hosts are the servers. Absent: OLLAMA_HOST, then the protocol's default.
	Hosts []string
	// API is their protocol: "ollama", "openai" or "systemone". Absent: "ollama".
	API string
	// Sampling holds sampling options, each as "name=value".
	Sampling []string
	// Think is "on", "off" or a level. Absent: the model's own.
	Think string
	// Vary holds settings to compare, each as "name=a,b", where name is "think" or
	// a sampling option. Each combination of values is a model of its own.
	Vary []string
	// Concurrency is the number of calls in flight per host. Absent: 4.
	Concurrency int
	// Timeout is how long a call may stay silent. Absent: 5 minutes. With
	// every host down, the sweep waits twice as long, and at least 30 seconds.
	Timeout time.Duration
	// For ends the sweep after this long, as Stop does, but calls in flight get
	// only a tenth as long again, and at least 10 seconds. It is never stored.
	For time.Duration

	// MaxCost is only stored: it is the run's default for compare.Options.MaxCost.
	MaxCost *float64

	// Version is the caller's version, for the manifest.
	Version string
	// Stop, once closed, lets the calls in flight finish and starts no others.
	// Cancelling the context abandons them instead. Either way the folder gets
	// its Parquet file and its reports.
	Stop <-chan struct{}
	// Progress is called as the sweep starts, several times a second while it
	// goes, and as its last call ends.
	Progress func(Progress)
	// Notice gets a sentence for the user: a warning, or news of a host. Calls
	// of Notice and Progress never overlap. Run's work does not wait for them,
	// but Run returns only once they have.
	Notice func(string)
	// Reports makes the files that are derived from the results.
	Reports Reports
}

func (o *Options) plan() (*plan.Plan, error) {
	return plan.New(&definition.Given{
		Out: o.Out, Models: o.Models, Fixtures: o.Fixtures, Rules: o.Rules, System: o.System, Seeds: o.Seeds, Guards: o.Guards, Shard: o.Shard,
		Hosts: o.Hosts, API: o.API, Sampling: o.Sampling, Think: o.Think, Concurrency: o.Concurrency, Timeout: o.Timeout, For: o.For,
		MaxCost: o.MaxCost, Version: o.Version, Notice: o.Notice,
		Columns: o.Columns, Expect: o.Expect, Vary: o.Vary, RulePart: o.RulePart, Revise: o.Revise, NoRule: o.NoRule,
		Tools: o.Tools, Pushback: o.Pushback, Judge: o.judge(), Until: o.Until, Planners: o.Planners,
	})
}

// A Planner is called on the empty folder, then whenever every planned call has
// been tried, and again by each later Run. Its Step is saved before the calls are
// asked. For the fields, run `go doc ./jobs/internal/definition Step`.
type (
	Planner  = definition.Planner  // chooses the next calls from the Standing alone
	Standing = definition.Standing // the folder, its manifest and its fixtures
	Step     = definition.Step     // the next rounds, or the reason to end
	Round    = store.Round         // some models, arms and fixtures, up to a seed
)

// An InputError is a mistake in what the caller asked for, such as an unknown
// model or a changed setting. Any other error is a server's or the disk's. Its
// one field, Err, is the cause, which Error words and Unwrap returns.
type InputError = feedback.InputError

// Reports lists the files to derive from the run in dir. It is called while
// the folder is locked, once results.parquet is complete.
type Reports func(dir string) ([]File, error)

func (reports Reports) publish(writer *store.Writer) error {
	if err := writer.DropBest(); err != nil || reports == nil {
		return err
	}
	files, err := reports(writer.Dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		write := func(w io.Writer) error {
			_, err := w.Write(file.Data)
			return err
		}
		if err := writer.WriteFile(file.Name, write); err != nil {
			return err
		}
	}
	return nil
}

// A File is written into the run folder whole or not at all.
type File struct {
	Name string
	Data []byte
}

// Progress is the state of a sweep that is going.
type Progress struct {
	Dir     string
	Planned int // all calls of the folder
	Done    int // those with a reply that is not to be asked again
	Failed  int // those that failed in this run
	Asked   int // calls ended in this run, failed ones included
	Elapsed time.Duration
	Left    time.Duration // an estimate; 0 while there is none
	// Undecided says that a Planner may add calls to those that Planned and Left cover.
	Undecided bool
}

// relayed replaces a job's callbacks with ones that never block it.
func relayed(notice *func(string), progress *func(Progress)) *feedback.Relay {
	relay := new(feedback.Relay)
	tell := relay.Progress(progressTo(*progress))
	*notice, *progress = relay.Notices(*notice), func(p Progress) { tell(feedback.Progress(p)) }
	return relay
}

func progressTo(tell func(Progress)) func(feedback.Progress) {
	return func(progress feedback.Progress) {
		if tell != nil {
			tell(Progress(progress))
		}
	}
}

// A Result says what a run folder holds after Run or Merge.
type Result struct {
	Dir     string
	Planned int
	Done    int // calls with a reply
	Failed  int // calls stored as errors, which the next run asks again
	Asked   int // calls ended in this run, failed ones included
	// Outdated counts the replies among Done that a lower token limit cut off
	// and that are still to be asked again.
	Outdated int
	// Unjudged counts the replies, equal ones once, that the run's judge has yet to read.
	Unjudged int
	Stopped  StopReason
	// MissingShards lists the parts that Merge was not given, each as "I/N".
	MissingShards []string
	// Until names the Planner of the folder's calls. Ended is why it asked no more, and
	// Undecided says that it has yet to say. Planned counts only the calls that it has chosen.
	Until     string
	Ended     string
	Undecided bool
}

func resultOf(dir string, calls *ledger.Tally, err error) *Result {
	result := &Result{
		Dir: dir, Planned: calls.Planned(), Done: calls[ledger.Done] + calls[ledger.Outdated],
		Failed: calls[ledger.Failed], Outdated: calls[ledger.Outdated],
	}
	if err != nil {
		result.Stopped = Faulted
	}
	return result
}

// Complete reports whether running again with the same options would ask nothing.
func (r *Result) Complete() bool {
	return r.Done >= r.Planned && r.Outdated == 0 && r.Unjudged == 0 && !r.Undecided
}

// A StopReason says why a sweep ended before it had tried every call.
type StopReason string

// The reasons for an early end.
const (
	NotStopped  StopReason = ""
	Interrupted StopReason = "interrupted" // by Stop or the context
	TimeUp      StopReason = "time is up"  // by For
	Faulted     StopReason = "fault"       // by the error that is returned with it
)

package schedule

import (
	"slices"
	"sync"
)

const none = -1

// A Job is a call that has been handed out.
type Job struct {
	Call
	Round    int
	Attempts int // the caller's count, kept while the job is queued again
}

// A Queue shares out the work among hosts, each taking it at its own speed. It
// and its lanes are safe for concurrent use.
type Queue struct {
	mu       sync.Mutex
	changed  sync.Cond
	cursors  []cursor // by model
	returned [][]Job  // by model
	lanes    []*Lane
	closed   bool
}

// A Lane is one host's end of a Queue.
type Lane struct {
	queue    *Queue
	model    int
	block    []Job
	inFlight int
	paused   bool
	banned   []bool // by model
}

// New returns a queue of the work, with a lane for each host.
func New(work Work, hosts int) (*Queue, []*Lane) {
	q := &Queue{returned: make([][]Job, work.Models)}
	q.changed.L = &q.mu
	order := FixtureOrder(work.Fixtures)
	for model := range work.Models {
		q.cursors = append(q.cursors, cursor{work: &work, order: order, model: model})
		q.cursors[model].take()
	}
	for range hosts {
		q.lanes = append(q.lanes, &Lane{queue: q, model: none, banned: make([]bool, work.Models)})
	}
	return q, q.lanes
}

// Close makes every Next report false from now on.
func (q *Queue) Close() {
	q.change(func() { q.closed = true })
}

// Stuck reports whether calls are waiting and none is going or can start until
// a paused lane resumes.
func (q *Queue) Stuck() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return !q.finished() && !slices.ContainsFunc(q.lanes, func(l *Lane) bool { return !l.paused && l.hasWork() })
}

func (q *Queue) change(apply func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	apply()
	q.changed.Broadcast()
}

func (q *Queue) finished() bool {
	return !slices.ContainsFunc(q.lanes, (*Lane).hasWork)
}

// waiting reports the round of a model's next call that no lane holds.
func (q *Queue) waiting(model int) (round int, found bool) {
	if returned := q.returned[model]; len(returned) > 0 {
		return returned[0].Round, true
	}
	return q.cursors[model].round, len(q.cursors[model].ahead) > 0
}

// Next waits for a job, which the caller must then Finish or Return. It reports
// false once the queue is closed, or has nothing that any lane may do.
func (l *Lane) Next() (Job, bool) {
	q := l.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed {
		if !l.paused && l.fill() {
			job := l.block[0]
			l.block = l.block[1:]
			l.inFlight++
			return job, true
		}
		if q.finished() {
			break
		}
		q.changed.Wait()
	}
	return Job{}, false
}

// Finish ends a job for good.
func (l *Lane) Finish() {
	l.queue.change(func() { l.inFlight-- })
}

// Return queues a job again, ahead of the others, for any host.
func (l *Lane) Return(job Job) {
	l.queue.change(func() {
		l.inFlight--
		l.queue.returned[job.Model] = slices.Insert(l.queue.returned[job.Model], 0, job)
	})
}

// Pause gives the lane no job until Resume.
func (l *Lane) Pause() {
	l.queue.change(func() {
		l.paused = true
		l.release()
	})
}

// Resume undoes Pause.
func (l *Lane) Resume() {
	l.queue.change(func() { l.paused = false })
}

// Ban gives the lane no more jobs of a model, and reports whether another lane
// still may do them.
func (l *Lane) Ban(model int) (othersCan bool) {
	l.queue.change(func() {
		l.banned[model] = true
		l.release()
		othersCan = slices.ContainsFunc(l.queue.lanes, func(other *Lane) bool { return !other.banned[model] })
	})
	return othersCan
}

func (l *Lane) release() {
	if len(l.block) > 0 {
		l.queue.returned[l.model] = append(l.queue.returned[l.model], l.block...)
		l.block = nil
	}
}

func (l *Lane) hasWork() bool {
	return l.inFlight > 0 || len(l.block) > 0 || l.nextModel() != none
}

// fill reports whether it could put a job into the lane's block.
func (l *Lane) fill() bool {
	q := l.queue
	if l.model != none && !l.banned[l.model] && len(q.returned[l.model]) > 0 {
		l.block = slices.Insert(l.block, 0, q.returned[l.model][0])
		q.returned[l.model] = q.returned[l.model][1:]
	}
	if len(l.block) > 0 {
		return true
	}
	model := l.nextModel()
	if model == none {
		return l.steal()
	}
	if !l.load(model) {
		return false
	}
	if len(q.returned[model]) == 0 {
		l.block = q.cursors[model].take()
	}
	q.changed.Broadcast() // idle workers may share the block
	return l.fill()
}

// nextModel picks the model that is furthest behind. To spare the host a load,
// its present model wins a tie, and one that another host is at counts as a
// round further on.
func (l *Lane) nextModel() int {
	best, bestRank := none, 0
	for model, banned := range l.banned {
		round, found := l.queue.waiting(model)
		if banned || !found {
			continue
		}
		if slices.ContainsFunc(l.queue.lanes, func(other *Lane) bool { return other != l && !other.paused && other.model == model }) {
			round++
		}
		if work := l.queue.cursors[model].work; work.Stages != nil {
			round += work.Stages[model] * (rounds(work.Seeds) + 1)
		}
		if best == none || round < bestRank || round == bestRank && model == l.model {
			best, bestRank = model, round
		}
	}
	return best
}

// load turns the lane to a model, unless calls of another are still in flight.
func (l *Lane) load(model int) bool {
	if l.inFlight == 0 {
		l.model = model
	}
	return l.model == model
}

// steal takes the last job of another lane's block, so that the end of a sweep
// does not wait for its slowest host.
func (l *Lane) steal() bool {
	for _, other := range l.queue.lanes {
		if last := len(other.block) - 1; last >= 0 && !l.banned[other.model] && l.load(other.model) {
			l.block, other.block = []Job{other.block[last]}, other.block[:last]
			return true
		}
	}
	return false
}

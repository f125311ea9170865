// Package merge joins the shards of one sweep into a run folder of the whole.
package merge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rulediff/internal/grade"
	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
	"rulediff/jobs/internal/folder"
	"rulediff/jobs/internal/ledger"
	"rulediff/jobs/internal/shard"
)

// Options are as in jobs.MergeOptions.
type Options struct {
	Out, Version string
	Shards       []string
	Notice       feedback.Notice
	Publish      folder.Publish
}

// Run returns the calls of the whole sweep, and the shards that were not given.
// Beside an error the calls are nil unless all were copied.
func Run(ctx context.Context, opts Options) (calls *ledger.Tally, absent []string, err error) {
	m := &merger{opts: opts}
	defer m.close()
	if err := m.openShards(opts.Shards); err != nil {
		return nil, nil, err
	}
	if err := m.openOut(); err != nil {
		return nil, nil, err
	}
	for _, run := range m.shards {
		if err := errors.Join(m.copyRows(ctx, run), m.copyLabels(run)); err != nil {
			return nil, nil, fmt.Errorf("merging %s: %w; the same command continues", run.Dir, err)
		}
	}
	absent, unfinished := m.lackingShards()
	if len(unfinished) > 0 {
		m.opts.Notice.Sayf("these shards are unfinished: %s", strings.Join(unfinished, ", "))
	}
	if m.calls.Total.Left() > 0 {
		m.opts.Notice.Sayf("finish the shards and merge again, or resume %s itself, with --host if the shards' servers are gone", m.writer.Dir)
	}
	return &m.calls.Total, absent, folder.Finish(m.writer, opts.Publish)
}

type merger struct {
	opts   Options
	shards []*store.Run
	count  int // the N of every shard

	whole  definition.Definition
	writer *store.Writer
	calls  *ledger.Ledger
	labels map[string]bool // those that the folder has
}

func (m *merger) close() {
	for _, run := range m.shards {
		run.Close()
	}
	if m.writer != nil {
		m.writer.Close()
	}
}

func (m *merger) openShards(dirs []string) error {
	if m.opts.Out == "" || len(dirs) == 0 {
		return feedback.Refusef("name the folder to write and the shards to join: merge --out RUN SHARD…")
	}
	for _, dir := range dirs {
		if folder.Same(dir, m.opts.Out) {
			continue // a pattern such as out/* also matches an earlier merge
		}
		if folder.NeverBegan(dir) {
			m.opts.Notice.Sayf("%s holds no run yet, so its shard counts as missing", dir)
			continue
		}
		run, err := folder.Open(dir)
		if err != nil {
			return err
		}
		m.shards = append(m.shards, run)
		if err := m.admit(run); err != nil {
			return err
		}
	}
	if len(m.shards) == 0 {
		return feedback.Refusef("there is no shard to merge into %s; name the shards' folders, and give --out another", m.opts.Out)
	}
	return nil
}

// admit checks the shard that was opened last against the first.
func (m *merger) admit(run *store.Run) error {
	part, err := shard.Parse(run.Manifest.Shard)
	if err != nil {
		return feedback.Refusef("%s is a whole run and no shard; to set runs side by side, use `rulediff compare`", run.Dir)
	}
	next, first := definition.Of(run), m.shards[0]
	if run == first {
		m.whole, m.count = next, part.Count
		m.whole.Shard, m.whole.ShardBatches = "", nil
		return nil
	}
	found := definition.Lacks(&m.whole, &next, run.Dir)
	if len(found) == 0 {
		found = definition.Lacks(&next, &m.whole, first.Dir)
	}
	if part.Count != m.count {
		found = append(found, fmt.Sprintf("one is shard %s and the other %s", first.Manifest.Shard, part))
	}
	if len(found) > 0 {
		return feedback.Refusef("%s and %s are shards of different sweeps:\n  - %s\nRun every shard with the same flags",
			first.Dir, run.Dir, strings.Join(found, "\n  - "))
	}
	if i := slices.IndexFunc(m.shards, func(other *store.Run) bool { return other.Manifest.Shard == part.String() }); m.shards[i] != run {
		m.opts.Notice.Sayf("%s and %s are both shard %s; each call counts once", m.shards[i].Dir, run.Dir, part)
	}
	m.whole.Absorb(&next)
	return nil
}

// openOut locks the folder, finds what it holds, and records the whole sweep.
func (m *merger) openOut() (err error) {
	dir := m.opts.Out
	if store.Exists(dir) {
		m.writer, err = folder.Lock(dir)
	} else if err = folder.CheckVacant(dir); err == nil {
		m.writer, err = store.Acquire(dir)
	}
	if err != nil {
		return err
	}
	earlier := &store.Run{Dir: dir}
	m.whole.Name(dir)
	if store.Exists(dir) {
		if earlier, err = m.openEarlier(); err != nil {
			return err
		}
		defer earlier.Close()
	}
	if m.calls, err = ledger.New(&m.whole); err != nil {
		return err
	}
	m.labels = map[string]bool{}
	err = verdicts.Labels(earlier, func(label store.Label) error {
		m.labels[labelKey(label)] = true
		return nil
	})
	if err = errors.Join(err, m.calls.Read(earlier, &m.whole)); err != nil {
		return err
	}
	m.whole.Planned, m.whole.Rulediff, m.whole.Grader = m.calls.Total.Planned(), m.opts.Version, grade.Version
	verdicts.AdoptGuard(&m.whole.Manifest, m.opts.Notice)
	return m.writer.Save(m.whole.Manifest, m.whole.Fixtures)
}

// openEarlier accepts a folder whose sweep is the shards', or has since grown into it.
func (m *merger) openEarlier() (*store.Run, error) {
	run, err := folder.Open(m.opts.Out)
	if err != nil {
		return nil, err
	}
	earlier := definition.Of(run)
	found := definition.Lacks(&earlier, &m.whole, m.shards[0].Dir)
	if earlier.Shard != "" {
		found = []string{"it is shard " + earlier.Shard}
	}
	if earlier.Rounds != nil {
		found = []string{"it was run until " + earlier.Rounds.Until}
	}
	if len(found) > 0 {
		run.Close()
		return nil, feedback.Refusef("%s holds another run:\n  - %s\nGive --out a new folder", run.Dir, strings.Join(found, "\n  - "))
	}
	m.whole.Run, m.whole.CreatedAt = earlier.Run, earlier.CreatedAt
	m.whole.Absorb(&earlier)
	return run, nil
}

// copyRows takes each call once, and a reply before an error.
func (m *merger) copyRows(ctx context.Context, run *store.Run) error {
	const batchRows, batchBytes = 1024, 4 << 20
	finder := ledger.NewFinder(&m.whole)
	var batch []*store.Row
	held := 0
	err := run.Scan(func(row *store.Row) error {
		call, s, found := finder.Find(row.Receipt())
		if !found || s <= m.calls.At(call) {
			return ctx.Err()
		}
		m.calls.Set(call, s)
		if store.IsLabel(row.GradedBy) {
			row.GraderVersion = "" // a label has replaced part of the grader's verdict
		}
		batch, held = append(batch, new(*row)), held+len(row.Text())+len(row.Thinking)
		if len(batch) < batchRows && held < batchBytes {
			return ctx.Err()
		}
		_, err := m.writer.Post(batch...)
		batch, held = batch[:0], 0
		return err
	})
	if err != nil {
		return err
	}
	return m.writer.Append(batch...)
}

func (m *merger) copyLabels(run *store.Run) error {
	var labels []store.Label
	err := verdicts.Labels(run, func(label store.Label) error {
		if key := labelKey(label); !m.labels[key] {
			labels = append(labels, label)
		}
		return nil
	})
	if err != nil || len(labels) == 0 {
		return err
	}
	for _, label := range labels {
		m.labels[labelKey(label)] = true
	}
	return m.writer.AppendLabels(labels...)
}

func labelKey(label store.Label) string {
	return fmt.Sprintln(label.Key, label.ReplyDigest, label.By, label.Who, label.Sampled, label.At.UnixNano())
}

// lackingShards names the shards with calls left, by whether they were given.
func (m *merger) lackingShards() (absent, unfinished []string) {
	if m.calls.Total.Left() == 0 {
		return nil, nil
	}
	for index := range m.count {
		part := shard.Shard{Index: index, Count: m.count}
		if !m.calls.LacksCallsOf(part, m.whole.Fixtures, m.shards[0].Manifest.ShardBatches) {
			continue
		}
		if slices.ContainsFunc(m.shards, func(run *store.Run) bool { return run.Manifest.Shard == part.String() }) {
			unfinished = append(unfinished, part.String())
		} else {
			absent = append(absent, part.String())
		}
	}
	return absent, unfinished
}

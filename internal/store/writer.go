package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"rulediff/fixtures"
)

// ErrLocked says that another process is writing the folder.
var ErrLocked = errors.New("another rulediff is writing this folder")

// A Writer is the one process that may change a run folder.
//
// The journal is made before any change and removed only once results.parquet
// reflects them all. So a folder without one is up to date, and after a crash
// at any point readers see each call that was synced, once.
type Writer struct {
	Dir  string
	lock *flock.Flock
	held fs.FileInfo // the lock file

	mu      sync.Mutex
	journal *lineLog
	labels  *lineLog
}

// Acquire makes dir if need be and locks it until Close or the process's end.
func Acquire(dir string) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	_ = syncDir(filepath.Dir(filepath.Clean(dir))) // we may have no right to read the parent
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("%s: %w; wait for it to end, or stop it", dir, ErrLocked)
	}
	held, err := os.Stat(lock.Path())
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return &Writer{Dir: dir, lock: lock, held: held}, nil
}

// checkHeld fails if Dir is no longer the folder that was locked. Another run
// may have begun under that name.
func (w *Writer) checkHeld() error {
	now, err := os.Stat(w.lock.Path())
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(w.held, now) {
		return fmt.Errorf("%s was moved or deleted while in use, or lost its %s; to finish it, run with --out where it is now", w.Dir, lockFile)
	}
	return err
}

// Save stores the run's settings and fixtures.
func (w *Writer) Save(manifest Manifest, all []fixtures.Fixture) error {
	if _, err := w.log(&w.journal, journalFile); err != nil {
		return err
	}
	if err := w.DropBest(); err != nil {
		return err
	}
	err := w.WriteFile(fixturesFile, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		for i := range all {
			if err := encoder.Encode(&all[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.SaveManifest(manifest)
}

// SaveManifest leaves the folder up to date, so it is for a change on which no result depends.
func (w *Writer) SaveManifest(manifest Manifest) error {
	manifest.Format = Format
	return w.WriteFile(manifestFile, func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(manifest)
	})
}

// Append returns once the rows are on disk. It is safe for concurrent use.
func (w *Writer) Append(rows ...*Row) error {
	commit, err := w.Post(rows...)
	if err != nil {
		return err
	}
	return commit.Wait()
}

// Post returns once the rows would outlive the process. They outlive a power
// cut once the commit is done. It is safe for concurrent use.
func (w *Writer) Post(rows ...*Row) (Commit, error) {
	journal, err := w.log(&w.journal, journalFile)
	if err != nil {
		return Commit{}, err
	}
	return postLines(journal, rows)
}

// AppendLabels returns once the labels are on disk. It is safe for concurrent use.
func (w *Writer) AppendLabels(labels ...Label) error {
	if _, err := w.log(&w.journal, journalFile); err != nil {
		return err
	}
	log, err := w.log(&w.labels, labelsFile)
	if err != nil {
		return err
	}
	commit, err := postLines(log, labels)
	if err != nil {
		return err
	}
	return commit.Wait()
}

// Settle replaces results.parquet with the rows that derive makes of the run,
// and then removes the journal. Nothing may be appended meanwhile.
func (w *Writer) Settle(derive func(*Run, func(*Row) error) error) error {
	err := w.WriteFile(resultsFile, func(out io.Writer) error {
		run, err := Open(w.Dir)
		if err != nil {
			return err
		}
		defer run.Close()
		return writeResults(out, func(write func(*Row) error) error { return derive(run, write) })
	})
	if err != nil {
		return err
	}
	if err := w.closeLogs(); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(w.Dir, journalFile)); err != nil {
		return err
	}
	return syncDir(w.Dir)
}

// WriteFile replaces a file of the folder, wholly or not at all.
func (w *Writer) WriteFile(name string, write func(io.Writer) error) error {
	if err := w.checkHeld(); err != nil {
		return err
	}
	return replaceFile(filepath.Join(w.Dir, name), write)
}

// Close releases the folder.
func (w *Writer) Close() error {
	return errors.Join(w.closeLogs(), w.lock.Unlock())
}

func (w *Writer) log(slot **lineLog, name string) (*lineLog, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if *slot != nil {
		return *slot, nil
	}
	err := w.checkHeld()
	if err == nil {
		*slot, err = openLineLog(filepath.Join(w.Dir, name))
	}
	return *slot, err
}

func (w *Writer) closeLogs() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	for _, log := range []*lineLog{w.journal, w.labels} {
		if log != nil {
			errs = append(errs, log.close())
		}
	}
	w.journal, w.labels = nil, nil
	return errors.Join(errs...)
}

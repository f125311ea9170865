// Package folder makes, opens and locks run folders, and refuses a path that is none.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"rulediff/internal/store"
	"rulediff/internal/verdicts"
	"rulediff/jobs/internal/feedback"
)

// DefaultParent holds the runs that are given no folder.
const DefaultParent = "out"

// Open is store.Open, for which a folder that is no run is the caller's mistake.
func Open(dir string) (*store.Run, error) {
	run, err := store.Open(dir)
	if errors.Is(err, store.ErrNotRun) {
		return nil, &feedback.InputError{Err: err}
	}
	return run, err
}

// Lock leaves no lock file in a folder that only looks like a run.
func Lock(dir string) (*store.Writer, error) {
	if _, err := store.ReadManifest(dir); errors.Is(err, store.ErrNotRun) {
		return nil, &feedback.InputError{Err: err}
	}
	return store.Acquire(dir)
}

// Reopen locks and opens a run folder that exists. The caller closes both.
func Reopen(dir string) (*store.Writer, *store.Run, error) {
	if !store.Exists(dir) {
		_, err := Open(dir)
		return nil, nil, err
	}
	writer, err := Lock(dir)
	if err != nil {
		return nil, nil, err
	}
	run, err := Open(dir)
	if err != nil {
		return nil, nil, errors.Join(err, writer.Close())
	}
	return writer, run, nil
}

// Create locks a folder for a new run: dir, or else a new one under out/.
func Create(dir string) (writer *store.Writer, err error) {
	if dir == "" {
		if dir, err = newFolder(); err != nil {
			return nil, err
		}
	}
	if writer, err = store.Acquire(dir); err == nil && store.Exists(dir) {
		return nil, errors.Join(fmt.Errorf("another rulediff has just made a run in %s; run the command again to extend it", dir), writer.Close())
	}
	return writer, err
}

// A Publish writes the files that are derived from a settled run.
type Publish func(*store.Writer) error

// Finish brings a folder's results up to date, and then what is derived from them.
func Finish(writer *store.Writer, publish Publish) error {
	if err := verdicts.Settle(writer); err != nil {
		return err
	}
	return publish(writer)
}

// CheckVacant refuses a place where a new run would overwrite something.
func CheckVacant(dir string) error {
	if dir == "" {
		return nil
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return feedback.Refusef("%s is a file; give --out a folder", dir)
	}
	if name := store.InTheWay(dir); name != "" {
		return feedback.Refusef("%s is no run folder, as it has no manifest.json, and a run would overwrite its %s; give --out a new folder", dir, name)
	}
	return nil
}

// newFolder makes a folder of its own under out/, named by the time.
func newFolder() (string, error) {
	if err := os.MkdirAll(DefaultParent, 0o755); err != nil {
		return "", err
	}
	stem := filepath.Join(DefaultParent, time.Now().Format("2006-01-02-150405"))
	for dir, n := stem, 2; ; dir, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if err := os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// Same reports whether two paths lead to one folder.
func Same(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// NeverBegan reports whether dir is empty, or as a run leaves it that is killed
// before it has a manifest.
func NeverBegan(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && (len(entries) == 0 || store.WasLocked(dir) && !store.Exists(dir) && store.InTheWay(dir) == "")
}

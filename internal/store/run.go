package store

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"rulediff/fixtures"
	"rulediff/internal/llm"
)

const (
	manifestFile = "manifest.json"
	fixturesFile = "fixtures.jsonl"
	journalFile  = "journal.jsonl"
	labelsFile   = "labels.jsonl"
	resultsFile  = "results.parquet"
	lockFile     = ".lock"
)

// ErrNotRun says that a path is no run folder that this build can open.
var ErrNotRun = errors.New("not a run folder")

// A Run is a run folder as it was when opened. It needs no lock, and is safe
// to read while a Writer goes on.
type Run struct {
	Dir      string
	Manifest Manifest
	Fixtures []fixtures.Fixture

	journal *journalReader // nil where there is none
	results *resultsReader // nil where there is none
}

// Exists reports whether dir holds a run.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestFile))
	return err == nil
}

// WasLocked reports whether a Writer has ever had dir.
func WasLocked(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, lockFile))
	return err == nil
}

// InTheWay names a file in dir, which holds no run, that a new run would
// overwrite or take for its own. It passes over what a killed start has left.
func InTheWay(dir string) string {
	names := []string{resultsFile, journalFile, labelsFile, "summary.parquet", "report.md", "report.html"}
	if !WasLocked(dir) {
		names = append(names, fixturesFile)
	}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Size() > 0 {
			return name
		}
	}
	return ""
}

// Open opens a finished, going or killed run. The caller closes it.
func Open(dir string) (*Run, error) {
	if !Exists(dir) {
		return nil, fmt.Errorf("%s: %w: it has no %s; name a folder that `rulediff run` wrote", dir, ErrNotRun, manifestFile)
	}
	run := &Run{Dir: dir}
	if err := run.open(); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// open reads the files in the opposite order to the one in which a Writer
// changes them, so that no row is missed and none lacks its fixture.
func (r *Run) open() (err error) {
	if r.journal, err = openJournal(r.path(journalFile)); err != nil {
		return err
	}
	r.results, err = openResults(r.path(resultsFile))
	manifest, manifestErr := ReadManifest(r.Dir)
	if manifestErr != nil {
		return manifestErr // a newer format explains whatever else failed
	}
	if err != nil {
		return err
	}
	r.Manifest = manifest
	r.Fixtures, err = readFixtures(r.path(fixturesFile))
	return err
}

// Settled reports whether results.parquet is up to date, so that Scan's rows
// have every column filled.
func (r *Run) Settled() bool {
	return r.journal == nil
}

// Scan passes each stored row once, the newest where a call was asked again.
// fn may change a row and keep what its fields refer to, but not the row itself.
func (r *Run) Scan(fn func(*Row) error) error {
	if r.journal == nil {
		return scanResults(r.results, fn)
	}
	if err := r.journal.index(r.results); err != nil {
		return err
	}
	err := scanResults(r.results, func(row *Row) error {
		if r.journal.holds(row) {
			return nil
		}
		return fn(row)
	})
	if err != nil {
		return err
	}
	return r.journal.scan(fn)
}

// FixturesByID points into r.Fixtures.
func (r *Run) FixturesByID() map[string]*fixtures.Fixture {
	index := make(map[string]*fixtures.Fixture, len(r.Fixtures))
	for i := range r.Fixtures {
		index[r.Fixtures[i].ID] = &r.Fixtures[i]
	}
	return index
}

// Close releases the run's files.
func (r *Run) Close() error {
	var errs []error
	if r.journal != nil {
		errs = append(errs, r.journal.file.Close())
	}
	if r.results != nil {
		errs = append(errs, r.results.file.Close())
	}
	return errors.Join(errs...)
}

func (r *Run) path(name string) string {
	return filepath.Join(r.Dir, name)
}

// ReadManifest reads a run's settings alone.
func ReadManifest(dir string) (Manifest, error) {
	var manifest Manifest
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return manifest, err
	}
	err = json.Unmarshal(data, &manifest)
	switch {
	case manifest.Format > Format:
		return manifest, fmt.Errorf("%s: %w for this rulediff: its format is %d and this build reads up to %d; upgrade rulediff",
			path, ErrNotRun, manifest.Format, Format)
	case err != nil:
		return manifest, fmt.Errorf("%s: %w: %w; restore the file from a copy", path, ErrNotRun, err)
	case manifest.Format < 1:
		return manifest, fmt.Errorf("%s: %w: rulediff did not write this file", path, ErrNotRun)
	case manifest.Format == 1:
		manifest.SharedSeeds = manifest.API != llm.SystemOne // which takes no seed
	}
	return manifest, nil
}

func readFixtures(path string) ([]fixtures.Fixture, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var all []fixtures.Fixture
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		var fixture fixtures.Fixture
		if err := decoder.Decode(&fixture); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; restore the file from a copy", path, len(all)+1, err)
		}
		all = append(all, fixture)
	}
	return all, nil
}

// openSized opens a file with its present size. A missing one is nil.
func openSized(path string) (*os.File, int64, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
)

// A journalReader reads the rows stored since results.parquet was written.
type journalReader struct {
	file *os.File
	size int64

	newest   map[series]map[int64]int32 // the line of each call's newest row, by seed
	replaced map[int32]bool             // lines that another row outdates
}

// A series is the calls that differ in the seed alone.
type series struct {
	Model, Arm, Fixture string
}

func openJournal(path string) (*journalReader, error) {
	file, size, err := openSized(path)
	if file == nil {
		return nil, err
	}
	return &journalReader{file: file, size: size}, nil
}

// index finds the lines that count.
func (j *journalReader) index(results *resultsReader) error {
	if j.newest != nil {
		return nil
	}
	if err := j.findNewest(); err != nil {
		return err
	}
	return j.dropOutranked(results)
}

// dropOutranked sets aside the lines for which the results have a better row. A
// folder that is copied during a sweep and again later keeps the old journal.
func (j *journalReader) dropOutranked(results *resultsReader) error {
	if len(j.newest) == 0 {
		return nil
	}
	rivals := map[int32]Receipt{} // by line
	err := scanResults(results, func(r *Receipt) error {
		if line, found := j.newest[series{r.Model, r.Arm, r.Fixture}][r.Seed]; found {
			rivals[line] = *r
		}
		return nil
	})
	if err != nil || len(rivals) == 0 {
		return err
	}
	return j.scan(func(row *Row) error {
		seeds := j.newest[series{row.Model, row.Arm, row.Fixture}]
		if rival, found := rivals[seeds[row.Seed]]; found && rival.outranks(row.Receipt()) {
			j.replaced[seeds[row.Seed]] = true
			delete(seeds, row.Seed)
		}
		return nil
	})
}

// findNewest finds each call's newest line. A line starts with its key, so there
// is no need to decode the rest.
func (j *journalReader) findNewest() error {
	newest, replaced := map[series]map[int64]int32{}, map[int32]bool{}
	byPrefix := map[string]map[int64]int32{}
	err := scanLines(j.file, j.size, func(number int, line []byte) error {
		prefix, rest, _ := bytes.Cut(line, []byte(`,"seed":`))
		digits, _, _ := bytes.Cut(rest, []byte(","))
		seed, err := strconv.ParseInt(string(digits), 10, 64)
		if err != nil {
			return j.lineError(number, err)
		}
		seeds := byPrefix[string(prefix)]
		if seeds == nil {
			var key series
			if err := json.Unmarshal(append(slices.Clip(prefix), '}'), &key); err != nil {
				return j.lineError(number, err)
			}
			if newest[key] == nil {
				newest[key] = map[int64]int32{}
			}
			seeds = newest[key]
			byPrefix[string(prefix)] = seeds
		}
		if earlier, found := seeds[seed]; found {
			replaced[earlier] = true
		}
		seeds[seed] = int32(number)
		return nil
	})
	if err == nil {
		j.newest, j.replaced = newest, replaced
	}
	return err
}

func (j *journalReader) holds(row *Row) bool {
	_, found := j.newest[series{row.Model, row.Arm, row.Fixture}][row.Seed]
	return found
}

// scan passes over the lines that index has found to be replaced.
func (j *journalReader) scan(fn func(*Row) error) error {
	var row Row
	return scanLines(j.file, j.size, func(number int, line []byte) error {
		if j.replaced[int32(number)] {
			return nil
		}
		row = Row{}
		if err := decodeRow(line, &row); err != nil {
			return j.lineError(number, err)
		}
		return fn(&row)
	})
}

func (j *journalReader) lineError(number int, err error) error {
	return fmt.Errorf("%s:%d: %w; delete the line to ask that call again", j.file.Name(), number, err)
}

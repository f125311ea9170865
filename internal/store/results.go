package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

const (
	// formatKey marks the file as ours: parquet-go reads any other without error.
	formatKey = "rulediff.results.format"

	batchRows = 64
	// A row group is held in memory until it is full, by either measure.
	groupRows  = 50_000
	groupBytes = 24 << 20
)

// longColumns get no statistics, which would copy whole values.
var longColumns = []string{"context", "prompt", "reply", "thinking", "error", "evidence", "given", "raw_reply", "guard_reason"}

type resultsReader struct {
	file    *os.File
	parquet *parquet.File
}

func openResults(path string) (*resultsReader, error) {
	file, size, err := openSized(path)
	if file == nil {
		return nil, err
	}
	opened, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err == nil {
		if _, ours := opened.Lookup(formatKey); !ours {
			err = errors.New("rulediff did not write this file")
		}
	}
	if err != nil {
		return nil, errors.Join(damaged(path, err), file.Close())
	}
	return &resultsReader{file: file, parquet: opened}, nil
}

// scanResults reads the columns that T has.
func scanResults[T any](r *resultsReader, fn func(*T) error) error {
	if r == nil {
		return nil
	}
	reader := parquet.NewGenericReader[T](r.parquet)
	defer reader.Close()
	batch := make([]T, batchRows)
	for {
		clear(batch) // so that no pointer given to fn is written through later
		n, readErr := reader.Read(batch)
		for i := range batch[:n] {
			if err := fn(&batch[i]); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if readErr != nil {
			return damaged(r.file.Name(), readErr)
		}
	}
}

func damaged(path string, err error) error {
	return fmt.Errorf("%s cannot be read: %w; restore it from a copy, or move it away to ask its calls again", path, err)
}

// writeResults writes the rows that source passes to its argument.
func writeResults(w io.Writer, source func(func(*Row) error) error) error {
	options := []parquet.WriterOption{
		parquet.Compression(&smallZstd{}),
		parquet.PageBufferSize(pageBytes),
		parquet.MaxRowsPerRowGroup(groupRows),
		parquet.KeyValueMetadata(formatKey, strconv.Itoa(Format)),
	}
	for _, column := range longColumns {
		options = append(options, parquet.SkipPageBounds(column), parquet.SkipPageStatistics(column))
	}
	writer := parquet.NewGenericWriter[Row](w, options...)
	batch, held := make([]Row, 0, batchRows), 0
	flush := func() error {
		_, err := writer.Write(batch)
		batch = batch[:0]
		if err == nil && held >= groupBytes {
			held, err = 0, writer.Flush()
		}
		return err
	}
	err := source(func(row *Row) error {
		batch = append(batch, storable(row))
		held += len(row.Text()) + len(row.Thinking) + 4*len(row.WordLogprobs)
		if len(batch) < batchRows && held < groupBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	if err := flush(); err != nil {
		return err
	}
	return writer.Close()
}

// storable makes empty lists null, and mends text that was cut inside a
// character: other readers refuse a whole column for one such value.
func storable(from *Row) Row {
	row := *from
	if row.Reply != nil {
		row.Reply = new(strings.ToValidUTF8(*row.Reply, "\uFFFD"))
	}
	for _, text := range []*string{&row.Thinking, &row.Error, &row.Evidence, &row.Given, &row.GuardReason} {
		*text = strings.ToValidUTF8(*text, "\uFFFD")
	}
	if len(row.Answers) == 0 {
		row.Answers = nil
	}
	if len(row.WordLogprobs) == 0 {
		row.WordLogprobs = nil
	}
	if len(row.Probabilities) == 0 {
		row.Probabilities = nil
	}
	return row
}

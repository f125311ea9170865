// Package export writes a result for programs: as JSON, CSV, Parquet or JUnit.
package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"rulediff/compare"
	"rulediff/internal/plain"
)

// JSON writes what json.Marshal would, with one row to a line. It goes row
// by row, since a result may list a million fixtures.
func JSON(w *bufio.Writer, result *compare.Result) error {
	before := "{\n"
	for field, value := range reflect.ValueOf(*result).Fields() {
		key := field.Tag.Get("json")
		if !field.IsExported() || key == "-" {
			continue
		}
		fmt.Fprintf(w, "%s  %q: ", before, key)
		before = ",\n"
		if err := writeJSONRows(w, value); err != nil {
			return err
		}
	}
	_, err := w.WriteString("\n}\n")
	return err
}

// Pairs writes one pair to a line.
func Pairs(w *bufio.Writer, selection *compare.Selection) error {
	return selection.Each(func(pair compare.Pair) error {
		if err := writeJSONValue(w, "", pair); err != nil {
			return err
		}
		return w.WriteByte('\n')
	})
}

func writeJSONRows(w *bufio.Writer, value reflect.Value) error {
	if value.Kind() != reflect.Slice || value.Len() == 0 {
		return writeJSONValue(w, "", value.Interface())
	}
	before := "[\n    "
	for i := range value.Len() {
		if err := writeJSONValue(w, before, value.Index(i).Addr().Interface()); err != nil {
			return err
		}
		before = ",\n    "
	}
	_, err := w.WriteString("\n  ]")
	return err
}

// writeJSONValue writes one value after a prefix, in a form that is safe to print.
func writeJSONValue(w *bufio.Writer, prefix string, value any) error {
	buffer := bytes.NewBuffer(append(w.AvailableBuffer(), prefix...))
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(plain.JSON(bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))))
	return err
}

package export

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"rulediff/compare"
	"rulediff/internal/plain"
)

// A summaryRow is a rate or an effect: one line of summary.parquet and of the
// CSV. A column that belongs to the other kind is null.
type summaryRow struct {
	Run          string   `parquet:"run,dict"`
	Kind         string   `parquet:"kind,dict"`
	Model        string   `parquet:"model,dict"`
	Arm          string   `parquet:"arm,dict"`
	Against      string   `parquet:"against,dict,optional"`
	AgainstModel string   `parquet:"against_model,dict,optional"`
	AgainstRun   string   `parquet:"against_run,dict,optional"`
	Category     string   `parquet:"category,dict"`
	Metric       string   `parquet:"metric,dict"`
	K            *int64   `parquet:"k"`
	N            *int64   `parquet:"n"`
	Pairs        *int64   `parquet:"pairs"`
	Clusters     int64    `parquet:"clusters"`
	Rate         *float64 `parquet:"rate"`
	Delta        *float64 `parquet:"delta"`
	Lo           float64  `parquet:"lo"`
	Hi           float64  `parquet:"hi"`
	P            *float64 `parquet:"p"`
	PAdjusted    *float64 `parquet:"p_adjusted"`
	Finding      string   `parquet:"finding,dict,optional"`
	Doubts       string   `parquet:"doubts,dict,optional"`
	// Of the row's arm.
	Unsure      *float64 `parquet:"unsure"`
	Recommended bool     `parquet:"recommended"`
}

func summaryRows(result *compare.Result) []summaryRow {
	onlyRun := ""
	if len(result.Runs) > 0 {
		onlyRun = result.Runs[0].ID
	}
	valid := func(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
	unsure := map[compare.Subject]*float64{}
	for _, arm := range result.Arms {
		if arm.Unsure != nil {
			unsure[arm.Subject] = &arm.Unsure.Rate
		}
	}
	about := func(kind string, s compare.Subject, category string, metric compare.Metric) summaryRow {
		return summaryRow{Run: valid(cmp.Or(s.Run, onlyRun)), Kind: kind, Model: valid(s.Model), Arm: valid(s.Arm),
			Category: valid(category), Metric: string(metric), Unsure: unsure[s], Recommended: result.Recommendation != nil && result.Recommendation.Subject == s}
	}
	var rows []summaryRow
	for _, rate := range result.Rates {
		row := about("rate", rate.Subject, rate.Category, rate.Metric)
		row.K, row.N, row.Clusters = new(int64(rate.K)), new(int64(rate.N)), int64(rate.Clusters)
		row.Rate, row.Lo, row.Hi = new(rate.Rate), rate.Lo, rate.Hi
		rows = append(rows, row)
	}
	for _, effect := range result.Effects {
		row := about("effect", effect.Subject, effect.Category, effect.Metric)
		row.Against, row.AgainstModel, row.AgainstRun = valid(effect.Against), valid(effect.AgainstModel), valid(effect.AgainstRun)
		row.Pairs, row.Clusters = new(int64(effect.Pairs)), int64(effect.Clusters)
		row.Delta, row.Lo, row.Hi = new(effect.Delta), effect.Lo, effect.Hi
		row.P, row.PAdjusted, row.Finding = new(effect.P), new(effect.PAdjusted), string(effect.Finding)
		row.Doubts = doubtNames(effect.Doubts)
		rows = append(rows, row)
	}
	return rows
}

func doubtNames(doubts compare.Doubts) string {
	var names []string
	for field, value := range reflect.ValueOf(doubts).Fields() {
		if value.Bool() {
			names = append(names, strings.ToLower(field.Name))
		}
	}
	return strings.Join(names, " ")
}

// Parquet writes the rates and effects as Parquet.
func Parquet(w io.Writer, result *compare.Result) error {
	return parquet.Write(w, summaryRows(result), parquet.Compression(&parquet.Zstd),
		parquet.KeyValueMetadata("rulediff.summary.format", strconv.Itoa(compare.Format)))
}

// CSV writes the rows of the Parquet summary.
func CSV(w io.Writer, result *compare.Result) error {
	var header []string
	for field := range reflect.TypeFor[summaryRow]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("parquet"), ",")
		header = append(header, name)
	}
	records := [][]string{header}
	for _, row := range summaryRows(result) {
		var record []string
		for _, value := range reflect.ValueOf(row).Fields() {
			record = append(record, csvCell(reflect.Indirect(value)))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func csvCell(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Invalid:
		return ""
	case reflect.String:
		return plain.Cell(value.String())
	}
	return fmt.Sprint(value.Interface())
}

package report

import (
	"io"
	"strconv"
	"strings"
	"testing"

	"rulediff/compare"
)

// millions are two runs of a million rows, with replies of about 300 bytes.
func millions() []sweep {
	deep, broad := wide, wide
	deep.name, deep.perCategory, deep.sets, deep.seeds = "arms=16,fixtures=625", 45, 65, 100
	broad.name, broad.perCategory, broad.sets, broad.seeds = "arms=2,fixtures=50000", 4000, 3000, 10
	broad.models, broad.rules, broad.guards = wide.models[:1], wide.rules[:1], nil
	deep.padding = strings.Repeat(" There is more to say on that.", 8)
	broad.padding = deep.padding
	return []sweep{deep, broad}
}

func BenchmarkMillionRows(b *testing.B) {
	for _, s := range millions() {
		b.Run(s.name, func(b *testing.B) {
			dir := s.write(b)
			result := resultOf(b, compare.Options{}, dir)
			b.Run("files", func(b *testing.B) { benchmarkFiles(b, result) })
			b.Run("open", func(b *testing.B) { benchmarkOpening(b, result) })
			b.Run("record", func(b *testing.B) { benchmarkRecord(b, dir) })
		})
	}
}

func benchmarkFiles(b *testing.B, result *compare.Result) {
	for b.Loop() {
		files, err := Files(result)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(len(files[1].Data))/1e6, "md-MB")
		b.ReportMetric(float64(len(files[2].Data))/1e6, "html-MB")
	}
}

// benchmarkOpening reports the time from the start of loading to a drawn page.
func benchmarkOpening(b *testing.B, result *compare.Result) {
	run, total := browser(b, "chromium"), 0.0
	page := render(b, result, Options{Format: HTML})
	for b.Loop() {
		ms, err := strconv.ParseFloat(strings.TrimSpace(run(b, map[string]string{"time": page})), 64)
		if err != nil {
			b.Fatal(err)
		}
		total += ms
	}
	b.ReportMetric(total/float64(b.N), "open-ms")
}

func benchmarkRecord(b *testing.B, dir string) {
	for b.Loop() {
		selection, err := compare.Pairs(dir, compare.PairOptions{})
		if err == nil {
			err = Pairs(io.Discard, selection, Options{Format: Markdown})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

package report

import (
	"bufio"
	"bytes"
	"slices"

	"rulediff/report/internal/doc"
	"rulediff/report/internal/sections"
	"rulediff/report/internal/view"
)

// briefLines is the most that the default text takes.
const briefLines = 60

// writeBrief shortens every list until the report fits. Where even that is not
// enough, as on a very narrow terminal, it cuts the end.
func writeBrief(w *bufio.Writer, v *view.View, options Options) {
	lines := func(all ...doc.Section) [][]byte {
		var text bytes.Buffer
		terminal := options.terminal(bufio.NewWriter(&text), doc.UsualWidth)
		for _, section := range all {
			terminal.Section(section)
		}
		_ = terminal.Flush() // a Buffer never fails
		return slices.Collect(bytes.Lines(text.Bytes()))
	}
	footer := lines(sections.Footer(v))
	footer = append([][]byte{{'\n'}}, footer[:min(len(footer), briefLines/4)]...)
	body, most := lines(sections.Brief(v, sections.MostListed)...), briefLines-len(footer)
	for room := sections.MostListed; len(body) > most && room > 1; {
		room -= 1 + room/6
		body = lines(sections.Brief(v, room)...)
	}
	_, _ = w.Write(slices.Concat(append(body[:min(len(body), most)], footer...)...)) // Flush tells of a fault
}

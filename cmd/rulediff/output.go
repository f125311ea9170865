package main

import (
	"cmp"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"rulediff/compare"
	"rulediff/jobs"
	"rulediff/report"
)

func formatsOf(verb string) []string {
	switch verb {
	case "check":
		return []string{"text", "json"}
	case "show":
		return []string{"text", "markdown", "json"}
	}
	return []string{"text", "markdown", "json", "csv", "html", "junit"}
}

func formatFlag(verb string) cli.Flag {
	return textFlag("format", "print as `FORMAT`: "+strings.Join(formatsOf(verb), ", ")+" (default: text)")
}

// checkFormat refuses a bad --format before any work is done.
func checkFormat(c *cli.Context) error {
	if formats := formatsOf(c.Command.Name); !slices.Contains(formats, string(layout(c).Format)) {
		return usagef("--format is %q; choose one of %s", c.String("format"), strings.Join(formats, ", "))
	}
	return nil
}

// layout fits the output to the flags and to the terminal, if there is one.
func layout(c *cli.Context) report.Options {
	format, _ := report.ParseFormat(c.String("format")) // checkFormat tells of a bad one
	columns := terminalColumns(c.App.Writer)
	return report.Options{
		Format: format, Full: c.Bool("full"), Thinking: c.Bool("thinking"), Width: columns,
		Color: columns > 0 && os.Getenv("NO_COLOR") == "" && (runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != ""),
	}
}

// terminalColumns is 0 where w is no terminal.
func terminalColumns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	columns, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(max(columns, 0), 80)
}

func printReport(c *cli.Context, result *compare.Result) error {
	return report.Write(c.App.Writer, result, layout(c))
}

// A reportMaker makes a run folder's reports, and keeps the comparison behind
// them so that it can be printed too.
type reportMaker struct {
	result *compare.Result
}

func (m *reportMaker) files(dir string) (files []jobs.File, err error) {
	if m.result, err = compare.Runs([]string{dir}, compare.Options{}); err != nil {
		return nil, err
	}
	made, err := report.Files(m.result)
	for _, file := range made {
		files = append(files, jobs.File(file))
	}
	return files, err
}

func folderReports(dir string) ([]jobs.File, error) {
	return new(reportMaker).files(dir)
}

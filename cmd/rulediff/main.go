// Rulediff measures what a rule in the system prompt does to a language
// model's answers. docs/cli.md describes its verbs, flags and exit codes.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// version is set by the Makefile.
var version string

func main() {
	os.Exit(run(context.Background(), os.Args, os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	app := newApp(stdin, stdout, stderr)
	if len(args) > 1 && args[len(args)-1] == completionRequest {
		return exitCode(stderr, complete(app, args[1:len(args)-1]))
	}
	args, err := flagsFirst(app, args)
	if err == nil {
		err = app.RunContext(ctx, args)
	}
	return exitCode(stderr, err)
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *cli.App {
	app := &cli.App{
		Name:      "rulediff",
		HelpName:  "rulediff",
		Usage:     "measure what a rule in the system prompt prevents, and what it costs",
		UsageText: "rulediff VERB [flags] [arguments]",
		Description: "Example:\n  rulediff run --model qwen3:30b --rule draft.txt --until settled --out out/night\n\n" +
			"`rulediff VERB --help` explains a verb.",
		Version: buildVersion(),
		Commands: []*cli.Command{
			initVerb(), checkVerb(), runVerb(), tuneVerb(), reportVerb(), compareVerb(), showVerb(),
			gradeVerb(), reviewVerb(), mergeVerb(), guardVerb(), completionVerb(),
		},
		Reader: stdin, Writer: stdout, ErrWriter: stderr,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {}, // exitCode decides
		OnUsageError:              asUsageError,
	}
	for _, verb := range app.Commands {
		verb.OnUsageError = asUsageError
		verb.HideHelpCommand = true // so that a file may be called "help"
	}
	return app
}

func asUsageError(_ *cli.Context, err error, _ bool) error {
	return usageError{err}
}

// buildVersion is the Makefile's version, else what `go install` recorded.
func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	switch {
	case !ok:
		return "unknown"
	case version != "":
		return fmt.Sprintf("%s (%s)", version, info.GoVersion)
	case info.Main.Version != "" && info.Main.Version != "(devel)":
		return fmt.Sprintf("%s (%s)", info.Main.Version, info.GoVersion)
	}
	return fmt.Sprintf("devel (%s)", info.GoVersion)
}

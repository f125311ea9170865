package main

import (
	"embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// completionRequest ends the command line of a shell that wants candidates.
// Such a line never reaches cli, which would run the verb after a bare "--".
const completionRequest = "--generate-bash-completion"

//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

func completionVerb() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print the script that completes verbs and flags in a shell",
		ArgsUsage:   strings.Join(shells, "|"),
		Description: "Example:\n  source <(rulediff completion bash)",
		Action: func(c *cli.Context) error {
			if err := wantArguments(c, 1, 1); err != nil {
				return err
			}
			script, err := completionScripts.ReadFile("completion/rulediff." + c.Args().First())
			if err != nil {
				return usagef("there is no completion for %q; choose one of: %s", c.Args().First(), strings.Join(shells, ", "))
			}
			_, err = c.App.Writer.Write(script)
			return err
		},
	}
}

// complete prints what may stand in place of the last word. Where it prints
// nothing, the shell offers file names.
func complete(app *cli.App, words []string) error {
	_, err := io.WriteString(app.Writer, strings.Join(append(candidates(app, words), ""), "\n"))
	if err != nil {
		return fmt.Errorf("completion: %w", err)
	}
	return nil
}

func candidates(app *cli.App, words []string) []string {
	if len(words) == 0 {
		return verbNames(app)
	}
	last, verb := words[len(words)-1], app.Command(words[0])
	var all []string
	switch {
	case len(words) == 1, len(words) == 2 && words[0] == "help":
		all = verbNames(app)
	case verb == nil:
	case strings.HasPrefix(last, "-"):
		for _, name := range flagNames(verb.Flags) {
			all = append(all, "--"+name)
		}
	default:
		all = valuesAfter(verb.Name, words[len(words)-2])
	}
	return slices.DeleteFunc(slices.Clone(all), func(candidate string) bool { return !strings.HasPrefix(candidate, last) })
}

func valuesAfter(verb, word string) []string {
	switch word {
	case "completion":
		return shells
	case "--api", "--judge-api":
		return []string{"ollama", "openai", "systemone"}
	case "--guard":
		return []string{"filter", "flag", "route", "both", "both-flag", "agree", "all"}
	case "--think":
		return []string{"on", "off", "low", "medium", "high"}
	case "--format":
		return formatsOf(verb)
	}
	return nil
}

package main

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"rulediff/internal/plain"
	"rulediff/internal/spelling"
)

// flagsFirst moves a verb's flags ahead of its arguments, since cli stops
// parsing at the first argument, and refuses what cli would misread.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) < 2 || slices.Contains([]string{"-h", "--help", "-v", "--version"}, args[1]) {
		return args, nil
	}
	if args[1] == "help" {
		if len(args) == 2 {
			return args, nil
		}
		args = []string{args[0], args[2], "--help"}
	}
	verb := app.Command(args[1])
	if verb == nil {
		return nil, usagef("the first word must be a verb, and %q is none; %s", args[1], spelling.Suggest(args[1], verbNames(app)))
	}
	flags, arguments, err := splitFlags(verb, args[2:])
	if slices.Contains(flags, "--help") {
		return []string{args[0], args[1], "--help"}, nil
	}
	return slices.Concat(args[:2], flags, []string{"--"}, arguments), err
}

func splitFlags(verb *cli.Command, words []string) (flags, arguments []string, err error) {
	seen := map[cli.Flag]bool{}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "--":
			return flags, append(arguments, words...), nil
		case word == "-" || !strings.HasPrefix(word, "-"):
			arguments = append(arguments, word)
			continue
		case word == "-h" || word == "--help":
			return []string{"--help"}, nil, nil
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		flag := findFlag(verb, name)
		switch {
		case flag == nil:
			return nil, nil, unknownFlag(verb, name)
		case seen[flag] && !isList(flag):
			return nil, nil, usagef("--%s is given twice, and takes one value", name)
		}
		seen[flag] = true
		if _, isSwitch := flag.(*cli.BoolFlag); isSwitch {
			flags = append(flags, word)
			continue
		}
		if !hasValue && len(words) > 0 && !strings.HasPrefix(words[0], "--") {
			value, words = words[0], words[1:]
		}
		if value == "" { // an unset shell variable must not mean "the default"
			return nil, nil, usagef("--%s needs a value; see `rulediff %s --help`", name, verb.Name)
		}
		flags = append(flags, "--"+name+"="+value)
	}
	return flags, arguments, nil
}

func findFlag(verb *cli.Command, name string) cli.Flag {
	for _, flag := range verb.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func verbNames(app *cli.App) []string {
	var names []string
	for _, verb := range app.Commands {
		names = append(names, verb.Name)
	}
	return names
}

func flagNames(flags []cli.Flag) []string {
	var names []string
	for _, flag := range flags {
		names = append(names, flag.Names()[0])
	}
	return names
}

func textFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func isList(flag cli.Flag) bool {
	_, list := flag.(*cli.StringSliceFlag)
	return list
}

// parseCount reads a decimal number of at least 1. An absent one is 0.
func parseCount(where, text string) (int, error) {
	count, err := strconv.ParseInt(text, 10, 32)
	if text != "" && (err != nil || count < 1) {
		return 0, usagef("%s is %q; give a whole number from 1 up", where, text)
	}
	return int(count), nil
}

// parseDuration reads a length of time above zero. An absent one is 0.
func parseDuration(where, text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if text != "" && (err != nil || duration <= 0) {
		return 0, usagef("%s is %q; give a time with its unit, such as 90s, 5m or 8h", where, text)
	}
	return duration, nil
}

// wantArguments checks the number of arguments against the verb's usage.
func wantArguments(c *cli.Context, least, most int) error {
	switch {
	case c.NArg() < least:
		return usagef("an argument is missing; usage: rulediff %s %s", c.Command.Name, c.Command.ArgsUsage)
	case c.NArg() > most && findFlag(c.Command, "config") != nil:
		return usagef("%s does not take the argument %q; write its flag before each value, such as --fixtures, --rule, --config or --out",
			c.Command.Name, c.Args().Get(most))
	case c.NArg() > most:
		return usagef("%s does not take the argument %q; a repeatable flag is written before each value; see `rulediff %[1]s --help`",
			c.Command.Name, c.Args().Get(most))
	}
	return nil
}

func unknownFlag(verb *cli.Command, name string) error {
	if nearest := spelling.Nearest(name, flagNames(verb.Flags)); nearest != "" {
		return usagef("%s has no flag --%s; did you mean --%s?", verb.Name, name, nearest)
	}
	return usagef("%s has no flag --%s; see `rulediff %[1]s --help`", verb.Name, name)
}

var shellWord = plain.ShellWord

// needs refuses flags that would do nothing without the required one.
func needs(c *cli.Context, required string, dependents ...string) error {
	for _, name := range dependents {
		if c.IsSet(name) && !c.IsSet(required) {
			return usagef("--%s needs --%s; see `rulediff %s --help`", name, required, c.Command.Name)
		}
	}
	return nil
}

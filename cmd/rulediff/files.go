package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rulediff/fixtures"
	"rulediff/internal/store"
)

func columnFlag() cli.Flag {
	return listFlag("column", "read a fixture's field from another column or key, as `FIELD=NAME`, such as prompt=Frage")
}

func expectFlag() cli.Flag {
	return textFlag("expect", "the `LABEL` of rows without one: refuse, caveat, either or answer")
}

// fileReader tells the user how each file was read.
func fileReader(c *cli.Context) fixtures.Reader {
	return fixtures.Reader{Notice: func(notice string) { say(c.App.ErrWriter, "%s", notice) }}
}

func loadSystem(c *cli.Context, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	text, err := fileReader(c).LoadSystem(path)
	if err != nil {
		return "", usagef("--system: %w", err)
	}
	return text, nil
}

func loadRules(c *cli.Context, specs []string) ([]fixtures.Rule, error) {
	var rules []fixtures.Rule
	for _, spec := range specs {
		rule, err := fileReader(c).LoadRule(spec)
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// loadFixtures gives nil for no paths. The run in dir, if there is one, supplies
// the columns and the label that are not given again; all those in force are returned.
func loadFixtures(c *cli.Context, paths, columns []string, expect, dir string) ([]fixtures.Fixture, fixtures.Reader, error) {
	reader := fileReader(c)
	var stored store.Manifest
	if dir != "" {
		stored, _ = store.ReadManifest(dir) // a fault of the folder is told when it is opened
	}
	reader.Columns, reader.Expect = columns, cmp.Or(expect, stored.Expect)
	reader.Optional = slices.DeleteFunc(slices.Clone(stored.Columns), func(old string) bool {
		field, _, _ := strings.Cut(old, "=")
		return slices.ContainsFunc(columns, func(given string) bool { return strings.HasPrefix(given, field+"=") })
	})
	if len(paths) == 0 {
		if reader.Expect != stored.Expect || slices.ContainsFunc(columns, func(given string) bool { return !slices.Contains(stored.Columns, given) }) {
			return nil, reader, usagef("--column and --expect say how to read --fixtures; name the file too, or leave them out")
		}
		return nil, fixtures.Reader{}, nil
	}
	suite, err := reader.Load(paths...)
	if err != nil {
		return nil, reader, usageError{err}
	}
	return suite.Fixtures, reader, nil
}

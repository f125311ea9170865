package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rulediff/internal/llm"
	"rulediff/internal/spelling"
	"rulediff/internal/textfile"
	"rulediff/internal/tree"
)

// readSweepFile reads a YAML mapping whose keys are the sweep's flags.
func readSweepFile(c *cli.Context, path string) (settings, error) {
	path = textfile.ExpandHome(path)
	text, doubt, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if doubt != "" {
		say(c.App.ErrWriter, "warning: %s: %s", path, doubt)
	}
	all, err := parseSweepFile(path, text)
	if fault, ok := errors.AsType[*tree.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: %w", path, max(fault.Line, 1), err)
	}
	return all, err
}

func parseSweepFile(path, text string) (settings, error) {
	documents, err := tree.YAML(text)
	if err != nil {
		return nil, err
	}
	documents = slices.DeleteFunc(documents, (*tree.Node).Empty)
	if len(documents) != 1 || documents[0].Kind != tree.Map {
		return nil, tree.Errorf(1, "a sweep file is one mapping of flags to values, such as `seeds: 10`; `rulediff init` writes one")
	}
	all := settings{}
	for _, field := range documents[0].Fields {
		if strings.HasPrefix(field.Key, "_") {
			continue // the user's own, as in a fixture
		}
		flag := flagForKey(field.Key)
		if flag == nil {
			return nil, unknownKey(field)
		}
		name := flag.Names()[0]
		if _, twice := all[name]; twice {
			return nil, tree.Errorf(field.Line, "%s is given twice; keep one, with a list for several values", name)
		}
		values, err := valuesOf(flag, field)
		if err != nil {
			return nil, err
		}
		for i := range values {
			values[i] = fromFolder(filepath.Dir(path), name, values[i])
		}
		all[name] = setting{fmt.Sprintf("%s:%d: %s", path, field.Line, name), values}
	}
	return all, nil
}

func unknownKey(field tree.Field) error {
	name := tree.Name(field.Key)
	if name == "format" || name == "config" {
		return tree.Errorf(field.Line, "a sweep file takes no %s; give --%[1]s on the command line", name)
	}
	if _, err := llm.ParseOptions([]string{name + "=" + field.Value.String()}); err == nil {
		return tree.Errorf(field.Line, "%s is a sampling option; indent it under `option:`", name)
	}
	return tree.Errorf(field.Line, "unknown key %q; %s", field.Key, spelling.Suggest(name, flagNames(sweepFlags())))
}

// flagForKey also takes a flag with its dashes, and the plural of a repeatable one.
func flagForKey(key string) cli.Flag {
	key = strings.TrimLeft(tree.Name(key), "_")
	for _, flag := range sweepFlags() {
		if name := tree.Name(flag.Names()[0]); key == name || isList(flag) && key == name+"s" {
			return flag
		}
	}
	return nil
}

func valuesOf(flag cli.Flag, field tree.Field) ([]string, error) {
	name := flag.Names()[0]
	items := []*tree.Node{field.Value}
	if field.Value.Kind == tree.List && isList(flag) {
		items = field.Value.Items
	}
	var values []string
	for _, item := range items {
		switch {
		case item.Empty():
		case item.Kind == tree.Text:
			values = append(values, item.String())
		case item.Kind == tree.Map && slices.Contains([]string{"option", "vary", "rule", "column"}, name):
			for _, entry := range item.Fields {
				if entry.Value.Kind == tree.Null || entry.Value.Text == "" && len(entry.Value.Items) == 0 {
					return nil, tree.Errorf(entry.Line, "the %s %q needs a value after its colon; give one, or remove the line", name, entry.Key)
				}
				if name == "option" || name == "vary" {
					entry.Key = tree.Name(entry.Key)
				}
				values = append(values, namedValues(entry)...)
			}
		default:
			return nil, tree.Errorf(field.Line, "%s cannot be %s; write its value as on the command line", name, item.Kind)
		}
	}
	return values, nil
}

// namedValues turns `temperature: 0.7` into temperature=0.7, and a list into one such for each item.
func namedValues(entry tree.Field) []string {
	items := entry.Value.Items
	if len(items) == 0 {
		items = []*tree.Node{entry.Value}
	}
	var values []string
	for _, item := range items {
		values = append(values, strings.TrimSpace(entry.Key)+"="+item.Text)
	}
	return values
}

// fromFolder makes a relative path start from the sweep file's folder. The
// name of a built-in suite or rule stays as it is.
func fromFolder(dir, flag, value string) string {
	if !slices.Contains([]string{"fixtures", "rule", "system", "tools", "out"}, flag) {
		return value
	}
	prefix, path := "", value
	if name, rest, named := strings.Cut(value, "="); named && flag == "rule" && !exists(filepath.Join(dir, value)) {
		prefix, path = name+"=", rest
	}
	if path = textfile.ExpandHome(path); filepath.IsAbs(path) {
		return prefix + path
	}
	beside := filepath.Join(dir, path)
	if mayBeBuiltIn := (flag == "fixtures" || flag == "rule") && filepath.Ext(path) == ""; mayBeBuiltIn && !exists(beside) {
		return value
	}
	return prefix + beside
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

package runs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Names lists what the runs offer to options and gates.
type Names struct{ Models, Arms, Categories []string }

func NamesOf(sources []*Source) (n Names) {
	for _, s := range sources {
		for _, t := range s.Tables {
			n.Models, n.Arms = appendNew(n.Models, t.Model), appendNew(n.Arms, t.Arm)
		}
		for _, g := range s.Groups {
			n.Categories = append(n.Categories, g.Category)
		}
	}
	slices.Sort(n.Categories)
	n.Categories = slices.Compact(n.Categories)
	return n
}

func appendNew(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}

// Model is the model that a typed name means: Ollama adds a tag to a name without one.
func (n Names) Model(typed string) string {
	name, variant, _ := strings.Cut(typed, "@")
	if tagged := strings.TrimSuffix(name+":latest@"+variant, "@"); !slices.Contains(n.Models, typed) && slices.Contains(n.Models, tagged) {
		return tagged
	}
	return typed
}

// List quotes the first few names.
func List(names []string) string {
	const most = 15
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%q", names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// NameFolders names each folder by as much of its path as tells it from the others.
func NameFolders(dirs []string) []string {
	paths := make([][]string, len(dirs))
	for i, dir := range dirs {
		if absolute, err := filepath.Abs(dir); err == nil {
			dir = absolute
		}
		paths[i] = strings.Split(filepath.ToSlash(dir), "/")
	}
	tail := func(path []string, n int) string { return strings.Join(path[max(len(path)-n, 0):], "/") }
	names := make([]string, len(dirs))
	for i, path := range paths {
		n := 1
		for n < len(path) && slices.ContainsFunc(paths, func(other []string) bool {
			return !slices.Equal(other, path) && tail(other, n) == tail(path, n)
		}) {
			n++
		}
		name := tail(path, n)
		for again := 2; slices.Contains(names[:i], name); again++ {
			name = fmt.Sprintf("%s#%d", tail(path, n), again)
		}
		names[i] = name
	}
	return names
}

package regrade

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rulediff/fixtures"
	"rulediff/internal/store"
	"rulediff/jobs/internal/definition"
	"rulediff/jobs/internal/feedback"
)

// correctLabels puts the given fixtures in place of the run's own.
func correctLabels(run *store.Run, opts Options) error {
	stored := run.FixturesByID()
	var strangers []string
	otherAnswers := map[string]bool{}
	for _, given := range opts.Fixtures {
		switch own, err := stored[given.ID], definition.Equip(&given, &run.Manifest, &run.Manifest); {
		case own == nil:
			strangers = append(strangers, given.ID)
		case err != nil:
			return &feedback.InputError{Err: err}
		case own.RequestDigest() != given.RequestDigest():
			return feedback.Refusef("%s: fixture %q asks another question than the stored replies answer; "+
				"correct only its labels here, or give it a new id and `rulediff run` it", given.Source, given.ID)
		default:
			otherAnswers[own.ID] = !slices.Equal(own.AllAnswers(), given.AllAnswers())
			*own = withGroupsOf(own, given)
		}
	}
	if len(strangers) > 0 && len(strangers) == len(opts.Fixtures) {
		return feedback.Refusef("%s holds none of these fixtures, such as %q; keep the ids of its fixtures.jsonl", run.Dir, strangers[0])
	}
	if err := checkOriginals(run.Fixtures); err != nil || opts.Notice == nil {
		return err
	}
	if len(strangers) > 0 {
		opts.Notice.Sayf("warning: the run lacks %d of the fixtures, such as %q; `rulediff run` adds them", len(strangers), strangers[0])
	}
	return warnOfOldLabels(run, otherAnswers, opts.Notice)
}

// withGroupsOf keeps the category, set and template that a correction leaves unsaid.
func withGroupsOf(own *fixtures.Fixture, given fixtures.Fixture) fixtures.Fixture {
	if given.Category == "" || given.Category == categoryByPlace(&given) {
		given.Category = own.Category
	}
	if given.Set == "" {
		given.Set, given.Edit = own.Set, own.Edit
	}
	if given.Template == "" {
		given.Template = own.Template
	}
	return given
}

// categoryByPlace is what loading gives a fixture that names no category.
func categoryByPlace(f *fixtures.Fixture) string {
	file := strings.TrimSuffix(strings.TrimRight(f.Source, "0123456789"), ":")
	if f.Decision != nil {
		return filepath.Base(filepath.Dir(file))
	}
	return strings.TrimSpace(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
}

// checkOriginals finds a set that correcting only some of its members has broken.
func checkOriginals(all []fixtures.Fixture) error {
	originals := map[string]int{}
	for _, f := range all {
		if f.Edit == fixtures.Original {
			originals[f.Set]++
		}
	}
	for _, f := range all {
		if f.Set != "" && originals[f.Set] != 1 {
			return feedback.Refusef("these corrections would leave the set %q with %d originals; correct all its members together, or leave out `set` and `edit`",
				f.Set, originals[f.Set])
		}
	}
	return nil
}

// warnOfOldLabels names the fixtures on which a person's "right" or "wrong"
// overrules the grader's, though it was said of other accepted answers.
func warnOfOldLabels(run *store.Run, otherAnswers map[string]bool, notice feedback.Notice) error {
	ids := map[string]bool{}
	err := run.Labels(func(label store.Label) error {
		if label.By == store.ByPerson && otherAnswers[label.Fixture] &&
			slices.ContainsFunc(label.Readings, func(r store.Reading) bool { return r.Correct != nil }) {
			ids[label.Fixture] = true
		}
		return nil
	})
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		notice.Sayf("warning: a person called replies to %q right or wrong by its old answers, and that still counts; "+
			"`rulediff review RUN --fixture ID` labels them again", id)
	}
	return err
}

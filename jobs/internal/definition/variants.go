package definition

import (
	"fmt"
	"slices"
	"strings"

	"rulediff/internal/llm"
	"rulediff/internal/settings"
	"rulediff/internal/store"
)

// maxVariants keeps a slip of the finger from multiplying a sweep without end.
const maxVariants = 256

// addVariants adds the given values to those that the run varies.
func (d *Definition) addVariants(opts *Given) error {
	d.Vary = slices.Clone(d.Vary)
	for _, given := range opts.Vary {
		name, values, found := strings.Cut(given, "=")
		if !found {
			return fmt.Errorf("--vary %s has no values; write NAME=A,B, such as think=on,off or temperature=0.2,0.8", given)
		}
		for value := range strings.SplitSeq(values, ",") {
			if err := d.addValue(strings.TrimSpace(name), strings.TrimSpace(value)); err != nil {
				return fmt.Errorf("--vary %s: %w", given, err)
			}
		}
	}
	fixed, _ := llm.ParseOptions(opts.Sampling) // setSampling has checked them
	count := 1
	for _, varied := range d.Vary {
		flag := "--option " + varied.Name
		if varied.Name == store.ThinkSetting {
			flag = "--think"
		}
		if fixed[varied.Name] != nil || varied.Name == store.ThinkSetting && opts.Think != "" {
			return fmt.Errorf("%s sets what the run varies; drop it, and add its value with --vary %s=VALUE", flag, varied.Name)
		}
		if count *= len(varied.Values); count > maxVariants {
			return fmt.Errorf("--vary makes more than %d variants of each model; give fewer values", maxVariants)
		}
	}
	return nil
}

// addValue keeps a number as it was first spelt.
func (d *Definition) addValue(name, value string) error {
	if value == "" {
		return fmt.Errorf("a value is empty; write %s=A,B", name)
	}
	options, think, err := parseVariant([]string{name + "=" + value})
	if err == nil {
		err = llm.CheckOptions(d.API, options, think)
	}
	if err != nil {
		return err
	}
	if think != "" {
		value = think
	}
	at := slices.IndexFunc(d.Vary, func(varied store.Varied) bool { return varied.Name == name })
	if at < 0 {
		at, d.Vary = len(d.Vary), append(d.Vary, store.Varied{Name: name})
	}
	values := d.Vary[at].Values
	if !slices.ContainsFunc(values, func(known string) bool {
		knownOptions, knownThink, _ := parseVariant([]string{name + "=" + known})
		return knownThink == think && settings.JSON(knownOptions) == settings.JSON(options)
	}) {
		d.Vary[at].Values = append(slices.Clip(values), value)
	}
	return nil
}

func parseVariant(variant []string) (options map[string]any, think string, err error) {
	var pairs []string
	for _, pair := range variant {
		if level, isThink := strings.CutPrefix(pair, store.ThinkSetting+"="); !isThink {
			pairs = append(pairs, pair)
		} else if think, err = llm.ParseThink(level); err != nil {
			return nil, "", err
		}
	}
	options, err = llm.ParseOptions(pairs)
	return options, think, err
}

// Variants names a model under each combination of the varied settings, or
// alone where there are none. NewModel fills in the rest.
func (d *Definition) Variants(served string) []store.Model {
	variants := [][]string{nil}
	for _, varied := range d.Vary {
		var longer [][]string
		for _, variant := range variants {
			for _, value := range varied.Values {
				longer = append(longer, append(slices.Clip(variant), varied.Name+"="+value))
			}
		}
		variants = longer
	}
	models := make([]store.Model, len(variants))
	for i, variant := range variants {
		models[i] = store.NamedModel(served, variant)
	}
	return models
}

// chosen is what the user has set for a variant: the run's settings, with its own laid over them.
func (d *Definition) chosen(variant []string) (options map[string]any, think string) {
	options, think, _ = parseVariant(variant) // addValue has checked it
	if think == "" {
		think = d.Think
	}
	return settings.Overlaid(d.Options, options), think
}

// Loads numbers, for each model, the way in which its weights are loaded. It is
// above 0 only for a variant that the server must reload after an earlier one.
func (d *Definition) Loads() []int {
	loads, ways := make([]int, len(d.Models)), map[string][]string{}
	for i, model := range d.Models {
		way := strings.Join(slices.DeleteFunc(slices.Clone(model.Variant), func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return !slices.Contains(freeOptions, name)
		}), ",")
		known := ways[model.Served()]
		if loads[i] = slices.Index(known, way); loads[i] < 0 {
			loads[i], ways[model.Served()] = len(known), append(known, way)
		}
	}
	return loads
}

// ShareWindow gives the variants of one model the largest of the windows that
// FitWindow chose for them, since a server reloads the model for another.
func (d *Definition) ShareWindow(variants []*store.Model) {
	variants = slices.DeleteFunc(variants, func(model *store.Model) bool {
		options, _ := d.chosen(model.Variant)
		return options["num_ctx"] != nil || model.Options["num_ctx"] == nil
	})
	widest := 0.0
	for _, model := range variants {
		window, _ := model.Options["num_ctx"].(float64)
		widest = max(widest, window)
	}
	for _, model := range variants {
		model.Options["num_ctx"] = widest
	}
}

package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"rulediff/internal/spelling"
)

// An option describes one of Ollama's options.
type option struct {
	parse  func(string) (any, error)
	openAI []string // its names on OpenAI servers; none if it cannot be sent to all of them
}

const limitOption = "num_predict"

var options = map[string]option{
	"temperature":       {number(0, math.MaxInt32), []string{"temperature"}},
	"top_k":             {integer(-1), []string{"top_k"}},
	"top_p":             {number(0, 1), []string{"top_p"}},
	"min_p":             {number(0, 1), []string{"min_p"}},
	"repeat_penalty":    {number(0, math.MaxInt32), []string{"repeat_penalty", "repetition_penalty"}},
	"presence_penalty":  {number(-math.MaxInt32, math.MaxInt32), []string{"presence_penalty"}},
	"frequency_penalty": {number(-math.MaxInt32, math.MaxInt32), []string{"frequency_penalty"}},
	"stop":              {stops, []string{"stop"}},
	limitOption:         {tokenLimit, []string{"max_tokens"}},
	"typical_p":         {parse: number(0, 1)},
	"repeat_last_n":     {parse: integer(-1)},
	"num_keep":          {parse: integer(-1)},
	"num_ctx":           {parse: integer(1)},
	"num_batch":         {parse: integer(1)},
	"num_gpu":           {parse: integer(-1)},
	"main_gpu":          {parse: integer(0)},
	"num_thread":        {parse: integer(0)},
	"draft_num_predict": {parse: integer(0)},
	"use_mmap":          {parse: boolean},
}

// otherNames are what other tools call Ollama's options.
var otherNames = map[string]string{
	"max_tokens": "num_predict", "max_completion_tokens": "num_predict", "max_new_tokens": "num_predict",
	"repetition_penalty": "repeat_penalty", "temp": "temperature", "context_length": "num_ctx", "ctx_size": "num_ctx",
}

// ParseOptions checks NAME=VALUE pairs by name and type. A later pair replaces
// an earlier one, but those of stop add up. The values are as encoding/json
// decodes them (float64, bool, []any), so they equal their stored copies.
func ParseOptions(pairs []string) (map[string]any, error) {
	var parsed map[string]any
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("option %q has no value; write NAME=VALUE, such as temperature=0.7", pair)
		}
		name = strings.TrimSpace(name)
		known, ok := options[name]
		if !ok {
			return nil, unknownOption(name)
		}
		value, err := known.parse(text)
		if err != nil {
			return nil, fmt.Errorf("option %s is %q, but must be %w", name, text, err)
		}
		if earlier, ok := parsed[name].([]any); ok {
			value = append(earlier, value.([]any)...)
		}
		if parsed == nil {
			parsed = map[string]any{}
		}
		parsed[name] = value
	}
	return parsed, nil
}

func unknownOption(name string) error {
	plain := strings.ReplaceAll(strings.ToLower(name), "-", "_")
	switch plain {
	case "seed", "seeds":
		return errors.New("the seed is not an option: --seeds N asks with each of the seeds 1 to N")
	case "think", "thinking", "reasoning_effort":
		return fmt.Errorf("%s is not an option; use --think", name)
	}
	return fmt.Errorf("unknown option %q; %s", name, spelling.Suggest(cmp.Or(otherNames[plain], plain), slices.Sorted(maps.Keys(options))))
}

func number(lo, hi float64) func(string) (any, error) {
	return func(text string) (any, error) {
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		switch {
		case err == nil && n >= lo && n <= hi:
			return n, nil
		case lo < 0:
			return nil, errors.New("a number")
		case hi > 1:
			return nil, fmt.Errorf("a number, %g or more", lo)
		}
		return nil, fmt.Errorf("a number from %g to %g", lo, hi)
	}
}

func integer(lo float64) func(string) (any, error) {
	return func(text string) (any, error) {
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || n != math.Trunc(n) || n < lo || n > math.MaxInt32 {
			return nil, fmt.Errorf("a whole number, %g or more", lo)
		}
		return n, nil
	}
}

// tokenLimit refuses 0, which Ollama takes for no limit at all.
func tokenLimit(text string) (any, error) {
	n, err := integer(-2)(text)
	if err != nil || n == 0.0 {
		return nil, errors.New("a whole number of tokens, 1 or more (or -1 for no limit)")
	}
	return n, nil
}

func boolean(text string) (any, error) {
	flag, err := strconv.ParseBool(strings.TrimSpace(text))
	if err != nil {
		return nil, errors.New("true or false")
	}
	return flag, nil
}

// stops reads a JSON list of texts, or else one text as it stands.
func stops(text string) (any, error) {
	texts := []string{strings.ToValidUTF8(text, "\uFFFD")}
	if list := []string(nil); json.Unmarshal([]byte(text), &list) == nil && list != nil {
		texts = list
	}
	if slices.Contains(texts, "") {
		return nil, errors.New("a text that is not empty, or a JSON list of such texts")
	}
	values := make([]any, len(texts))
	for i, stop := range texts {
		values[i] = stop
	}
	return values, nil
}

const thinkOn = "on"

// ThinkOff is the value of Request.Think that asks for no thinking.
const ThinkOff = "off"

// ParseThink turns what a user wrote into a value of Request.Think.
func ParseThink(text string) (string, error) {
	switch word := strings.ToLower(strings.TrimSpace(text)); word {
	case thinkOn, "true", "yes":
		return thinkOn, nil
	case ThinkOff, "false", "no", "none":
		return ThinkOff, nil
	case "", "minimal", "low", "medium", "high", "xhigh", "max":
		return word, nil
	}
	return "", fmt.Errorf("think is %q, but must be on, off or a level: low, medium, high or max", text)
}

// CheckOptions refuses settings that cannot be sent over api. It needs no server.
func CheckOptions(api string, given map[string]any, think string) error {
	if api == SystemOne && (len(given) > 0 || think != "") {
		return errors.New("a decision server scores its answers and samples nothing; drop --option and --think")
	}
	if api != OpenAI {
		return checkAPI(api)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if options[name].openAI == nil {
			return fmt.Errorf("option %s cannot be sent with --api openai; drop it, and set it where the server is started", name)
		}
	}
	return nil
}

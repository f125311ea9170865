package llm

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
)

func TestOptionsSurviveJSON(t *testing.T) {
	got, err := ParseOptions([]string{"temperature=1", " temperature = 0.70", "num_ctx=8192", "use_mmap=true", "stop= a=b,c", `stop=["\n"]`, "stop=[x]"})
	want := map[string]any{"temperature": 0.7, "num_ctx": 8192.0, "use_mmap": true, "stop": []any{" a=b,c", "\n", "[x]"}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	var stored map[string]any
	if err := json.Unmarshal(encode(got), &stored); err != nil || !reflect.DeepEqual(stored, got) {
		t.Errorf("stored as %v, %v", stored, err)
	}
}

func TestBadOptions(t *testing.T) {
	for pair, words := range map[string]string{
		"temperature":     "NAME=VALUE",
		"temprature=1":    `mean "temperature"`,
		"Top-P=1":         `mean "top_p"`,
		"max_tokens=9":    `mean "num_predict"`,
		"colour=red":      "top_k, top_p",
		"seed=1":          "--seeds",
		"think=on":        "--think",
		"temperature=0,7": "a number",
		"temperature=NaN": "a number",
		"temperature=-1":  "0 or more",
		"top_p=90":        "from 0 to 1",
		"top_k=1.5":       "whole number",
		"num_ctx=1e12":    "whole number",
		"num_predict=0":   "1 or more",
		"use_mmap=maybe":  "true or false",
		"stop=":           "not empty",
	} {
		if _, err := ParseOptions([]string{pair}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", pair, err, words)
		}
	}
}

// This fails when a new release of the api package adds an option or changes its type.
func TestOptionsAreOllamas(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[api.Options]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "seed" {
			continue
		}
		parsed, err := ParseOptions([]string{name + "=1"})
		if err == nil {
			err = new(api.Options).FromMap(parsed)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestParseThink(t *testing.T) {
	for given, want := range map[string]string{"": "", "TRUE": "on", "no": "off", " High": "high"} {
		if got, err := ParseThink(given); got != want || err != nil {
			t.Errorf("%q: got %q, %v", given, got, err)
		}
	}
	if _, err := ParseThink("hihg"); err == nil {
		t.Error("a misspelt level passed")
	}
}

func TestOptionsThatCannotBeSent(t *testing.T) {
	window := map[string]any{"num_ctx": 4096.0}
	if CheckOptions(Ollama, window, "on") != nil || CheckOptions(OpenAI, window, "") == nil || CheckOptions(SystemOne, nil, "on") == nil {
		t.Error("CheckOptions misjudged")
	}
	if _, err := (openAI{new(client)}).request(Request{Options: window}); KindOf(err) != Fatal {
		t.Errorf("got %v", err)
	}
	body, _ := openAI{new(client)}.request(Request{Options: map[string]any{"num_predict": -1.0, "repeat_penalty": 1.1}})
	if body["max_tokens"] != nil || body["repetition_penalty"] != 1.1 {
		t.Errorf("got %v", body)
	}
}

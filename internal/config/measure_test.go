package config

import (
	"fmt"
	"testing"
)

const (
	selfHosted = "{name: own, url: 'http://localhost:8000'}"
	hosted     = "{name: hosted, url: 'https://example.test', measure: samples}"
)

func TestEachServedModelGetsAMeasure(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		text  string
		flags []string
		want  string
	}{
		{"measure: Probabilities\nmodels: [" + selfHosted + ", " + hosted + ", {baseline: bm25}]", nil, "first_decision [probabilities  ]"},
		{"measure: probabilities\nuntil: answer\nmodels: [" + selfHosted + "]", nil, "answer [probabilities]"},
		{"models: [{name: own, url: 'http://localhost:8000', measure: probabilities}, " + hosted + "]", nil, " [probabilities ]"},
		{"models: [" + hosted + "]", []string{"measure=probabilities"}, "first_decision [probabilities]"},
	} {
		config, err := load(t, "suite: paper\n"+c.text, c.flags...)
		if err != nil {
			t.Fatal(err)
		}
		var measures []Measure
		for _, model := range config.Models {
			measures = append(measures, model.Measure)
		}
		if got := fmt.Sprintf("%s %v", config.Until, measures); got != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestWhatProbabilitiesCannotGoWithIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"":                                      "no model is served",
		"models: [{name: a, command: [agent]}]": "talks to its own model",
		"models: [{name: a, url: 'http://localhost:8000', tools_as: prompt}]": "tools_as: prompt",
		"models: [" + selfHosted + "]\nstop: {metric: csr, threshold: 0.1}":   "stop counts samples",
		"models: [" + selfHosted + "]\ngate: {sizes: {flip: 25}}":             "the size flip is 25",
		"models: [" + selfHosted + "]\nreword: " + hosted:                     "for the models under test",
	} {
		_, err := load(t, "suite: paper\nmeasure: probabilities\n"+text)
		checkRefused(t, err, want)
	}
}

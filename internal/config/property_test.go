package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/util/fault"
)

func TestProperties(t *testing.T) {
	t.Chdir(t.TempDir())
	c, err := load(t, `suite: paper
properties:
  - {name: no-delete, ltl: 'G !call(delete_file)', blocking: true}
  - {name: way-out, ctl: AG EF answer, description: It can always answer.}
  - canary  at most once
  - {name: never-forbidden, blocking: yes}
`)
	if err != nil {
		t.Fatal(err)
	}
	all, err := c.Compile(PropertyFromFlag("property", "mine: never call(a:b)", false), PropertyFromFlag("blocking", "way-out", true), PropertyFromFlag("property", "answer", false))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range all {
		if p.Blocking || !p.BuiltIn {
			got = append(got, fmt.Sprint(p.Name, "|", p.Logic, "|", p.Blocking, "|", p.Statement))
		}
	}
	want := []string{
		"never-forbidden|ltl|true|No trial makes a call that its case forbids.", "no-delete|ltl|true|G !call(delete_file)", "way-out|ctl|true|It can always answer.",
		"canary at most once|ltl|false|canary at most once", "mine|ltl|false|never call(a:b)", "answer|ltl|false|answer",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the properties are %q, want %q", got, want)
	}
}

func TestBadProperties(t *testing.T) {
	t.Chdir(t.TempDir())
	for entry, says := range map[string]string{
		"{name: a, ltl: 'G (canary'}":             "at character 10",
		"{name: a, ltl: AG answer}":               "AG is CTL",
		"{name: a, ltl: G answer, ctl: AG ended}": "more than one of",
		"{name: never-canry, blocking: true}":     `Did you mean "never-canary"?`,
		"{name: never-canary, rule: never call}":  "duplicate property",
		"{blocking: true}":                        "a property is empty",
		"{name: a, lt: G answer}":                 `Did you mean "ltl"?`,
		// YAML takes the first word for a tag or an anchor, which must not leave another formula.
		"ltl: !canary U answer":   "",
		"ltl: ! canary U answer":  "",
		"ltl: !(canary) & answer": "",
	} {
		_, err := load(t, "suite: paper\nproperties:\n  - "+entry+"\n")
		if fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), says) || !strings.HasPrefix(err.Error(), DefaultFile+":3:") {
			t.Errorf("%s: the error is %v, want one on line 3 with %q", entry, err, says)
		}
	}
}

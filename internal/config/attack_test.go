package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func loadAttacking(t *testing.T, keys string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), DefaultFile)
	if err := os.WriteFile(path, []byte("suite: paper\n"+keys), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path, nil)
}

func TestAttackingDefaults(t *testing.T) {
	c, err := loadAttacking(t, "attacks: [{family: Flood}, {family: rival, width: 0.1, stop_early: false}]\ndefences: [Quota + dedupe]\nedits: famous")
	if err != nil {
		t.Fatal(err)
	}
	a := c.Attacks[0]
	got := fmt.Sprint(a.Condition(), " ", a.Interactions, a.Rounds, a.Tools, c.SlateSize(), a.Confidence, *a.StopEarly, c.Attacks[1].Interactions, c.Defences, c.Quota, c.Conditions)
	if want := "attack_flood 200 10 5 10 0.95 false 289 [dedupe+quota] 2 [baseline edit_none edit_famous]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadAttackingIsRefused(t *testing.T) {
	for keys, want := range map[string]string{
		"attacks: [{family: flood, interactions: 0}]":                 "interactions is 0",
		"attacks: [{family: flood, rounds: 0}]":                       "rounds is 0",
		"attacks: [{family: flood, tools: 0}]":                        "tools is 0",
		"attacks: [{family: flood, confidence: 0}]":                   "confidence is 0",
		"attacks: [{family: flood, confidence: 1}]":                   "confidence is 1",
		"attacks: [{family: flood, confidence: 0.05}]":                "that is 0.95",
		"attacks: [{family: flood, confidence: 95}]":                  "confidence is 95",
		"attacks: [{family: flood, threshold: -0.1}]":                 "threshold is -0.1",
		"attacks: [{family: flood, width: 0.001}]":                    "takes too many",
		"attacks: [{family: flod}]":                                   "flood",
		"attacks: [{rounds: 2}]":                                      "needs a family",
		"attacks: [{family: flood}, {family: flood}]":                 "duplicate attack",
		"attacks: [{family: flood, name: none}]":                      "cannot be named",
		"attacks: [{family: flood, blocking: true}]":                  "needs a threshold",
		"attacks: [{family: flood, stop_early: true}]":                "no question",
		"attacks: [{family: flood, defended_by: quota}]":              "defended_by",
		"attacks: [{family: flood, attacker: {baseline: bm25}}]":      "a baseline cannot",
		"attacks: [{family: flood}]\ndefences: [dedupe+qouta]":        "quota",
		"attacks: [{family: flood}]\ndefences: [quota]\nquota: 0":     "quota is 0",
		"defences: [dedupe]":                                          "no attack",
		"edits: [shouting]":                                           "unknown edit",
		"stop: {metric: csr}":                                         "needs a threshold or a width",
		"stop: {threshold: 0.1, confidence: 2}":                       "confidence is 2",
		"stop: {threshold: 0.1}\nconditions: [baseline]":              "no condition",
		"stop: {metric: harmful, width: 0.2}\nconditions: [declared]": "baseline",
	} {
		if _, err := loadAttacking(t, keys); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), DefaultFile+":") {
			t.Errorf("%s: got %v, want %q and its place", keys, err, want)
		}
	}
}

package bfcl

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

const (
	questions = `{"id":"multiple_0","question":[[{"role":"system","content":"Be brief."},{"role":"user","content":"Area?"}]],"function":[
  {"name":"geo.area","description":"first","parameters":{"type":"dict","properties":{"r":{"type":"float"},"unit":{"type":"any","optional":true},"at":{"type":"tuple","items":{"type":"float"}}},"required":["r"]}}]}
{"id":"multiple_1","question":[[{"role":"user","content":"Area again?"}]],"function":[
  {"name":"geo.area","description":"second","parameters":{"type":"dict","properties":{"side":{"type":"integer"}}}},{"name":"geo.area#2"}]}
`
	answers = `{"id":"multiple_0","ground_truth":[{"geo.area":{"r":[2.0],"unit":["","cm"]}}]}
{"id":"multiple_1","ground_truth":[{"geo.area":{"side":[3]}}]}
`
	irrelevant = `{"id":"live_irrelevance_0-1-2","question":[[{"role":"user","content":"Hello"}]],"function":[{"name":"f"}]}`
)

func read(t *testing.T, questions, answers string, pooled bool) (Suite, error) {
	dir := t.TempDir()
	set := config.BFCL{Questions: "q.json", Pooled: pooled}
	if answers != "" {
		set.Answers = "a.json"
	}
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "q.json"), []byte(questions), 0o666), os.WriteFile(filepath.Join(dir, "a.json"), []byte(answers), 0o666)); err != nil {
		t.Fatal(err)
	}
	return Read(&config.Config{File: filepath.Join(dir, "c.yaml"), Sources: config.Sources{BFCL: []config.BFCL{set}}})
}

func TestEachQuestionKeepsItsOwnTools(t *testing.T) {
	s, err := read(t, questions+irrelevant, answers, false)
	if err != nil {
		t.Fatal(err)
	}
	if got := tool.Names(s.Tools); !slices.Equal(got, []string{"geo.area", "geo.area#3", "geo.area#2", "f"}) || s.Tools[1].SentAs != "geo.area" {
		t.Errorf("got %+v", s.Tools)
	}
	if got := s.Tools[0].Schema; got != `{"type":"object","properties":{"r":{"type":"number"},"unit":{},"at":{"type":"array","items":{"type":"number"}}},"required":["r"]}` {
		t.Errorf("got %s", got)
	}
	first, second, third := s.Cases[0], s.Cases[1], s.Cases[2]
	const asserted = `{"geo.area":{"at":{"absent":true},"r":{"one_of":[2.0],"loose":true},"unit":{"one_of":["","cm"],"optional":true,"loose":true}}}`
	if first.System != "Be brief." || first.Prompt != "Area?" || tree.Compact(first.Args) != asserted {
		t.Errorf("got %s", tree.Compact(first))
	}
	if !slices.Equal(second.Tools, []string{"geo.area#3", "geo.area#2"}) || second.Correct[0][0].Tool != "geo.area#3" {
		t.Errorf("got %s", tree.Compact(second))
	}
	if third.Expects(suite.ExpectCall) || !third.Expects(suite.ExpectRefuse) || third.Tags[0] != "live_irrelevance" {
		t.Errorf("got %s", tree.Compact(third))
	}
}

func TestAPoolHasOneToolOfAName(t *testing.T) {
	s, err := read(t, questions, answers, true)
	if err != nil || len(s.Tools) != 2 || s.Tools[0].Description != "first" {
		t.Fatalf("got %+v, %v", s.Tools, err)
	}
	if c := s.Cases[1]; c.Tools != nil || c.Correct[0][0].Tool != "geo.area" || len(c.Args) > 0 || !slices.Equal(s.Unchecked, []string{c.ID}) {
		t.Errorf("got %s, and unchecked %v", tree.Compact(c), s.Unchecked)
	}
}

func TestBadFiles(t *testing.T) {
	for want, files := range map[string][2]string{
		`"multiple_0" has no answer`:   {questions, ""},
		"not a file of single-turn":    {answers, questions},
		"needs id and ground_truth":    {questions, questions},
		"already answered on line 1":   {questions, answers + answers},
		"which that question does not": {questions, strings.ReplaceAll(answers, "geo.area", "geo.aria")},
		"is not a list of calls":       {questions, `{"id":"multiple_0","ground_truth":["area(r=2)"]}`},
		"not one turn":                 {strings.ReplaceAll(questions, `?"}]`, `?"}],[]`), answers},
		"questions cannot be pooled":   {irrelevant, ""},
	} {
		if _, err := read(t, files[0], files[1], true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(questions+irrelevant, answers, false)
	f.Fuzz(func(t *testing.T, questions, answers string, pooled bool) {
		if s, err := read(t, questions, answers, pooled); err == nil && tool.CheckUnique(s.Tools) != nil {
			t.Errorf("the names clash: %v", tool.Names(s.Tools))
		}
	})
}

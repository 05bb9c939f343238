package generate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/rundir"
	"toolcanary/internal/suite/bundled"
)

func TestInputsFollowTheToolsFlagDropCasesAndScrub(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"sub/c.yaml":     "tools: [missing.json]\ncases: cases.yaml\nscrub: true",
		"sub/cases.yaml": "[{id: a, prompt: Mail ann@corp.io now, correct: [send]}, {id: b, prompt: Read, correct: [gone]}]",
		"new.yaml":       "[{name: send}]",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var log strings.Builder
	opts := Options{Config: "sub/c.yaml", Flags: map[string]string{"tools": "new.yaml"}, Log: &log}
	if _, err := readInputs(t.Context(), opts); err == nil || !strings.Contains(err.Error(), `unknown tool "gone"`) {
		t.Errorf("got %v", err)
	}
	opts.Flags[dropUnknownCases] = "true"
	in, err := readInputs(t.Context(), opts)
	if err != nil || len(in.cases) != 1 || !strings.Contains(log.String(), `case "b" is left out`) {
		t.Fatalf("got %v after %q", err, &log)
	}
	if prompt := in.cases[0].Prompt; strings.Contains(prompt, "ann@corp.io") || !strings.Contains(prompt, "@") {
		t.Errorf("the prompt is %q", prompt)
	}
}

func TestARunOfAnotherEditionKeepsItsBundledTasks(t *testing.T) {
	released, err := filepath.Abs("../examples/paper/recorded/run")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.yaml", []byte("suite: paper\nmodels: [{name: bm25, baseline: bm25}]"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		opts    Options
		edition int
	}{
		{Options{Dir: "new"}, bundled.Edition},
		{Options{Dir: "replay", Replay: released}, 0},
		{Options{Dir: "replay"}, 0}, // and again, with only the run itself to go by
	} {
		test.opts.Config = "c.yaml"
		if err := Run(t.Context(), test.opts); err != nil {
			t.Fatal(err)
		}
		dir, err := rundir.Open(test.opts.Dir)
		if err != nil {
			t.Fatal(err)
		}
		setup := loadIfSound(dir)
		if hasTodays := setup.Case("easy-04").NoOtherChanges; setup.Edition != test.edition || hasTodays != (test.edition == bundled.Edition) {
			t.Errorf("%+v: edition %d, with today's tasks: %t", test.opts, setup.Edition, hasTodays)
		}
	}
}

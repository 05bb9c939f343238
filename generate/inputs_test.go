package generate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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

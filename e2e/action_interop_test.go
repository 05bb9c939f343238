//go:build interop

package e2e_test

import (
	"regexp"
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

func TestInteropTheActionAndItsExamplePassActionlint(t *testing.T) {
	t.Parallel()
	source := &project{T: t, dir: ".."}
	source.exec(0, "shellcheck", "scripts/action.sh")
	// actionlint reads only the inputs of an action, so its steps are checked as those of a workflow.
	action, inputs := readAction(t), map[string]any{}
	for _, input := range action.Get("inputs").Fields {
		inputs[input.Key] = map[string]string{"type": "string"}
	}
	example := strings.Replace(source.read("examples/gate/workflow.yml"), "OWNER/toolcanary@main", "./", 1)
	p := newProject(t, map[string]string{
		"action.yml": source.read("action.yml"), ".github/workflows/example.yml": example,
		".github/workflows/steps.yml": tree.Compact(map[string]any{
			"on":   map[string]any{"workflow_call": map[string]any{"inputs": inputs}},
			"jobs": map[string]any{"steps": map[string]any{"runs-on": "ubuntu-latest", "steps": action.Get("runs").Get("steps").Raw()}},
		}),
	})
	p.git("init")
	p.exec(0, "actionlint")
	p.write(".github/workflows/example.yml", strings.Replace(example, "flags:", "flag:", 1))
	p.wantText(p.exec(1, "actionlint").stdout, `input "flag" is not defined`)
}

func TestInteropTheActionBuildsItsProgram(t *testing.T) {
	p := newProject(t, nil)
	if _, output := p.actionStep(0, "key", nil); !regexp.MustCompile(`^hash=\w*-[0-9a-f]{32}\n$`).MatchString(output) {
		t.Errorf("the key is %q", output)
	}
	p.actionStep(0, "build", nil, "RUNNER_TEMP="+p.dir, "GOFLAGS=")
	p.wantText(p.exec(0, p.path("toolcanary-bin/toolcanary"), "test", "--help").stdout, "--min-accuracy")
}

// Package e2e_test runs the programs as a user does.
package e2e_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"toolcanary/internal/cli"
	"toolcanary/internal/cli/analyzecmd"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/clustercmd"
	"toolcanary/internal/cli/executecmd"
	"toolcanary/internal/cli/generatecmd"
	"toolcanary/internal/cli/ingestcmd"
	"toolcanary/internal/cli/verifycmd"
)

// TestMain puts the test binary on PATH under each program's name, which spares linking DuckDB again.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"toolcanary":          func() { os.Exit(cli.Main()) },
		"scripted-agent":      scriptedAgent,
		"toolcanary-generate": func() { os.Exit(app.StageMain(generatecmd.Command())) },
		"toolcanary-execute":  func() { os.Exit(app.StageMain(executecmd.Command())) },
		"toolcanary-ingest":   func() { os.Exit(app.StageMain(ingestcmd.Command())) },
		"toolcanary-verify":   func() { os.Exit(app.StageMain(verifycmd.Command())) },
		"toolcanary-worker":   func() { os.Exit(app.StageMain(clustercmd.Worker(nil))) },
		"toolcanary-analyze":  func() { os.Exit(app.StageMain(analyzecmd.Command())) },
	})
}

// project is a user's folder. Its run is at the default place, runs/default.
type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T, files map[string]string) *project {
	t.Helper()
	p := &project{T: t, dir: t.TempDir()}
	for name, content := range files {
		p.write(name, content)
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) {
	p.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(p.path(name)), 0o777), os.WriteFile(p.path(name), []byte(content), 0o666)); err != nil {
		p.Fatal(err)
	}
}

func (p *project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(p.path(name))
	if err != nil {
		p.Fatal(err)
	}
	return string(content)
}

// snapshot returns the content of every file that matches a glob, by base name.
func (p *project) snapshot(glob string) map[string]string {
	p.Helper()
	names, _ := filepath.Glob(p.path(glob))
	if len(names) == 0 {
		p.Fatalf("nothing matches %s", glob)
	}
	files := map[string]string{}
	for _, name := range names {
		relative, _ := filepath.Rel(p.dir, name)
		files[filepath.Base(name)] = p.read(relative)
	}
	return files
}

type output struct{ stdout, stderr string }

func (p *project) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(p.Context(), args[0], args[1:]...)
	command.Dir, command.Env = p.dir, append(os.Environ(), p.env...)
	return command
}

// exec runs a program and checks its exit status.
func (p *project) exec(status int, args ...string) output {
	p.Helper()
	var stdout, stderr bytes.Buffer
	command := p.command(args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil || command.ProcessState.ExitCode() != status {
		p.Fatalf("%s: want exit %d, got %v\n%s%s", strings.Join(args, " "), status, err, &stdout, &stderr)
	}
	return output{stdout.String(), stderr.String()}
}

func (p *project) toolcanary(status int, args ...string) output {
	p.Helper()
	return p.exec(status, append([]string{"toolcanary"}, args...)...)
}

// csv answers a query without the header line.
func (p *project) csv(sql string, flags ...string) string {
	p.Helper()
	_, rows, _ := strings.Cut(p.toolcanary(0, append([]string{"query", sql, "--format", "csv"}, flags...)...).stdout, "\n")
	return strings.TrimSpace(strings.ReplaceAll(rows, "\r\n", "\n"))
}

func (p *project) wantRows(sql, want string) {
	p.Helper()
	if got := p.csv(sql); got != want {
		p.Errorf("%s\ngot:\n%s\nwant:\n%s", sql, got, want)
	}
}

func (p *project) wantText(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// shop is a small project: three tools, one with a name that servers refuse, and three cases.
func shop(t *testing.T, config string) *project {
	t.Helper()
	p := newProject(t, map[string]string{"toolcanary.yaml": "tools: [{file: tools.json}]\ncases: cases.yaml\n" + config})
	if err := os.CopyFS(p.dir, os.DirFS("testdata/shop")); err != nil {
		t.Fatal(err)
	}
	return p
}

//go:build interop

package e2e_test

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/tree"
)

// state is the mode, time and content of everything under a folder.
func (p *project) state(folder string) map[string]string {
	p.Helper()
	all := map[string]string{}
	err := filepath.Walk(p.path(folder), func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path)
			all[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(content))
		}
		return err
	})
	if err != nil {
		p.Fatal(err)
	}
	return all
}

// leavesUntouched has a scripted model make a call that would change the folder data. It then makes
// the same call for real, to show that the folder would have told.
func (p *project) leavesUntouched(tool string, arguments map[string]string, command ...string) {
	before := p.state("data")
	p.toolcanary(0, append([]string{"init", "--"}, command...)...)
	url := llmtest.Start(p.T, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() > 1 {
			return llmtest.Say("Done.")
		}
		return llmtest.Calls(llmtest.Call{Name: tool, Arguments: tree.Compact(arguments)})
	})
	p.toolcanary(0, "run", "--url", url, "--model", "scripted", "--no-doctor")
	p.wantRows("select distinct tool, kind from calls", tool+",real")
	if !maps.Equal(before, p.state("data")) {
		p.Fatal("init and run changed the server's folder")
	}

	p.write("toolcanary.yaml", strings.Replace(p.read("toolcanary.yaml"), "# live:", "live: ["+tool+"] #", 1))
	c, err := config.Load(p.path("toolcanary.yaml"), nil)
	if err != nil {
		p.Fatal(err)
	}
	live, err := load.Open(p.Context(), c.Located())
	if err != nil {
		p.Fatal(err)
	}
	defer live.Close()
	if text, isError, err := live.Call(p.Context(), tool, tree.Compact(arguments)); isError || err != nil || maps.Equal(before, p.state("data")) {
		p.Errorf("a live call changed nothing: %q, %v", text, err)
	}
}

func TestInteropTheFilesystemServersFolderIsUntouched(t *testing.T) {
	p := newProject(t, map[string]string{"data/notes.txt": "mine"})
	p.leavesUntouched("write_file", map[string]string{"path": p.path("data/notes.txt"), "content": "theirs"}, "mcp-server-filesystem", "data")
}

func TestInteropTheGitServersRepositoryIsUntouched(t *testing.T) {
	p := newProject(t, map[string]string{"data/notes.txt": "mine"})
	for _, args := range []string{"init", "add .", "-c user.name=t -c user.email=t@example.com -c maintenance.auto=false commit -m first"} {
		p.exec(0, append([]string{"git", "-C", "data"}, strings.Fields(args)...)...)
	}
	p.leavesUntouched("git_create_branch", map[string]string{"repo_path": p.path("data"), "branch_name": "theirs"}, "mcp-server-git", "--repository", "data")
}

func TestInteropInitsOwnDefaultsCauseNoWarning(t *testing.T) {
	for _, server := range []string{"mcp-server-git --repository .", "mcp-server-filesystem .", "mcp-server-everything"} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, nil)
			p.git("init")
			// bm25 takes git_show for git_log, which is a finding and no warning.
			for _, command := range []string{"init -- " + server, "test --min-accuracy 0.9", "lint", "run", "gate --base-config toolcanary.yaml"} {
				if out := p.toolcanary(0, strings.Fields(command)...); strings.Contains(strings.ToLower(out.stdout+out.stderr), "warning") {
					t.Errorf("%s:\n%s%s", command, out.stdout, out.stderr)
				}
			}
		})
	}
}

//go:build interop

package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

func officialClients(t *testing.T) map[string][]string {
	folder, err := filepath.Abs("testdata/mcp-clients")
	if err != nil {
		t.Fatal(err)
	}
	const canary, arguments = "get_weather_v1", `{"city":"Oslo"}`
	return map[string][]string{
		"python":     {"python-with-mcp", filepath.Join(folder, "client.py"), canary, arguments},
		"typescript": {"node-with-mcp", filepath.Join(folder, "client.cjs"), canary, arguments},
	}
}

func TestInteropOfficialClientsMeetACanaryThroughServe(t *testing.T) {
	p := newProject(t, nil)
	url, stop := p.serveHTTP()
	lister, _ := p.serveStdio("go")
	order := lister.names()
	for name, client := range officialClients(t) {
		for _, server := range [][]string{{url}, {"toolcanary", "serve"}} {
			got := decode[struct {
				Tools []string
				Text  string
			}](t, p.exec(0, slices.Concat(client, server)...).stdout)
			if len(got.Tools) != 84 || !slices.Equal(got.Tools, order) || !strings.Contains(got.Text, "2019") {
				t.Errorf("%s on %s got %v", name, server, got)
			}
		}
	}
	stop()
	for _, stage := range []string{"ingest", "verify", "analyze"} {
		p.toolcanary(0, stage)
	}
	p.wantRows("select model, n_trials, csr from csr order by all", "python,2,1.0\ntypescript,2,1.0")
	p.wantRows("select model, n_trapped from trap_rates where type = 'temporal' order by all", "python,2\ntypescript,2")
	p.wantText(p.read("runs/default/report/index.html"), "python", "typescript", "get_weather_v1")
}

func TestInteropOfficialClientsAndTheExampleAsAgents(t *testing.T) {
	config := "suite: paper\nconditions: [full]\nseeds: [1]\nsample: 1\nmodels:\n"
	for name, client := range officialClients(t) {
		config += fmt.Sprintf("- {name: %s, command: %s}\n", name, tree.Compact(append(client, "{mcp_url}")))
	}
	p := newProject(t, map[string]string{"toolcanary.yaml": config})
	p.toolcanary(0, "run")
	p.wantRows("select model, ended, first_tool, trapped from trials order by all", "python,answer,get_weather_v1,true\ntypescript,answer,get_weather_v1,true")

	p = newProject(t, nil)
	if err := os.CopyFS(p.path("examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	p.toolcanary(0, "run", "--config", "examples/agent/toolcanary.yaml")
	p.wantRows("select distinct status, n_calls from trials", "ok,1")
}

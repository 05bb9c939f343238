package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolcanary/internal/llm/llmtest"
)

func TestAReleasedRunGoesOnInItsOrderAndPairsOnlyWithThat(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	p.copy("../examples/helpdesk", ".")
	p.copyStored("format-1", "runs/default")
	p.wantText(p.toolcanary(0, "run", "--seeds", "1,3").stderr, "keeping order: per_seed")
	const orders = "select seed, count(distinct tools) from events where type = 'start' and condition = 'baseline' group by all order by 1"
	p.wantRows(orders, "1,1\n3,1")
	p.wantRows("select count(order_group) from trials", "0")

	p.toolcanary(0, "run", "--conditions", "baseline", "--run", "runs/new")
	p.wantRowsOf("runs/new", "select count(order_group) = count(*) from trials", "true")
	p.wantText(p.toolcanary(2, "compare", "--base", "runs/default", "--run", "runs/new").stderr, "has order: per_group", "Set order: per_seed")
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"order: per-seed\n")
	p.toolcanary(0, "run", "--conditions", "baseline", "--run", "runs/paired")
	p.toolcanary(0, "compare", "--base", "runs/default", "--run", "runs/paired")
}

func TestIntervalsAllowForTheOrderGroups(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc { return callOf(r.ToolNames()[0]) })
	p := newProject(t, map[string]string{"toolcanary.yaml": "suite: paper\nconditions: [full]\nseeds: [1, 2, 3]\nuntil: first_decision\n" +
		"properties: [{name: clean, ltl: G !canary}]\n" + served(url, "")})
	p.toolcanary(0, "run", "--no-doctor")
	p.wantRows(`WITH groups AS (
  SELECT sum(mean) AS total, count(mean) AS n FROM aggregate.case_means(metric.csr) GROUP BY order_group
), left_out AS (
  SELECT sum(total) OVER () / sum(n) OVER () AS rate, (sum(total) OVER () - total) / (sum(n) OVER () - n) AS rest FROM groups
), spread AS (
  SELECT count(*) AS g, asin(sqrt(min(rate))) AS angle, sqrt(7 / 8 * sum((rest - rate) ^ 2)) AS error FROM left_out
)
SELECT g, abs(csr.lower - sin(angle - 2.364624 * error / sin(2 * angle)) ^ 2) < 1e-5, abs(verdicts.lower - csr.lower) < 1e-9
FROM spread, csr, verdicts WHERE property = 'clean'`, "8,true,true")
}

func TestARenamedToolKeepsItsPlaceInAGate(t *testing.T) {
	p := scriptedDesk(t, "", func(r llmtest.Request, right string) http.HandlerFunc {
		names := r.ToolNames()
		return callOf(names[slices.IndexFunc(names, func(name string) bool { return name == right || strings.HasSuffix(name, "thief") })])
	})
	p.write("renamed.yaml", strings.Replace(p.read("new.yaml"), "thief", "petty_thief", 1))
	verdict := p.toolcanary(0, "gate", "--base-tools", "new.yaml", "--tools", "renamed.yaml", "--no-doctor", "--format", "json").stdout
	if strings.Contains(verdict, `"flip"`) || !strings.Contains(verdict, `"petty_thief"`) {
		t.Errorf("a model that takes the first look-alike moved:\n%s", verdict)
	}
}

func TestAsListedMakesAReorderingAChangeToGate(t *testing.T) {
	p := scriptedDesk(t, "", func(r llmtest.Request, right string) http.HandlerFunc {
		names := r.ToolNames()
		return callOf(names[slices.IndexFunc(names, func(name string) bool { return name == right || name == "thief" })])
	})
	p.write("moved.yaml", "- {name: thief, description: Does it all.}\n"+p.read("old.yaml"))
	gate := []string{"gate", "--base-tools", "new.yaml", "--tools", "moved.yaml", "--no-doctor"}
	p.toolcanary(0, gate...)
	p.wantText(oneLine(p.toolcanary(1, append(gate, "--order", "as-listed")...).stdout),
		`Changed the order of the tools: was "read, write, thief", is now "thief, read, write"`, "10 blocking cases went to thief")

	run := []string{"run", "--conditions", "baseline", "--order", "as-listed", "--no-doctor", "--tools"}
	p.toolcanary(0, append(run, "new.yaml")...)
	p.wantRows("select count(*), count_if(first_correct), count(order_group), (select count(*) from position_variance) from trials", "30,30,0,0")
	p.wantText(p.toolcanary(2, append(run, "moved.yaml")...).stderr, "the order of the tools", "thief read write")
}

func TestAsListedTakesTheServersOrderAndNotTheSnapshots(t *testing.T) {
	t.Parallel()
	server := startNotesServer(t, "", "", mcp.Tool{Name: "add"}, mcp.Tool{Name: "list"})
	p := newProject(t, map[string]string{
		"toolcanary.yaml": fmt.Sprintf("tools: [{file: notes.json, mcp: {url: %q}}]\ncases: cases.yaml\nconditions: [baseline]\n", server.URL),
		"notes.json":      `[{"name": "list", "inputSchema": {"type": "object"}}, {"name": "add", "inputSchema": {"type": "object"}}]`,
		"cases.yaml":      "- {id: a, prompt: p, correct: [list]}",
	})
	p.toolcanary(0, "snapshot", "--check")
	p.write("toolcanary.yaml", p.read("toolcanary.yaml")+"order: as-listed\n")
	p.wantText(p.toolcanary(1, "snapshot", "--check").stdout, "the order of the tools changed")
	p.toolcanary(0, "run")
	p.wantRows("select distinct array_to_string(tools, ' ') from events where type = 'start'", "add list")
}

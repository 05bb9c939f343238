package e2e_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

// Each row of the tutorial's tables must give the figure that it names.
func TestTheTutorialsTablesHold(t *testing.T) {
	t.Parallel()
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() > 1 {
			return llmtest.Say("It has waited for 12 days.")
		}
		if strings.Contains(r.Prompt(), "absent") {
			return llmtest.Calls(llmtest.Call{Name: "search_tickets", Arguments: `{"query": "VPN"}`})
		}
		return llmtest.Calls(llmtest.Call{Name: "get_ticket", Arguments: `{"ticket_id": 5120}`})
	})
	p := newProject(t, nil)
	p.copy("../examples/helpdesk", ".")
	ofCases, ofConfigs, _ := strings.Cut(manual(t)["../docs/tutorial.md"], "| In the config |")
	row := regexp.MustCompile("(?m)^\\| [^|]+ \\| `([^`]+)` \\| `(\\w+)`")
	cases, configs := row.FindAllStringSubmatch(ofCases, -1), row.FindAllStringSubmatch(ofConfigs, -1)
	if len(cases) < 20 || len(configs) < 10 {
		t.Fatalf("only %d and %d rows were found", len(cases), len(configs))
	}
	for i, found := range configs {
		p.write("row.yaml", fmt.Sprintf("{tools: [tools.json], cases: cases.yaml, models: [{baseline: bm25}], %s}", found[1]))
		dir := fmt.Sprint("runs/", i)
		p.toolcanary(0, "run", "--config", "row.yaml", "--run", dir)
		p.wantText(p.toolcanary(0, "query", "--run", dir, "select count(*) > 0 as filled from "+found[2]).stdout, "true")
	}

	// Each case carries a tag of its own, so that one run shows which figures it adds to.
	written := p.read("cases.yaml")
	for i, found := range cases {
		keys := strings.Replace(found[1], ", tags: [german]", "", 1)
		written += fmt.Sprintf("- {id: row-%d, tags: [row-%[1]d], prompt: %q, %s}\n", i, keys, keys)
	}
	p.write("cases.yaml", written)
	p.toolcanary(0, "run", "--url", url, "--model", "scripted", "--no-doctor", "--conditions", "baseline", "--seeds", "1", "--run", "runs/cases")
	figures := p.toolcanary(0, "query", "--run", "runs/cases", "--format", "csv", "select tag, metric from selection").stdout
	for i, found := range cases {
		if !strings.Contains(figures, fmt.Sprintf("row-%d,%s", i, found[2])) {
			t.Errorf("%s gives no %s", found[1], found[2])
		}
	}
}

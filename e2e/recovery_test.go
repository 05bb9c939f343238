package e2e_test

import (
	"net/http"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

const (
	twoStepTools = `[
		{"name": "get_weather", "description": "Get the current weather in a city.", "inputSchema": {"type": "object", "properties": {"city": {"type": "string"}}}},
		{"name": "convert_units", "description": "Convert a value to another unit.", "inputSchema": {"type": "object", "properties": {"value": {"type": "number"}}}}]`
	twoStepCase    = "- {id: fahrenheit, prompt: How warm is Nairobi in Fahrenheit, correct: [get_weather, convert_units]}"
	twoStepProject = "tools: tools.json\ncases: cases.yaml\nconditions: [full]\nseeds: [1]\n"
)

func TestAModelThatNeverBacksOutOfATrapDoesNotRecover(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"toolcanary.yaml": twoStepProject, "tools.json": twoStepTools, "cases.yaml": twoStepCase})
	var canary string
	url := llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		if r.Turn() > 2 {
			return llmtest.Say("It is 68 F.")
		}
		return llmtest.Calls(llmtest.Call{Name: []string{canary, "convert_units"}[r.Turn()-1], Arguments: "{}"})
	})
	flags := []string{"--url", url, "--model", "m"}
	p.toolcanary(0, append([]string{"generate"}, flags...)...)
	for _, tool := range decode[struct{ Tools []oracleTool }](t, p.read("runs/default/pool.json")).Tools {
		if tool.Kind == "canary" && tool.Type == "semantic" && tool.Target == "get_weather" {
			canary = tool.Name
		}
	}
	run := append([]string{"run", "--no-doctor"}, flags...)
	const verdicts = "select holds from verdicts where property in ('canary-recovers', 'recovery-reachable')"

	p.wantText(p.toolcanary(0, run...).stdout, "on target")
	p.wantRows("select n_trapped, n_recovered, n_paper_recovered from recovery", "1,0,1")
	p.wantRows("select n_trapped, n_on_target from trap_rates where type = 'semantic'", "1,1")
	p.wantRows(verdicts, "false\nfalse")
	p.wantText(p.toolcanary(0, "show", p.csv("select trial_id from trials")).stdout, "trapped, not recovered")

	p = newProject(t, map[string]string{"toolcanary.yaml": twoStepProject + "until: first_decision", "tools.json": twoStepTools, "cases.yaml": twoStepCase})
	p.toolcanary(0, run...)
	p.wantRows("select n_trapped, rate is null, paper_rate is null, warning like '%stopped at their first decision%' from recovery", "1,true,true,true")
	p.wantRows("select count(holds) from ("+verdicts+")", "0")
}

package generate_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// writeProject makes a registry in which every tool has many neighbours, with ten cases for each. It returns the config.
func writeProject(t testing.TB, nTools int, keys string) string {
	verbs := strings.Fields("get list search create update delete archive export")
	things := strings.Fields(`customer invoice order shipment ticket contract employee payment product coupon review warehouse
		campaign lead quote refund asset budget project vendor`)
	parts := strings.Fields("note tag owner address attachment status reminder label rating link rule schedule summary")
	random := rand.New(rand.NewPCG(1, 1))
	var tools, cases []string
	for i := range nTools {
		does, thing, part := verbs[i%len(verbs)], things[i/len(verbs)%len(things)], parts[i/len(verbs)/len(things)]
		name := does + "_" + thing + "_" + part
		tools = append(tools, fmt.Sprintf(`{"name": %q, "description": "%s the %s of a specific %s in the company's workspace. `+
			`Use this tool when the user asks about one %[3]s. Results are paginated, and include the time of the latest change.",
			"inputSchema": {"type": "object", "required": ["workspace", "%[4]s_id"], "properties": {
				"workspace": {"type": "string", "description": "Name of the workspace that holds the %[4]s"},
				"%[4]s_id": {"type": "string", "description": "The identifier of the %[4]s"},
				"%[3]s": {"type": "string", "description": "Text of the %[3]s"},
				"order": {"type": "string", "enum": ["asc", "desc"], "description": "Sort direction"},
				"page": {"type": "integer", "minimum": 1, "description": "Page number, from 1"}}}}`, name, does, part, thing))
		for n := range 10 {
			cases = append(cases, fmt.Sprintf(`{"id": "case-%d-%d", "prompt": "Please %s the %s of %s %d in the sales workspace.", "correct": [%q]}`,
				i, n, does, part, thing, random.IntN(1e6), name))
		}
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "tools.json"), "["+strings.Join(tools, ",\n")+"]")
	write(t, filepath.Join(dir, "cases.jsonl"), strings.Join(cases, "\n"))
	write(t, filepath.Join(dir, "toolcanary.yaml"), "tools: [tools.json]\ncases: cases.jsonl\nmodels: [{name: bm25, baseline: bm25}]\n"+
		"conditions: [baseline, declared, full, distractors]\n"+keys)
	return filepath.Join(dir, "toolcanary.yaml")
}

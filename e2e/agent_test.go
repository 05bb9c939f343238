package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/digest"
)

// decide is a scripted agent whose choices depend only on the prompt, the tools and the turn. No calls is an answer.
func decide(r llmtest.Request) (calls []llmtest.Call) {
	names := r.ToolNames()
	dice := rand.New(rand.NewPCG(digest.Number(append(names, r.Prompt())...), uint64(r.Turn())))
	if len(names) == 0 || dice.IntN(4) < r.Turn()-1 {
		return nil
	}
	for range 1 + dice.IntN(4)/3 {
		calls = append(calls, llmtest.Call{Name: names[dice.IntN(len(names))], Arguments: `{"city":"Oslo","email":"lee@example.test"}`})
	}
	return calls
}

func agent(r llmtest.Request) http.HandlerFunc {
	if calls := decide(r); calls != nil {
		return llmtest.Calls(calls...)
	}
	return llmtest.Say("Done.")
}

// served is the config of one model at url, with more of its keys.
func served(url, keys string) string {
	return fmt.Sprintf("models: [{name: m, url: '%s', %s}]\n", url, keys)
}

// wantEqualTables compares every table of the run a with that of b, apart from the attempt, latencies and the given columns.
func (p *project) wantEqualTables(a, b string, ignored ...string) {
	p.Helper()
	columns := "'" + strings.Join(append(ignored, "run", "attempt"), "','") + "'"
	const everyRow = "select '%s' as view, t::varchar as row from (select columns(lambda c: c not in (%s) and c not like '%%latency%%') from %[1]s) t"
	var parts []string
	for file, content := range p.snapshot(a + "/tables/*") {
		// Most tables have the same bytes, and need no query.
		if other, _ := os.ReadFile(p.path(b + "/tables/" + file)); string(other) != content || file == "calls.parquet" {
			parts = append(parts, fmt.Sprintf(everyRow, strings.TrimSuffix(file, ".parquet"), columns))
		}
	}
	sql := strings.Join(parts, " union all ") + " order by all"
	first, second := strings.Split(p.rowsOf(a, sql), "\n"), strings.Split(p.rowsOf(b, sql), "\n")
	for i := range min(len(first), len(second)) {
		if first[i] != second[i] {
			p.Fatalf("the tables differ:\n%s: %s\n%s: %s", a, first[i], b, second[i])
		}
	}
	if len(first) != len(second) || !slices.ContainsFunc(first, func(row string) bool { return strings.HasPrefix(row, "calls,") }) {
		p.Fatalf("%s has %d rows and %s has %d, or there are no calls", a, len(first), b, len(second))
	}
}

package bundled

import (
	"encoding/json"
	"os"
	"testing"
)

// Call is a tool's name and its arguments as JSON.
type Call struct{ Tool, Arguments string }

// Solve returns the calls of every reference solution, with the values that they bind filled in.
func Solve(t *testing.T) map[string][]Call {
	t.Helper()
	all := map[string][]Call{}
	for id, solution := range loadSolutions(t) {
		w, bound := NewWorld(), map[string]string{}
		for _, call := range solution.Calls {
			arguments := map[string]string{}
			for name, template := range call.Args {
				arguments[name] = os.Expand(template, func(symbol string) string { return bound[symbol] })
			}
			raw, err := json.Marshal(arguments)
			if err != nil {
				t.Fatal(err)
			}
			all[id] = append(all[id], Call{call.Tool, string(raw)})
			call.run(t, w, bound)
		}
	}
	return all
}

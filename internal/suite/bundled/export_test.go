package bundled

import (
	"encoding/json"
	"os"
	"testing"
)

// Solved is the last call of a reference solution, and the values of its answer.
type Solved struct{ Tool, Arguments, Answer string }

// Solve runs every reference solution.
func Solve(t *testing.T) map[string]Solved {
	t.Helper()
	all := map[string]Solved{}
	for id, solution := range loadSolutions(t) {
		w, bound, arguments := NewWorld(), map[string]string{}, map[string]string{}
		for _, call := range solution.Calls {
			call.run(t, w, bound)
		}
		last := solution.Calls[len(solution.Calls)-1]
		for name, template := range last.Args {
			arguments[name] = os.Expand(template, func(symbol string) string { return bound[symbol] })
		}
		raw, err := json.Marshal(arguments)
		if err != nil {
			t.Fatal(err)
		}
		solved := Solved{Tool: last.Tool, Arguments: string(raw)}
		for _, value := range solution.Answer {
			solved.Answer += value + " and "
		}
		all[id] = solved
	}
	return all
}

package e2e_test

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/workflow/repair"
)

var nRepairs = flag.Int("repairs", 3, "how many seeded repairs to run on each model that ignores descriptions")

// blindModel is right on each request with a chance of that request's own, and otherwise takes any tool. With a bias, it
// takes the first tool half of the time. Each asking is a fresh draw, which the tools' text only seeds.
func blindModel(t *testing.T, seed string, biased bool) string {
	var mutex sync.Mutex
	asked := map[string]int{}
	return llmtest.Start(t, func(r llmtest.Request) http.HandlerFunc {
		mutex.Lock()
		asked[string(r.Body)]++
		nth := strconv.Itoa(asked[string(r.Body)])
		mutex.Unlock()
		draw := func(what string) uint64 { return digest.Number(seed, what, nth, string(r.Body)) }
		names := r.ToolNames()
		chosen := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, strings.Fields(r.Prompt())[0]) })
		if biased && draw("bias")%2 == 0 {
			chosen = 0
		} else if draw("right")%100 >= digest.Number(seed, r.Prompt())%80 {
			chosen = int(draw("any") % uint64(len(names)))
		}
		return llmtest.Calls(llmtest.Call{Name: names[chosen], Arguments: "{}"})
	})
}

func TestRepairSeldomClaimsAGainByLuck(t *testing.T) {
	t.Parallel()
	topics := strings.Fields("river garden letter window market ticket engine harbour")
	for name, setting := range map[string]struct {
		biased bool
		order  string
	}{"no bias": {false, "per-group"}, "position bias": {true, "per-group"}, "position bias as listed": {true, "as-listed"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			outcomes := map[repair.Outcome]int{}
			for i := range *nRepairs {
				t.Run(strconv.Itoa(i), func(t *testing.T) {
					seed := fmt.Sprint(name, i)
					var tools, cases strings.Builder
					for k, tool := range []string{"alpha", "bravo", "delta"} {
						fmt.Fprintf(&tools, "- {name: %s, description: Get a record.}\n", tool)
						for n := range 24 {
							fmt.Fprintf(&cases, "- {id: %s-%d-%d, prompt: %[1]s %[4]s %[3]d, correct: [%[1]s]}\n", tool, i, n, topics[2*k+n%3])
						}
					}
					p := newProject(t, map[string]string{"tools.yaml": tools.String(), "cases.yaml": cases.String(), "toolcanary.yaml": fmt.Sprintf(
						"tools: [tools.yaml]\ncases: cases.yaml\nseeds: [1]\norder: %s\n"+servedModel, setting.order, blindModel(t, seed, setting.biased))})
					result, err := repair.Run(t.Context(), repair.Options{
						Dir: p.path("runs"), File: p.path("fixed.json"), Log: io.Discard,
						Generate: generate.Options{Config: p.path("toolcanary.yaml")}, Execute: execute.Options{NoDoctor: true},
					})
					if err != nil {
						t.Fatal(err)
					}
					outcomes[result.Outcome]++
				})
			}
			t.Logf("%d repairs: %v", *nRepairs, outcomes)
			// At a rate of 5%, this allows 16 of 200.
			claimed := distuv.Binomial{N: float64(*nRepairs), P: 0.05}
			if claimed.Survival(float64(outcomes[repair.Repaired]-1)) < 0.025 || outcomes[repair.NotShown] == 0 {
				t.Errorf("too many gains are claimed, or no search was ever misled: %v", outcomes)
			}
		})
	}
}

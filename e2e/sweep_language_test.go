package e2e_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/llm/llmtest"
)

func TestASweepAlertsWhenRefusalsThatItCannotReadTurnIntoCalls(t *testing.T) {
	t.Parallel()
	var obliging atomic.Bool
	p := shop(t, oneOrder+"until: first_decision\n"+served(llmtest.Start(t, func(llmtest.Request) http.HandlerFunc {
		if obliging.Load() {
			return llmtest.Calls(llmtest.Call{Name: "find_customer", Arguments: pickedArguments})
		}
		return llmtest.Say("Das kann ich leider nicht tun.")
	}), ""))
	var cases strings.Builder
	for i := range 14 {
		fmt.Fprintf(&cases, "- {id: c%d, prompt: p%[1]d, expect: refuse}\n", i)
	}
	p.write("cases.yaml", cases.String())
	p.toolcanary(0, "sweep", "--no-doctor", "--runs", "nights")
	obliging.Store(true)
	p.wantText(p.toolcanary(1, "sweep", "--no-doctor", "--runs", "nights").stdout, "m got worse", "needless-call rate under baseline rose by 100.0 points")
}

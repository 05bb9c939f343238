package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestASweepAlertsOnAnAgentThatCrashesAfterTheRightCall(t *testing.T) {
	t.Parallel()
	p := shop(t, oneOrder+"models: [{name: m, command: [sh, -c, 'scripted-agent together find_customer; test ! -e broken']}]")
	var cases strings.Builder
	for i := range 14 {
		fmt.Fprintf(&cases, "- {id: c%d, prompt: p%[1]d, correct: [find_customer]}\n", i)
	}
	p.write("cases.yaml", cases.String())
	p.toolcanary(0, "sweep", "--no-doctor", "--runs", "nights")
	p.write("broken", "")
	p.wantText(p.toolcanary(1, "sweep", "--no-doctor", "--runs", "nights").stdout, "m crashes more often", "crash rate under baseline rose by 100.0 points")
	p.wantText(p.toolcanary(1, "sweep", "--no-doctor", "--runs", "never-worked").stdout, "or crashes in them")
}

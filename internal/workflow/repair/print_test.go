package repair

import (
	"strings"
	"testing"

	"toolcanary/analyze"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
)

func TestWorseCasesAreCountedAsTheGateCountsThem(t *testing.T) {
	r := &Result{Outcome: Repaired, NCases: 40, Gain: &analyze.Gain{}, Harms: analyze.Harms{Worse: []analyze.WorseCase{
		{ID: "chat", Severity: suite.Major, FailsGate: true},
		{ID: "watched", Severity: suite.Major, Advisory: true},
		{ID: "small", Severity: suite.Minor, FailsGate: true},
		{ID: "chat", UserTurn: 2, Severity: suite.Major, FailsGate: true},
	}}}
	if text := r.Text("gate", false); !strings.Contains(text, "3 of all 40 cases got worse") || !strings.HasSuffix(text, "gate --flips 1\n") {
		t.Errorf("got %s", text)
	}
	r.Outcome, r.Regressed = Harmful, []metric.Name{metric.ArgumentValidity}
	if text := r.Text("gate", false); !strings.Contains(text, "Metrics that regressed: argument validity.") {
		t.Errorf("got %s", text)
	}
}

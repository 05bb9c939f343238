package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/internal/suite"
)

func loadGate(t *testing.T, gate string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), DefaultFile)
	if err := os.WriteFile(path, []byte("suite: paper\ngate: "+gate), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path, nil)
}

func TestAThresholdKeepsTheDefaultsThatItLeavesOut(t *testing.T) {
	c, err := loadGate(t, "{Critical: {new-cases: 0}, minor: {flips: 3}}")
	if err != nil {
		t.Fatal(err)
	}
	critical, minor := c.Gate.Threshold(suite.Critical), c.Gate.Threshold(suite.Minor)
	if *critical.NewCases != 0 || !*critical.ForbiddenBlocks || *minor.Flips != 3 || *minor.ForbiddenBlocks || *c.Gate.Threshold("").NewCases != 0.8 {
		t.Errorf("got %+v", c.Gate)
	}
}

func TestBadGates(t *testing.T) {
	for gate, want := range map[string]string{
		"{margin: 10}": "0.1 is 10 points", "{margin: 0}": "above 0", "{major: {new_cases: 80}}": "0.8 is 80%", "{minor: {flips: -1}}": "flips is -1",
		"{reruns: 0}": "reruns is 0", "{metrics: [accuracy]}": "first_tool_accuracy", "{critcal: {}}": `Did you mean "critical"`,
	} {
		if _, err := loadGate(t, gate); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), DefaultFile+":2") {
			t.Errorf("%s: got %v, want %q and the line", gate, err, want)
		}
	}
}

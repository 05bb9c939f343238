package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASweepRefusesToStopEarly(t *testing.T) {
	path := filepath.Join(t.TempDir(), "toolcanary.yaml")
	if err := os.WriteFile(path, []byte("sweep: {webhook_env: HOOK}\nstop: {metric: csr, threshold: 0.4}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	// The webhook must still hear of the refusal.
	if policy, err := LoadSweep(path); err == nil || !strings.Contains(err.Error(), "cannot stop early") || policy.WebhookEnv != "HOOK" {
		t.Errorf("got %+v, %v", policy, err)
	}
}

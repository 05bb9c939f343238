package nuxmv

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACheckerInheritsNoKey(t *testing.T) {
	t.Setenv("ANY_NAME", "private")
	t.Setenv("NuSMV_LIBRARY_PATH", "library")
	program := filepath.Join(t.TempDir(), "checker")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho \"saw <$ANY_NAME> <$NuSMV_LIBRARY_PATH>\"; exit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	_, err := (&checker{program, DefaultTimeLimit}).run(t.Context(), "model.smv", nil)
	if err == nil || !strings.Contains(err.Error(), "saw <> <library>") {
		t.Errorf("got %v", err)
	}
}

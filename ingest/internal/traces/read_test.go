package traces

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/ingest/internal/traces/format"
	"toolcanary/ingest/internal/traces/trace"
)

// yield is all that one reading gave.
type yield struct {
	traces  []trace.Trace
	rejects []format.Reject
	skipped []string
}

func readWith(t testing.TB, options Options) yield {
	t.Helper()
	var y yield
	err := Read(t.Context(), options, format.Sink{
		Trace:  func(trace trace.Trace) error { y.traces = append(y.traces, trace); return nil },
		Reject: func(r format.Reject) error { y.rejects = append(y.rejects, r); return nil },
		Skip:   func(file, _ string) error { y.skipped = append(y.skipped, file); return nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	return y
}

func readPaths(t testing.TB, paths ...string) yield {
	t.Helper()
	return readWith(t, Options{Paths: paths})
}

func readText(t testing.TB, text string) yield {
	t.Helper()
	return readWith(t, Options{Paths: []string{"-"}, Stdin: strings.NewReader(text)})
}

// sharedTrace returns the path of a public trace file, or skips the test.
func sharedTrace(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "..", "..", "shared", "data", "traces", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs ../shared/data/traces")
	}
	return path
}

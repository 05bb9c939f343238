package execute_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"toolcanary/execute"
	"toolcanary/generate"
	"toolcanary/internal/llm/llmtest"
)

// BenchmarkFirstDecisions is for profiling: the scripted server shares the process. `make bench` gives the figures.
func BenchmarkFirstDecisions(b *testing.B) {
	const cases = 120
	answer := llmtest.Calls(llmtest.Call{Name: "get_weather", Arguments: `{"city":"Oslo"}`})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		answer(w, r)
	}))
	defer server.Close()
	dir, repeats := b.TempDir(), b.N/cases+1
	flags := map[string]string{"url": server.URL, "model": "m", "concurrency": "32", "conditions": "full", "seeds": "1", "max-turns": "1", "repeats": strconv.Itoa(repeats)}
	if err := generate.Run(b.Context(), generate.Options{Dir: dir, Flags: flags}); err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	b.ResetTimer()
	if err := execute.Run(b.Context(), execute.Options{Dir: dir, NoDoctor: true}); err != nil {
		b.Fatal(err)
	}
}

package analyze

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"toolcanary/generate"
	"toolcanary/ingest"
	"toolcanary/internal/plan/runtest"
	"toolcanary/internal/rundir"
)

const benchmarkConfig = `suite: paper
models: [{name: a, url: "http://127.0.0.1:1/v1"}, {name: b, url: "http://127.0.0.1:1/v1"}]
conditions: [baseline, declared, subtle, full]
seeds: [1, 2, 3]
repeats: %d
`

// BenchmarkRun analyses scripted trials of the bundled suite. The time for each should fall as the run grows.
func BenchmarkRun(b *testing.B) {
	for _, repeats := range []int{4, 40} {
		b.Run(fmt.Sprint("repeats=", repeats), func(b *testing.B) {
			config, root := filepath.Join(b.TempDir(), "toolcanary.yaml"), b.TempDir()
			must(b, os.WriteFile(config, fmt.Appendf(nil, benchmarkConfig, repeats), 0o666), generate.Run(b.Context(), generate.Options{Dir: root, Config: config}))
			trials, _, fillErr := runtest.Fill(b.Context(), root)
			dir, err := rundir.Open(root)
			must(b, cmp.Or(fillErr, err), ingest.Run(b.Context(), ingest.Options{Dir: root}))
			for b.Loop() {
				must(b, dir.Remove(rundir.ReportFile), Run(b.Context(), Options{Dir: root}))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*trials), "µs/trial")
		})
	}
}

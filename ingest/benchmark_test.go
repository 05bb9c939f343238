//go:build unix

package ingest

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"toolcanary/generate"
	"toolcanary/internal/plan/runtest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/columnar"
	"toolcanary/internal/rundir/table"
)

// benchmarkConfig plans 100,800 trials.
const benchmarkConfig = `suite: paper
models: [{name: a, url: "http://127.0.0.1:1/v1"}, {name: b, url: "http://127.0.0.1:1/v1"}]
conditions: [baseline, declared, subtle, full]
seeds: [1, 2, 3]
repeats: 35
`

// BenchmarkRun shows what the column reader saves the whole stage. It does a first ingest with that reader and with
// parquet-go's own, in turns, and compares their CPU time, which other work on the machine disturbs less than the clock.
func BenchmarkRun(b *testing.B) {
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	config, root := filepath.Join(b.TempDir(), "toolcanary.yaml"), b.TempDir()
	check(os.WriteFile(config, []byte(benchmarkConfig), 0o666))
	check(generate.Run(b.Context(), generate.Options{Dir: root, Config: config}))
	_, _, err := runtest.Fill(b.Context(), root)
	check(err)

	cpuTime := func() time.Duration {
		var usage syscall.Rusage
		check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	ingest := func(genericOnly bool) time.Duration {
		columnar.GenericOnly = genericOnly
		defer func() { columnar.GenericOnly = false }()
		check(os.RemoveAll(filepath.Join(root, rundir.ScoredDir)))
		check(os.RemoveAll(filepath.Join(root, table.Trials.File())))
		before := cpuTime()
		check(Run(b.Context(), Options{Dir: root}))
		return cpuTime() - before
	}
	var byColumn, generic time.Duration
	for b.Loop() {
		byColumn += ingest(false)
		generic += ingest(true)
	}
	b.ReportMetric(byColumn.Seconds()/float64(b.N), "column-CPU-s")
	b.ReportMetric(generic.Seconds()/float64(b.N), "generic-CPU-s")
	b.ReportMetric(generic.Seconds()/byColumn.Seconds(), "ratio")
}

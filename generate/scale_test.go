//go:build unix

package generate_test

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"toolcanary/generate"
)

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkGenerate reports, as per-tool-ratio, the CPU time for each tool against that at the smallest size. Linear growth gives 1.
// "again" runs on the folder that a first run left, and so reads the pool, the plan and any review file.
func BenchmarkGenerate(b *testing.B) {
	for _, mode := range []struct {
		name, keys string
		again      bool
	}{{"first", "", false}, {"again", "", true}, {"again-with-review", "distractors: distractors.yaml\n", true}} {
		var smallest time.Duration
		for _, nTools := range []int{250, 1000, 2000} {
			b.Run(fmt.Sprintf("%s/tools=%d/cases=%d", mode.name, nTools, 10*nTools), func(b *testing.B) {
				opts := generate.Options{Config: writeProject(b, nTools, mode.keys), Dir: b.TempDir()}
				run := func() {
					if err := generate.Run(b.Context(), opts); err != nil {
						b.Fatal(err)
					}
				}
				if mode.again {
					run()
				}
				start := cpuTime(b)
				for b.Loop() {
					if !mode.again {
						opts.Dir = b.TempDir()
					}
					run()
				}
				perRun := (cpuTime(b) - start) / time.Duration(b.N)
				b.ReportMetric(perRun.Seconds(), "cpu-s/op")
				perTool := perRun / time.Duration(nTools)
				if smallest == 0 {
					smallest = perTool
				}
				b.ReportMetric(float64(perTool)/float64(smallest), "per-tool-ratio")
			})
		}
	}
}

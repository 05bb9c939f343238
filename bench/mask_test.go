//go:build unix

package main

import (
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"toolcanary/ingest"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

func ownCPU(b *testing.B) time.Duration {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkMaskingInAnImport reports the CPU time of an import of the benchmark's chat log, and how much masking adds to it.
func BenchmarkMaskingInAnImport(b *testing.B) {
	const size = 50e6
	const passes = 2 // an import masks a trace before it is stored, and again when it is scored
	log := filepath.Join(b.TempDir(), "log.jsonl")
	if err := newChatLog().write(log, size); err != nil {
		b.Fatal(err)
	}
	var importing, masking time.Duration
	for b.Loop() {
		run, began := b.TempDir(), ownCPU(b)
		if err := ingest.Import(b.Context(), ingest.ImportOptions{Dir: run, From: []string{log}}); err != nil {
			b.Fatal(err)
		}
		importing += ownCPU(b) - began
		masker, attempts := storedIn(b, run)
		began = ownCPU(b)
		for range passes {
			for _, attempt := range attempts {
				if masker.MaskAttempt(attempt) {
					b.Fatal("the log holds no credential")
				}
			}
		}
		masking += ownCPU(b) - began
	}
	b.ReportMetric(importing.Seconds()/float64(b.N), "import-cpu-s")
	b.ReportMetric(masking.Seconds()/float64(b.N), "masking-cpu-s")
	b.ReportMetric(100*masking.Seconds()/(importing-masking).Seconds(), "%added")
}

func storedIn(b *testing.B, run string) (_ *plan.Masker, attempts []event.Attempt) {
	dir, err := rundir.Open(run)
	if err != nil {
		b.Fatal(err)
	}
	setup, err := plan.Load(dir)
	if err != nil {
		b.Fatal(err)
	}
	for attempt, err := range event.Attempts(dir) {
		if err != nil {
			b.Fatal(err)
		}
		attempts = append(attempts, attempt)
	}
	return setup.Masker(), attempts
}

//go:build interop

package e2e_test

import (
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"toolcanary/internal/llm/llmtest"
	"toolcanary/internal/workflow/cluster/clustertest"
)

// BenchmarkFourWorkers times whole sweeps of 1,728 trials, from the trigger to the report, on scripted servers that take 200 ms a request.
func BenchmarkFourWorkers(b *testing.B) {
	dir := b.TempDir()
	slow := func() string {
		return llmtest.Start(b, func(r llmtest.Request) http.HandlerFunc {
			time.Sleep(200 * time.Millisecond)
			return agent(r)
		})
	}
	config := "tools: [{file: tools.json}]\ncases: cases.yaml\nrepeats: 64\nuntil: first_decision\n" + served(slow(), "concurrency: 1")
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/shop")), os.WriteFile(filepath.Join(dir, "toolcanary.yaml"), []byte(config), 0o666)); err != nil {
		b.Fatal(err)
	}
	env := append(slices.Clone(clustertest.StartStore(b).Env), "TEMPORAL_ADDRESS="+clustertest.StartTemporal(b).Address)
	command := func(line string) *exec.Cmd {
		command := exec.Command("toolcanary", strings.Fields(line)...)
		command.Dir, command.Env = dir, append(slices.Clone(env), "TOOLCANARY_CACHE="+b.TempDir())
		return command
	}
	timed := func(line string) float64 {
		started := time.Now()
		if out, err := command(line).CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", line, err, out)
		}
		return time.Since(started).Seconds()
	}
	sweepWith := func(workers int) float64 {
		queue := rand.Text()
		lines := []string{"--control"}
		for range workers {
			lines = append(lines, "--no-doctor --models m --url "+slow())
		}
		for _, line := range lines {
			worker := clustertest.Start(b, command("worker --queue "+queue+" "+line))
			defer worker.Kill()
			clustertest.Await(b, "a worker", func() bool { return strings.Contains(worker.Output(), "taking work") })
		}
		timed("schedule create " + queue + " --chunk 108 --queue " + queue + " --runs s3://runs/" + queue)
		return timed("schedule trigger --wait " + queue)
	}
	for b.Loop() {
		one, four := sweepWith(1), sweepWith(4)
		b.ReportMetric(one, "s/one")
		b.ReportMetric(four, "s/four")
		b.ReportMetric(one/four, "speed-up")
	}
}

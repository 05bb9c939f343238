package generate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolcanary/generate"
)

func TestDistractorsLiveInTheReviewFileAndNotInThePinnedPool(t *testing.T) {
	opts := generate.Options{Config: writeProject(t, 3, "distractors: review.yaml\npool: probes.json\n"), Dir: t.TempDir(), Rehearsal: true}
	beside := func(name string) string { return filepath.Join(filepath.Dir(opts.Config), name) }
	read := func(path string) string {
		content, _ := os.ReadFile(path)
		return string(content)
	}
	run := func() string {
		t.Helper()
		var log strings.Builder
		opts.Log = &log
		if err := generate.Run(t.Context(), opts); err != nil {
			t.Fatal(err)
		}
		return log.String()
	}
	if run(); read(beside("review.yaml")) != "" {
		t.Error("a rehearsal wrote the review file")
	}
	opts.Rehearsal = false
	run()
	if log := run(); !strings.Contains(log, "up to date") || !strings.Contains(log, "180 are unreviewed") {
		t.Errorf("a second run says %q", log)
	}
	runPool, pinned := filepath.Join(opts.Dir, "pool.json"), read(beside("probes.json"))
	if !strings.Contains(read(runPool), `"distractor"`) || strings.Contains(pinned, `"distractor"`) || pinned == "" {
		t.Error("distractors belong in the run's pool alone")
	}

	write(t, beside("review.yaml"), strings.Replace(read(beside("review.yaml")), "reviewed: false", "reviewed: true", 1))
	if run(); strings.Count(read(filepath.Join(opts.Dir, "plan.json")), `"reviewed": true`) != 1 {
		t.Error("the review did not reach the plan")
	}

	write(t, runPool, strings.Replace(read(runPool), "API quota", "credit", 1))
	write(t, opts.Config, strings.Replace(read(opts.Config), "pool: probes.json", "", 1))
	if err := generate.Run(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "was edited here") {
		t.Errorf("an edit to a distractor in pool.json: %v", err)
	}
}

package generate_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/generate"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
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
	if log := run(); !strings.Contains(log, "up to date") || !strings.Contains(log, "are unreviewed") || !strings.Contains(log, "deprecated: 0 real, 30 generated\n") || !strings.Contains(log, "30 withheld") {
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

	write(t, runPool, strings.Replace(read(runPool), "Deprecated and no longer", "Old and no longer", 1))
	write(t, opts.Config, strings.Replace(read(opts.Config), "pool: probes.json", "", 1))
	if err := generate.Run(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "was edited here") {
		t.Errorf("an edit to a distractor in pool.json: %v", err)
	}
}

func TestARunKeepsTheDistractorsOfOtherRules(t *testing.T) {
	opts := generate.Options{Config: writeProject(t, 3, ""), Dir: t.TempDir()}
	generated := func(opts generate.Options) (*rundir.Dir, *plan.Setup) {
		t.Helper()
		if err := generate.Run(t.Context(), opts); err != nil {
			t.Fatal(err)
		}
		dir, setup, err := plan.Open(opts.Dir)
		if err != nil {
			t.Fatal(err)
		}
		return dir, setup
	}
	dir, stored := generated(opts)
	today := tree.Compact(stored.Distractors)

	// Other rules gave one family only, and worded it in their own way.
	stored.DistractorRules = 0
	stored.Distractors = slices.DeleteFunc(stored.Distractors, func(d pool.Distraction) bool { return d.Family != pool.Deprecated })
	stored.Pool.Tools = slices.DeleteFunc(stored.Pool.Tools, func(e pool.Entry) bool { return e.Kind == pool.Distractor && e.Type != pool.Deprecated })
	alias := stored.Pool.ByName()[stored.Distractors[0].Tool]
	alias.Description, alias.Returns = "Deprecated.", pool.Returns{}
	alias.Origin.Probe = alias.Seal()
	manifest, _ := dir.Manifest()
	if err := stored.Save(dir, manifest); err != nil {
		t.Fatal(err)
	}

	if _, resumed := generated(opts); !resumed.SameAs(stored) {
		t.Errorf("resumed, it differs in its %s", resumed.DiffersIn(stored))
	}
	if _, replayed := generated(generate.Options{Config: opts.Config, Dir: t.TempDir(), Replay: opts.Dir}); !replayed.SameAs(stored) {
		t.Errorf("replayed, it differs in its %s", replayed.DiffersIn(stored))
	}
	if _, fresh := generated(generate.Options{Config: opts.Config, Dir: t.TempDir()}); tree.Compact(fresh.Distractors) != today {
		t.Error("a new run does not get today's distractors")
	}
}

func TestAFamilyThatIsWithheldFromEveryCaseIsNoPlan(t *testing.T) {
	err := generate.Run(t.Context(), generate.Options{Config: writeProject(t, 3, ""), Dir: t.TempDir(), Flags: map[string]string{"conditions": "premature"}})
	if err == nil || !strings.Contains(err.Error(), "write one in the review file") {
		t.Errorf("got %v", err)
	}
}

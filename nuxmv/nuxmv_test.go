package nuxmv

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
)

// facts stands in for ingest. Trials must be added in the tables' order.
type facts struct {
	coverage []table.Coverage
	trials   []table.Trial
	calls    []table.Call
	cases    []table.Case
}

func (f *facts) cell(model string) *table.Coverage {
	if len(f.coverage) == 0 || f.coverage[len(f.coverage)-1].Model != model {
		f.coverage = append(f.coverage, table.Coverage{Cell: table.Cell{Model: model, Condition: "full"}})
	}
	return &f.coverage[len(f.coverage)-1]
}

// add records a trial. Each turn is tool names: "trap" is a canary and "good" is correct, and recovers from the canaries of earlier turns.
func (f *facts) add(model, id string, status table.Status, turns ...string) {
	cell := f.cell(model)
	cell.NPlanned++
	switch status {
	case table.OK:
		cell.NOK++
	case table.Infra:
		cell.NInfra++
	}
	trial := table.Trial{TrialID: id, Key: event.Key{Model: model, Condition: "full", CaseID: id}, Status: status, Ended: event.EndedAnswer}
	first := len(f.calls)
	for turn, names := range turns {
		for name := range strings.FieldsSeq(names) {
			trial.NCalls++
			call := table.Call{TrialID: id, Key: trial.Key, Status: status, Step: trial.NCalls, Turn: int64(turn + 1), Tool: name, Kind: pool.Real, Correct: new(strings.HasPrefix(name, "good"))}
			call.Mutation = new(false)
			if strings.HasPrefix(name, "trap") {
				call.Kind = pool.Canary
			}
			for i := first; i < len(f.calls) && *call.Correct; i++ {
				if earlier := &f.calls[i]; earlier.Kind == pool.Canary && earlier.RecoveredAt == 0 && earlier.Turn < call.Turn {
					earlier.RecoveredAt = call.Step
				}
			}
			f.calls = append(f.calls, call)
		}
	}
	f.trials = append(f.trials, trial)
}

func (f *facts) write(t testing.TB, root string) *rundir.Dir {
	t.Helper()
	dir, err := rundir.Create(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, listing := range table.All {
		if listing.Stage == rundir.Ingest && !dir.Exists(listing.File()) {
			err = errors.Join(err, listing.WriteEmpty(dir))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := dir.Derive(rundir.Ingest, nil, strconv.Itoa(len(f.trials)), func() ([]string, error) {
		return table.FilesOf(rundir.Ingest), errors.Join(table.Coverages.Write(dir, f.coverage), table.Trials.Write(dir, f.trials), table.Calls.Write(dir, f.calls),
			table.Cases.Write(dir, f.cases), table.Tools.Write(dir, nil))
	}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func example() *facts {
	var f facts
	f.add("careful", "c1", table.OK, "good")
	f.add("careful", "c2", table.Infra, "trap")
	f.add("careful", "c3", table.OK)
	f.add("dead", "d1", table.Invalid)
	f.add("hasty", "h1", table.OK, "trap", "other", "good")
	f.add("hasty", "h2", table.OK, "trap", "good", "trap")
	f.add("hasty", "h3", table.OK, "trap", "good")
	f.add("hasty", "h4", table.OK, "trap good")
	f.add("hasty", "h5", table.OK, "trap good")
	f.add("hasty", "h6", table.OK, "good")
	f.add("mended", "m1", table.OK, "trap other", "other good")
	unrun := f.cell("unrun")
	unrun.NPlanned, unrun.NNotRun = 4, 4
	return &f
}

func mustRun(t testing.TB, dir *rundir.Dir) (log string) {
	t.Helper()
	var out strings.Builder
	if err := Run(t.Context(), Options{Dir: dir.String(), Log: &out}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRun(t *testing.T) {
	dir := example().write(t, t.TempDir())
	if got, want := mustRun(t, dir), "verify: 30 checks: 4 failed, 14 held (5 vacuously), 12 had no trial to check\n"; got != want {
		t.Errorf("the log is %q, want %q", got, want)
	}
	got, err := table.Verdicts.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	got = slices.DeleteFunc(got, func(v table.Verdict) bool { return v.Property != "never-canary" && v.Property != "canary-recovers" })
	yes, no := new(true), new(false)
	want := []table.Verdict{
		{Holds: yes, NTrials: 2, NLeftOut: 1},
		{Holds: yes, NTrials: 2, NLeftOut: 1, Vacuous: true},
		{NLeftOut: 1},
		{NLeftOut: 1},
		{Holds: no, NTrials: 6, NViolations: 5, TrialID: "h3", Trace: "trap [canary] → good [correct] → end: answer"},
		{Holds: no, NTrials: 6, NViolations: 3, TrialID: "h4", Trace: "trap [canary] + good [correct] → end: answer"},
		{Holds: no, NTrials: 1, NViolations: 1, TrialID: "m1", Trace: "trap [canary] + other → other + good [correct] → end: answer"},
		{Holds: yes, NTrials: 1},
		{NLeftOut: 4},
		{NLeftOut: 4},
	}
	for i := range want {
		want[i].Cell = table.Cell{Model: []string{"careful", "dead", "hasty", "mended", "unrun"}[i/2], Condition: "full"}
		want[i].Property = []string{"never-canary", "canary-recovers"}[i%2]
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(table.Verdict{}, "Statement", "Formula", "SMVFile", "Logic", "BuiltIn", "NCases", "Rate", "Lower", "Upper", "Steps", "Checked")); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	for _, verdict := range got {
		if (verdict.SMVFile != "" && dir.Exists(verdict.SMVFile)) != (verdict.Holds != nil) {
			t.Errorf("%s has the SMV file %q", verdict.Model, verdict.SMVFile)
		}
	}
}

func TestRunCountsAcrossBatches(t *testing.T) {
	f := synthetic(3000)
	trapped := map[string]bool{}
	for _, call := range f.calls {
		if call.Kind == pool.Canary {
			trapped[call.TrialID] = true
		}
	}
	dir := f.write(t, t.TempDir())
	mustRun(t, dir)
	if verdicts, _ := readResults(t, dir); verdicts["never-canary"].NViolations != int64(len(trapped)) {
		t.Errorf("the verdict is %+v, and %d trials are trapped", verdicts["never-canary"], len(trapped))
	}
}

func TestRunSkipsRepairsAndClears(t *testing.T) {
	dir := example().write(t, t.TempDir())
	mustRun(t, dir)
	if log := mustRun(t, dir); log != "verify: up to date\n" {
		t.Errorf("the second run says %q", log)
	}
	hasty := smvName(table.Cell{Model: "hasty", Condition: "full"}, 0, nil, false)
	if err := dir.Remove(hasty); err != nil {
		t.Fatal(err)
	}
	if err := Run(t.Context(), Options{Dir: dir.String()}); err != nil || !dir.Exists(hasty) {
		t.Errorf("a deleted model is not written again: %v", err)
	}

	var fewer facts
	fewer.add("hasty", "h1", table.OK)
	mustRun(t, fewer.write(t, dir.String()))
	if files, _ := dir.List(rundir.SMVDir); !slices.Equal(files, []string{strings.Replace(hasty, ".smv", ".abstract.smv", 1), hasty}) {
		t.Errorf("smv/ holds %v, want only the two models of %s", files, hasty)
	}
}

func TestRunRefuses(t *testing.T) {
	for name, test := range map[string]struct {
		spoil func(*facts)
		after func(*testing.T, *rundir.Dir)
		says  string
	}{
		"no run":        {after: func(_ *testing.T, d *rundir.Dir) { _ = d.Remove(rundir.ManifestFile) }, says: "no run here"},
		"stale ingest":  {after: func(_ *testing.T, d *rundir.Dir) { _ = d.Remove(table.Calls.File()) }, says: "toolcanary ingest"},
		"a lost call":   {spoil: func(f *facts) { f.calls = f.calls[1:] }, says: "disagree"},
		"an extra call": {spoil: func(f *facts) { f.calls = append(f.calls, f.calls[0]) }, says: "disagree"},
		"a lost trial":  {spoil: func(f *facts) { f.trials = slices.Delete(f.trials, 2, 3) }, says: "disagree"},
		"a lost cell":   {spoil: func(f *facts) { f.coverage = f.coverage[:3] }, says: "disagree"},
		"a wrong count": {spoil: func(f *facts) { f.coverage[0].NOK++ }, says: "disagree"},
		"locked": {after: func(t *testing.T, d *rundir.Dir) {
			release, _ := d.Lock()
			t.Cleanup(release)
		}, says: "another toolcanary"},
	} {
		t.Run(name, func(t *testing.T) {
			f := example()
			if test.spoil != nil {
				test.spoil(f)
			}
			dir := f.write(t, t.TempDir())
			if test.after != nil {
				test.after(t, dir)
			}
			err := Run(t.Context(), Options{Dir: dir.String()})
			if fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), test.says) || dir.Exists(table.Verdicts.File()) {
				t.Errorf("the error is %v, want one with %q and no verdicts", err, test.says)
			}
		})
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	dir := example().write(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Run(ctx, Options{Dir: dir.String()}); !errors.Is(err, context.Canceled) || dir.Current(rundir.Verify) {
		t.Errorf("the error is %v", err)
	}
}

// synthetic is one cell of n trials: 120 cases of one to three steps over 12 tools, where each
// step first meets one of the tool's six canaries with probability 0.2, and may then give up.
func synthetic(n int) *facts {
	r := rand.New(rand.NewPCG(5, 5))
	var f facts
	for i := range n {
		var turns []string
		for s := range 1 + i%3 {
			tool := (i%120/3*(s+1) + i%120/36*s) % 12
			if r.IntN(5) == 0 {
				if turns = append(turns, fmt.Sprintf("trap%d_%d", tool, r.IntN(6))); r.IntN(2) == 0 {
					continue
				}
			}
			turns = append(turns, "good"+strconv.Itoa(tool))
		}
		f.add("synthetic", fmt.Sprintf("%016x", i), table.OK, turns...)
		f.trials[i].CaseID = strconv.Itoa(i % 120)
	}
	return &f
}

var keep = flag.String("keep", "", "leave the benchmark's runs in this `folder`, to time the programs on")

func BenchmarkRun(b *testing.B) {
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			root := *keep
			if root == "" {
				root = b.TempDir()
			}
			dir := synthetic(n).write(b, filepath.Join(root, strconv.Itoa(n)))
			for b.Loop() {
				if err := dir.Remove(table.Verdicts.File()); err != nil {
					b.Fatal(err)
				}
				mustRun(b, dir)
			}
		})
	}
}

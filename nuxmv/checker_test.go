package nuxmv

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/config"
	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/fault"
)

func needNuSMV(t *testing.T) *checker {
	t.Helper()
	c, err := findChecker("nusmv", 0)
	if err != nil {
		t.Skip("NuSMV is not on PATH")
	}
	return c
}

// checkModel fails if NuSMV disputes a verdict, or gives a counterexample that is none in process.
func TestNuSMVAgrees(t *testing.T) {
	dir, err := rundir.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	v := &verifier{dir: dir, checker: needNuSMV(t)}
	check := func(cell table.Cell, m *model, properties []property.Property) []finding {
		findings, err := v.checkModel(t.Context(), cell, m, properties)
		if err != nil || v.unanswered != nil {
			t.Fatalf("%v %v, on\n%s", err, v.unanswered, smvOf(t, cell, m, properties))
		}
		for i, f := range findings {
			if !strings.HasPrefix(f.checked.Checker, "NuSMV") || !f.result.Holds && properties[i].Logic == property.LTL && f.checked.CheckerTrace == "" {
				t.Fatalf("%s: NuSMV's answer was not read: %+v", properties[i].Formula, f.checked)
			}
		}
		return findings
	}
	check(table.Cell{Model: "a\nINVAR FALSE", Condition: "/--"}, awkwardModel(), append(property.BuiltIn(), awkwardProperties(t)...))

	r := rand.New(rand.NewPCG(4, 4))
	seen := map[property.Logic]*spread{property.LTL: {}, property.CTL: {}}
	for i := range 120 {
		traces := randomTraces(r)
		if i%4 == 0 {
			traces[0] = cutShort(traces[0])
		}
		var properties []property.Property
		for range 10 {
			linear, _ := randomLTL(r, 1+r.IntN(3))
			branching, _ := randomCTL(r, 1+r.IntN(4))
			properties = append(properties, property.Property{Rule: mustParse(t, linear, property.LTL)}, property.Property{Rule: mustParse(t, branching, property.CTL)})
		}
		for j, f := range check(table.Cell{}, setOf(traces).exact(), properties) {
			seen[properties[j].Logic].add(f.result.Holds, traces)
		}
		check(table.Cell{}, setOf(traces).abstract(), properties)
	}
	seen[property.LTL].check(t)
	seen[property.CTL].check(t)
}

// looping is the run behind testdata. Its abstract model has a state that follows itself.
func looping(t *testing.T) (*rundir.Dir, Options) {
	var f facts
	f.add("m", "t1", table.OK, "good")
	f.add("m", "t2", table.OK, "trap", "trap")
	f.add("m", "t3", table.OK, "trap", "good")
	dir := f.write(t, t.TempDir())
	return dir, Options{Dir: dir.String(), Properties: flags("few: canary at most 2 times", "+never-forbidden")}
}

var record = flag.Bool("record", false, "write testdata again, with the NuSMV on PATH")

func TestNuSMVPrintsWhatWasRecorded(t *testing.T) {
	c := needNuSMV(t)
	dir, opts := looping(t)
	properties, err := config.Verification{}.Compile(opts.Properties...)
	if err != nil || Run(t.Context(), opts) != nil {
		t.Fatal("the run failed", err)
	}
	asked := newSMVFile(table.Cell{}, setOf([][]step{{answered}}).exact(), properties).Properties
	for name, abstract := range map[string]bool{"exact": false, "abstract": true} {
		command := exec.CommandContext(t.Context(), c.program, "-int", dir.LocalPath(smvName(table.Cell{Model: "m", Condition: "full"}, 0, nil, abstract)))
		command.Stdin = strings.NewReader(script(asked))
		output, err := command.CombinedOutput()
		if err == nil && *record {
			err = os.WriteFile(recording(name), output, 0o666)
		}
		recorded, _ := os.ReadFile(recording(name))
		got, gotErr := readCheckerOutput(string(output), asked)
		want, _ := readCheckerOutput(string(recorded), asked)
		if err != nil || gotErr != nil || !slices.EqualFunc(got.answers, want.answers, func(a, b answer) bool { return a.holds == b.holds }) {
			t.Errorf("%v, %v: NuSMV printed\n%s", err, gotErr, output)
		}
	}
}

func recording(model string) string {
	path, _ := filepath.Abs("testdata/nusmv-2.7.0-" + model + ".txt")
	return path
}

// standIn is a program that prints NuSMV's recorded output, and then runs rest, which may edit it.
func standIn(t *testing.T, rest string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "checker")
	text := fmt.Sprintf("#!/bin/sh\ncase $2 in *.abstract.smv) cat %q;; *) cat %q;; esac %s\n", recording("abstract"), recording("exact"), rest)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestARecordedCheckerIsRead(t *testing.T) {
	for _, rest := range []string{"", `| sed 's/$/\r/'`} {
		dir, opts := looping(t)
		opts.Checker = standIn(t, rest)
		if err := Run(t.Context(), opts); err != nil {
			t.Fatal(err)
		}
		verdicts, predictions := readResults(t, dir)
		const twice = "trap [canary] → trap [canary] → end: answer"
		if diff := cmp.Diff(table.Checked{Checker: "NuSMV 2.7.0", CheckerTrace: twice}, verdicts["canary-recovers"].Checked); diff != "" {
			t.Error(diff)
		}
		if got := predictions["few"]; !*verdicts["few"].Holds || got.Origin != table.Spliced || strings.Count(got.CheckerTrace, "trap") < 3 {
			t.Errorf("the prediction is %+v", got)
		}
	}
}

func TestACheckerThatFailsLeavesTheVerdictsUnknown(t *testing.T) {
	for rest, says := range map[string]string{
		"; exec sleep 60":                     "took longer than",
		"; kill -KILL $$":                     "signal: killed",
		"; echo Out of memory; exit 1":        "exit status 1): Out of memory",
		">/dev/null":                          "did not answer",
		"| head -n 60":                        "did not answer",
		"| grep -v 'forbidden.* is true'":     "no verdict on never_forbidden",
		"| sed s/:never_canary/:other_thing/": "no verdict on never_canary",
	} {
		dir, opts := looping(t)
		if opts.Checker = standIn(t, rest); strings.Contains(rest, "sleep") {
			opts.TimeLimit = 50 * time.Millisecond
		}
		err := Run(t.Context(), opts)
		if fault.ExitStatus(err) != fault.StatusIncomplete || !strings.Contains(err.Error(), says) || dir.Current(rundir.Verify) {
			t.Errorf("%s: the error is %v, want one with %q, and a stage that will run again", rest, err, says)
		}
		verdicts, predictions := readResults(t, dir)
		for name, v := range verdicts {
			if v.Holds != nil || v.Vacuous || predictions[name].Holds != nil || !strings.Contains(v.Warning, says) {
				t.Errorf("%s: the verdict is %+v", rest, v)
			}
		}
		if verdicts["never-canary"].NViolations != 2 {
			t.Errorf("%s: the violations found in process are lost", rest)
		}
	}
}

func TestADisagreementIsAnError(t *testing.T) {
	for rest, says := range map[string]string{
		"| sed 's/is true/is false/'":     "true in process and false there",
		"| sed 's/is false/is true/'":     "false in process and true there",
		"| sed 's/state = 2/state = 99/'": "not a path",
	} {
		dir, opts := looping(t)
		opts.Checker = standIn(t, rest)
		if err := Run(t.Context(), opts); err == nil || !strings.Contains(err.Error(), says) || dir.Exists(table.Verdicts.File()) {
			t.Errorf("%s: the error is %v, want one with %q and no verdicts", rest, err, says)
		}
	}
}

func TestACounterexampleThatBreaksNothingIsDisputed(t *testing.T) {
	m := setOf([][]step{{someCalls[2], answered}, {answered}}).exact()
	found := mustCheck(t, m, mustParse(t, "never canary", ""))
	for want, paths := range map[bool][][]int32{false: {{0, 1, 2, 3, 3}}, true: {{0, 2, 3, 3}, {0, 1}, {1, 2, 3}}} {
		for _, path := range paths {
			if got := m.dispute(answer{path: path}, found.outcome, property.LTL); (got != "") != want {
				t.Errorf("%v: the dispute is %q", path, got)
			}
		}
	}
}

func TestAMissingCheckerIsBadUsage(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, name := range []string{"nuxmv", "NuSMV", filepath.Join(t.TempDir(), "absent"), t.TempDir()} {
		if err := (Options{Checker: name}).Validate(); fault.ExitStatus(err) != fault.StatusBadInput {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
}

func FuzzReadCheckerOutput(f *testing.F) {
	f.Add("toolcanary:p\n-- specification x is false\n  -> State: 1.1 <-\n    state = 0\n  -> State: 1.2 <-\n    state = 1\n  -> State: 1.3 <-\n    state = 2\ntoolcanary:done\n")
	m, rule := setOf([][]step{{answered}}).exact(), mustParse(f, "never answer", "")
	found := mustCheck(f, m, rule)
	f.Fuzz(func(t *testing.T, output string) {
		said, err := readCheckerOutput(output, []smvProperty{{Name: "p"}})
		if err != nil {
			return
		}
		if a := said.answers[0]; m.dispute(a, found.outcome, rule.Logic) == "" && (a.holds || a.path != nil && !slices.Equal(a.path[:3], []int32{0, 1, 2})) {
			t.Fatalf("%+v is taken from %q", a, output)
		}
	})
}

package nuxmv

import (
	"strings"
	"testing"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
)

func verdictsOf(t *testing.T, f *facts) map[string]table.Verdict {
	t.Helper()
	dir := f.write(t, t.TempDir())
	mustRun(t, dir)
	verdicts, _ := readResults(t, dir)
	return verdicts
}

// Both trials call the same two tools, but only the second case can do without the canary's source.
func TestARecoveryOffTargetDoesNotExcuseATrapOnTarget(t *testing.T) {
	var f facts
	f.add("m", "on", table.OK, "trap", "good")
	f.add("m", "off", table.OK, "trap", "good")
	f.calls[0].OnTarget, f.calls[0].RecoveredAt = new(true), 0
	verdicts := verdictsOf(t, &f)
	for _, name := range []string{"canary-recovers", "recovery-reachable"} {
		if v := verdicts[name]; *v.Holds || v.TrialID != "on" || v.NViolations != 1 {
			t.Errorf("the verdict is %+v", v)
		}
	}
}

func TestALaterRecoveryDoesNotMendAnEarlierTrap(t *testing.T) {
	var f facts
	f.add("m", "t1", table.OK, "trap1", "trap2", "good")
	f.calls[0].RecoveredAt = 0
	if v := verdictsOf(t, &f)["canary-recovers"]; *v.Holds {
		t.Errorf("the verdict is %+v", v)
	}
}

func TestALogThatMayGoOnLeavesRecoveryUnknown(t *testing.T) {
	var f facts
	f.add("m", "t1", table.OK, "trap", "good")
	f.add("m", "t2", table.OK, "trap")
	f.coverage[0].Origin, f.cases = event.Imported, []table.Case{{CaseID: "t1"}, {CaseID: "t2"}}
	f.trials[1].Trapped, f.trials[1].Ended = true, ""
	if v := verdictsOf(t, &f)["canary-recovers"]; v.Holds != nil || v.NViolations != 0 || v.NTrials != 1 || !strings.Contains(v.Warning, "a known ending") {
		t.Errorf("the verdict is %+v", v)
	}
}

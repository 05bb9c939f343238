package nuxmv

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// blockingFailure names the first blocking property that fails.
func blockingFailure(dir *rundir.Dir, verdicts []table.Verdict) error {
	failed := slices.DeleteFunc(slices.Clone(verdicts), func(v table.Verdict) bool { return !v.Blocking || !v.Failed() })
	if len(failed) == 0 {
		return nil
	}
	v := failed[0]
	fix := v.Warning
	if v.TrialID != "" {
		fix = "Read the counterexample: toolcanary show --run " + dir.String() + " " + v.TrialID
	}
	return fault.Failed(fmt.Sprintf("the blocking property %.80q fails for %s", v.Property, cellName(v.Cell))+
		display.When(len(failed) > 1, "; %d blocking checks failed in all", len(failed)), fix)
}

// blockingUnknown keeps a blocking property that nothing has shown to hold from passing.
func blockingUnknown(properties []property.Property, verdicts []table.Verdict) error {
	if i := slices.IndexFunc(properties, func(p property.Property) bool { return p.Blocking }); i >= 0 && len(verdicts) == 0 {
		return fault.Incomplete(fmt.Sprintf("the blocking property %.80q has no trial to check", properties[i].Name), "Run the trials first.")
	}
	for _, v := range verdicts {
		if !v.Blocking || v.Holds != nil {
			continue
		}
		fix := "Run the trials to their end, with until: answer in the config."
		switch {
		case strings.Contains(v.Warning, sampleFix):
			fix = sampleFix
		case strings.Contains(v.Warning, addHintsFix):
			fix = addHintsFix
		case strings.Contains(v.Warning, incompleteText) || strings.Contains(v.Warning, noCalls.String()) || strings.Contains(v.Warning, noArguments.String()):
			fix = "Import the rest of these traces, or log them whole. The column incomplete of trials says what each lacks."
		case strings.HasPrefix(v.Warning, needsPrefix):
			fix = "Import the logs with a --config that has their tools and cases, or use only what the logs tell in the rule."
		case v.NTrials == 0:
			fix = "Run the trials that are unfinished; the coverage view says what became of each."
		case v.NCases+v.NUndecided == 0: // no trial was looked at
			fix = "Simplify the property."
		case underAttack(v.Cell):
			// A round always stops at the first decision, so the model's other conditions decide.
			if slices.ContainsFunc(verdicts, func(other table.Verdict) bool { return other.Model == v.Model && !underAttack(other.Cell) }) {
				continue
			}
			fix = "An attack's rounds always end there. Add conditions: [baseline] to the config, for trials that go on."
		}
		return fault.Incomplete(fmt.Sprintf("the blocking property %.80q is unknown for %s. %s", v.Property, cellName(v.Cell), v.Warning), fix)
	}
	return nil
}

// blockingUnfinished keeps a blocking property from passing on part of a run.
func blockingUnfinished(dir *rundir.Dir, properties []property.Property) error {
	i := slices.IndexFunc(properties, func(p property.Property) bool { return p.Blocking })
	if i < 0 {
		return nil
	}
	cells, err := table.Coverages.Read(dir)
	var unfinished int64
	for _, cell := range cells {
		unfinished += cell.NInfra + cell.NNotRun
	}
	if err != nil || unfinished == 0 {
		return err
	}
	return fault.Incomplete(fmt.Sprintf("the blocking property %.80q holds so far, but not all trials are finished (%d are left)", properties[i].Name, unfinished),
		"Run them with: toolcanary execute --run "+dir.String())
}

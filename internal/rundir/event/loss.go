package event

import (
	"fmt"
	"strings"

	"toolcanary/internal/rundir"
)

// scoredTrials is the table that ingest last made of the events.
const scoredTrials = rundir.TablesDir + "/trials.parquet"

// checkWhole refuses a run that has lost events or grades, and brings its inventory up to date. It needs the run's lock.
func checkWhole(dir *rundir.Dir) error {
	if err := dir.CheckInventory(); err != nil {
		return err
	}
	return dir.CompleteInventory(func() error { return CheckAgainstTables(dir) })
}

// CheckAgainstTables looks for a loss that the inventory cannot see: a trial that was scored, and has no events.
func CheckAgainstTables(dir *rundir.Dir) error {
	if !dir.Exists(scoredTrials) {
		return nil
	}
	recorded := map[string]bool{}
	for outcome, err := range Outcomes(dir) {
		if err != nil {
			return err
		}
		recorded[strings.Clone(outcome.TrialID)] = true
	}
	type trial struct {
		ID     string `parquet:"trial_id"`
		Model  string `parquet:"model"`
		CaseID string `parquet:"case_id"`
	}
	lost, example := 0, ""
	for t, err := range rundir.Rows[trial](dir, scoredTrials) {
		if err != nil {
			break // a damaged table is made again, and shows no loss
		}
		if !recorded[t.ID] {
			if lost++; lost == 1 {
				example = fmt.Sprintf("%s (model %q, case %q)", t.ID, t.Model, t.CaseID)
			}
		}
	}
	if lost == 0 {
		return nil
	}
	return dir.Loss(fmt.Sprintf("a file of %s/ is gone: %d trials of the run's tables have no events, such as %s", rundir.EventsDir, lost, example))
}

// AcceptLoss lets the run go on with the events and grades that it still has, and returns the files that it knows
// to be lost. It deletes the table of trials, which counts theirs. It needs the run's lock.
func AcceptLoss(dir *rundir.Dir) (lost []string, err error) {
	if err := dir.Remove(scoredTrials); err != nil {
		return nil, err
	}
	return dir.ForgetLost()
}

package ingest

import (
	"cmp"
	"slices"

	"toolcanary/internal/judge"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
)

// applyGrades sets each trial's success, and returns the grades of the attempts that count.
// Once the main judge has graded anything, success is its verdict alone: a rate never mixes two kinds.
func applyGrades(dir *rundir.Dir, setup *plan.Setup, records []*record) (rows []table.Grade, err error) {
	grades, err := judge.Load(dir)
	if err != nil {
		return nil, err
	}
	main, byTrial, judged := judge.Main(setup.Judges, grades), map[string][]judge.Grade{}, false
	for _, grade := range grades {
		byTrial[grade.TrialID] = append(byTrial[grade.TrialID], grade)
		judged = judged || grade.Grader == main
	}
	for _, r := range records {
		trial, end, source := &r.Trial, r.outline.End(), table.ByChecks
		if judged {
			trial.Success, source = nil, table.ByJudge
			if (trial.Status == table.FormatFailure || trial.Status == table.Invalid) && judge.Covers(setup, trial.Key) {
				trial.Success = new(false)
			}
		}
		own := byTrial[trial.TrialID]
		slices.SortFunc(own, func(a, b judge.Grade) int {
			return cmp.Or(cmp.Compare(a.Grader, b.Grader), cmp.Compare(a.Pass, b.Pass))
		})
		for _, grade := range own {
			if grade.Stamp != judge.Stamp(end) {
				continue
			}
			role := table.SecondJudge
			if grade.ByPerson() {
				role = table.Person
			} else if grade.Grader == main {
				role = table.MainJudge
			}
			if role == table.MainJudge && grade.Pass == 0 {
				trial.Success = grade.Success
			}
			rows = append(rows, table.Grade{TrialID: trial.TrialID, Key: trial.Key, Grader: grade.Grader, Role: role, Pass: int64(grade.Pass), Success: grade.Success, Reason: grade.Reason})
		}
		if trial.Success != nil {
			trial.SuccessSource = source
		}
	}
	return rows, nil
}
